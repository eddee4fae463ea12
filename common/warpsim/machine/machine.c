#include "warpsim/machine/execute.h"
#include "warpsim/model/occupancy.h"

/// A block steps aside after this many instructions, in case it waits in a way that we cannot see.
enum { PAUSE_EVERY = 1 << 24 };

enum { PROGRESS_EVERY = 1 << 22 };

/// What starting a block takes from the budget, so that a giant grid of empty blocks ends soon too.
enum { BLOCK_COST = 24 };

typedef LIST(cluster *) cluster_list;

typedef struct {
    launch *launch;
    cluster_list resident; /**< Started, and stepped aside. */
    cluster_list dropped;
    cluster *spare;
    size_t room;
    bool all_have_started;
} scheduler;

unsigned machine_attach(machine *m, observer watcher)
{
    const unsigned number = m->observers.count;
    LIST_PUSH(&m->observers, watcher);
    LIST_EACH (r, &m->memory.regions) {
        (*r)->notes = must_have(reallocarray((*r)->notes, number + 1, sizeof(void *)));
        (*r)->notes[number] = NULL;
    }
    return number;
}

static void gather_access_hooks(machine *m)
{
    for (unsigned sort = 0; sort < ACCESS_SORTS; sort++) {
        m->access_hooks[sort].count = 0;
        LIST_EACH (watcher, &m->observers) {
            if (!watcher->accessing || (watcher->ignores_shared && sort & IN_SHARED_MEMORY) ||
                (watcher->only_follows && !(sort & IN_FOLLOWED_BLOCK)))
                continue;
            LIST_PUSH(&m->access_hooks[sort], (access_hook){watcher->accessing, watcher->self});
        }
        LIST_PUSH(&m->access_hooks[sort], (access_hook){0});
    }
}

static void gather_listeners(machine *m)
{
#define GATHER(hook)                                               \
    m->listeners.hook.count = 0;                                   \
    LIST_EACH (watcher, &m->observers)                             \
        if (watcher->hook) LIST_PUSH(&m->listeners.hook, watcher); \
    LIST_PUSH(&m->listeners.hook, NULL);
    FREQUENT_HOOKS(GATHER)
}

static void schedule_pause(launch *l)
{
    l->next_pause = MIN(l->instructions + PAUSE_EVERY, l->budget);
}

/// Runs a cluster until it ends or steps aside. Returns whether it ended.
static bool run_cluster(launch *l, cluster *c)
{
    const uint64_t before = l->machine->clock + l->instructions;
    schedule_pause(l);
    const bool ended = cluster_run(c);
    if (l->machine->on_progress &&
        before / PROGRESS_EVERY != (l->machine->clock + l->instructions) / PROGRESS_EVERY)
        l->machine->on_progress(l->machine->progress_context, l->name, l->blocks_done,
                                l->block_count);
    return ended;
}

/// Returns whether the cluster has gone: it has ended, or the guide has dropped it.
static bool give_turn(scheduler *s, cluster *c)
{
    launch *l = s->launch;
    const launch_guide *guide = l->machine->guide;
    while (!run_cluster(l, c)) {
        block *b = c->blocks;
        while (b->has_ended) b++;
        const block_fate fate = guide ? guide->block_stopped(guide->self, b) : BLOCK_WAITS;
        if (fate == BLOCK_IS_DROPPED) LIST_PUSH(&s->dropped, c);
        if (fate != BLOCK_GOES_ON) return fate == BLOCK_IS_DROPPED;
    }
    if (s->spare) cluster_destroy(s->spare);
    s->spare = c;
    return true;
}

/// False if none is left to start.
static bool choose_cluster(scheduler *s, uint64_t *number)
{
    const launch *l = s->launch;
    const launch_guide *guide = l->machine->guide;
    *number = l->blocks_started / l->cluster_blocks;
    if (l->machine->runs_backwards) *number = l->block_count / l->cluster_blocks - 1 - *number;
    s->all_have_started =
        guide ? !guide->next_block(guide->self, number) : l->blocks_started == l->block_count;
    return !s->all_have_started;
}

/// Clusters resume in the order of this list. Backwards, a later one overtakes the earlier ones.
static void keep_resident(scheduler *s, cluster *c)
{
    LIST_PUSH(&s->resident, c);
    if (!s->launch->machine->runs_backwards) return;
    memmove(s->resident.items + 1, s->resident.items, (s->resident.count - 1) * sizeof c);
    s->resident.items[0] = c;
}

/// Starts clusters until @p wanted of them have stepped aside, or one ends while others wait.
static void start_blocks(scheduler *s, size_t wanted)
{
    launch *l = s->launch;
    uint64_t number = 0;
    while (wanted && s->resident.count < s->room && !l->outcome && !s->all_have_started &&
           choose_cluster(s, &number)) {
        cluster *c = s->spare ? s->spare : cluster_create(l);
        s->spare = NULL;
        charge(l, BLOCK_COST * l->cluster_blocks);
        l->blocks_started += l->cluster_blocks;
        cluster_start(c, number);
        if (!give_turn(s, c)) {
            keep_resident(s, c);
            wanted--;
        } else if (s->resident.count) {
            return;
        }
    }
}

/// Returns whether any of them ended.
static bool resume_blocks(scheduler *s)
{
    const size_t before = s->resident.count;
    s->resident.count = 0;
    for (size_t i = 0; i < before; i++) {
        cluster *c = s->resident.items[i];
        if (s->launch->outcome || !give_turn(s, c)) s->resident.items[s->resident.count++] = c;
    }
    return s->resident.count < before;
}

void machine_run(machine *m, launch *l)
{
    l->machine = m;
    // The driver grows the stacks for a kernel that it knows to need more, and leaves them so.
    m->stack_limit = MAX(machine_stack_limit(m), l->code->fixed_stack_bytes);
    l->block_threads = l->block.x * l->block.y * l->block.z;
    l->block_warps = ROUND_UP(l->block_threads, WARP_SIZE) / WARP_SIZE;
    l->block_count = (uint64_t)l->grid.x * l->grid.y * l->grid.z;
    const extent shape = cluster_extent(l);
    l->cluster_blocks = shape.x * shape.y * shape.z;
    l->parameters.notes = new_notes(m);
    preset_launch(l);
    list_shared_windows(l);
    if (m->guide) m->guide->launch_beginning(m->guide->self, l);
    NOTIFY(m, launch_starting, l);
    gather_access_hooks(m);
    gather_listeners(m);
    for (uint32_t row = 0; row < l->code->rows; row++) l->starts_tagged |= l->first_tags[row] != 0;

    const uint64_t shared_bytes = l->code->static_shared_bytes + l->dynamic_shared_bytes;
    scheduler s = {.launch = l};
    s.room = (size_t)CARD.multiprocessors *
             occupancy_of(l->block_threads, l->code->resources.registers, shared_bytes).blocks /
             l->cluster_blocks;
    while ((!s.all_have_started || s.resident.count) && !l->outcome) {
        // Doubling keeps a barrier across the whole grid from taking a pass for each block.
        if (!resume_blocks(&s)) start_blocks(&s, MAX(s.resident.count, m->runs_backwards ? 2 : 1));
    }

    if (m->on_progress)
        m->on_progress(m->progress_context, l->name, l->block_count, l->block_count);
    NOTIFY(m, launch_ended, l);
    if (m->guide) m->guide->launch_over(m->guide->self, l);
    LIST_EACH (c, &s.resident) cluster_destroy(*c);
    LIST_EACH (c, &s.dropped) cluster_destroy(*c);
    if (s.spare) cluster_destroy(s.spare);
    LIST_FREE(&s.resident);
    LIST_FREE(&s.dropped);
    NOTIFY(m, region_ending, &l->parameters);
    free(l->parameters.notes);
    free(l->windows);
    free(l->common_rows);
    free(l->first_tags);
    m->clock += l->instructions;
}

void machine_free(machine *m)
{
    address_space_free(m);
    LIST_FREE(&m->textures);
    LIST_FREE(&m->children);
    LIST_FREE(&m->observers);
    for (unsigned sort = 0; sort < ACCESS_SORTS; sort++) LIST_FREE(&m->access_hooks[sort]);
#define FREE_LISTENERS(hook) LIST_FREE(&m->listeners.hook);
    FREQUENT_HOOKS(FREE_LISTENERS)
    LIST_FREE(&m->output);
}
