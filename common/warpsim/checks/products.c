#include "warpsim/checks/products.h"

enum { MOST_WARPS = MAX_THREADS_PER_BLOCK / WARP_SIZE, REGISTERS_OF_A_LANE = 65536 / WARP_SIZE };

/// The product that last wrote a register. Groups count from 1.
typedef struct {
    uint32_t group;
    site *where;
} promise;

typedef struct {
    uint32_t committed, awaited, latest; /**< Groups. */
    uint32_t started;
    site *last_started_at;
    bool has_fenced;
    uint32_t registers; /**< What it last asked for with `setmaxnreg`, or 0. */
} warp_products;

/// A block's note.
typedef struct {
    warp_products warps[MOST_WARPS];
    promise rows[]; /**< By warp, and then by row. */
} block_products;

static block_products *note_of(const product_checker *c, const warp *w)
{
    return w->block->shared.notes[c->note];
}

static promise *promise_of(const product_checker *c, const warp *w, slot s)
{
    return &note_of(c, w)->rows[(size_t)w->number * w->launch->code->rows + slot_row(s)];
}

static finding *open_finding(const product_checker *c, const warp *w, const instruction *step,
                             finding_kind kind, finding_severity severity, const char *deed)
{
    site *where = site_on_path(&w->running, step);
    finding *found = log_open(c->log, kind, severity, where, NULL);
    if (!found) return NULL;
    finding_label(found, where, "warp %u %s here", w->number, deed);
    finding_note(found, "in %s of `%.100s`", block_name(w->launch, w->block->number).text,
                 w->launch->name);
    return found;
}

static void check_inputs(const product_checker *c, const warp *w, const instruction *step,
                         unsigned first)
{
    const warp_products *mine = &note_of(c, w)->warps[w->number];
    for (unsigned i = first; i < step->in_count; i++) {
        const promise *p = promise_of(c, w, step->in[i]);
        if (p->group <= mine->awaited) continue;
        finding *found =
            open_finding(c, w, step, FINDING_MISSING_SYNC, SEVERITY_ERROR, "uses a sum");
        if (!found) return;
        finding_say(found, "a thread uses the sums of a `wgmma` that may not have finished");
        finding_label(found, p->where, "the product starts here");
        if (p->group > mine->committed)
            finding_note(found, "no `wgmma.commit_group` has followed it, so no wait covers it");
        finding_help(
            found, "end the products with `wgmma.commit_group`, and wait with `wgmma.wait_group 0` "
                   "before the first use; `wait_group 1` leaves the latest group running");
        return;
    }
}

static void start_product(const product_checker *c, const warp *w, const instruction *step)
{
    warp_products *mine = &note_of(c, w)->warps[w->number];
    check_inputs(c, w, step, step->out_count); // Products may add to the same sums in turn.
    mine->latest = mine->committed + 1;
    mine->started++;
    mine->last_started_at = site_on_path(&w->running, step);
    for (unsigned i = 0; i < step->out_count; i++)
        *promise_of(c, w, step->out[i]) = (promise){mine->latest, mine->last_started_at};
    if (mine->has_fenced) return;
    finding *found =
        open_finding(c, w, step, FINDING_MISSING_SYNC, SEVERITY_WARNING, "starts a product");
    if (!found) return;
    finding_say(found, "a `wgmma` has no `wgmma.fence` before it");
    finding_note(found, "today's ptxas adds the fence, but PTX does not promise it");
    finding_help(
        found,
        "run `wgmma.fence` before the first product, and after each change to its registers");
}

static void ask_for_registers(const product_checker *c, const warp *w, const instruction *step)
{
    warp_products *warps = note_of(c, w)->warps;
    warps[w->number].registers = read_lane(w, step->in[0], 0);
    uint64_t total = 0;
    for (unsigned i = 0; i < w->launch->block_warps; i++) total += warps[i].registers;
    if (total <= REGISTERS_OF_A_LANE) return;
    finding *found =
        open_finding(c, w, step, FINDING_NO_PROGRESS, SEVERITY_WARNING, "sets its registers");
    if (!found) return;
    finding_say(found, "a block's warps ask for more registers than a multiprocessor has");
    finding_note(found,
                 "`setmaxnreg.inc` waits until the registers are free, which may be for ever");
    finding_help(found, "the numbers of all the warpgroups must add up to 512 at most");
}

static void follow_group(const product_checker *c, const warp *w, const instruction *step)
{
    warp_products *mine = &note_of(c, w)->warps[w->number];
    if (step->form.role == ROLE_MATRIX_PRODUCT) {
        start_product(c, w, step);
    } else if (step->in_count) {
        const uint32_t spared = MIN(read_lane(w, step->in[0], 0), mine->committed);
        mine->awaited = MAX(mine->awaited, mine->committed - spared);
    } else if (form_has(&step->form, "fence")) {
        mine->has_fenced = true;
    } else {
        mine->committed++;
    }
}

/// A move is no use, since ptxas gives both sides one register.
static void executing(void *self, const warp *w, const instruction *step, lane_mask lanes)
{
    const product_checker *c = self;
    if (!c->is_needed || !lanes) return;
    const warp_products *mine = &note_of(c, w)->warps[w->number];
    const isa_role role = step->form.role;
    if (!step->fast && form_is(&step->form, "wgmma")) {
        follow_group(c, w, step);
    } else if (role == ROLE_SERVICE && form_is(&step->form, "setmaxnreg")) {
        ask_for_registers(c, w, step);
    } else if (mine->latest > mine->awaited) {
        const promise moved = role == ROLE_MOVE ? *promise_of(c, w, step->in[0]) : (promise){0};
        if (role != ROLE_MOVE && role != ROLE_STORE) check_inputs(c, w, step, 0);
        for (unsigned i = 0; i < step->out_count; i++) *promise_of(c, w, step->out[i]) = moved;
    }
}

/// Nor is a store to the thread's own stack, where `-G` keeps every array.
static void accessing(void *self, const memory_access *a)
{
    const product_checker *c = self;
    if (c->is_needed && a->step->form.role == ROLE_STORE && a->region->kind != REGION_LOCAL)
        check_inputs(c, a->warp, a->step, 0);
}

static void block_ended(void *self, block *b)
{
    const product_checker *c = self;
    for (unsigned i = 0; c->is_needed && i < b->launch->block_warps; i++) {
        const warp_products *warps = note_of(c, b->warps)->warps;
        const unsigned next = i / WARPGROUP_WARPS * WARPGROUP_WARPS + (i + 1) % WARPGROUP_WARPS;
        if (warps[i].started <= warps[next].started) continue;
        site *where = warps[i].last_started_at;
        finding *found = log_open(c->log, FINDING_WARP_MASK, SEVERITY_ERROR, where, NULL);
        if (!found) continue;
        finding_say(found, "a `wgmma` is run by only some warps of a warpgroup");
        finding_label(found, where, "warp %u has started %u products, and warp %u has started %u",
                      i, warps[i].started, next, warps[next].started);
        finding_note(found, "in %s of `%.100s`", block_name(b->launch, b->number).text,
                     b->launch->name);
        finding_help(
            found,
            "all four warps must run each product: let a condition depend on `threadIdx.x / 128`");
    }
}

static void launch_starting(void *self, const launch *l)
{
    product_checker *c = self;
    c->is_needed = false;
    LIST_EACH (step, &l->code->code) c->is_needed |= step->form.row->timing == TIME_TENSOR_GROUP;
}

static void region_ending(void *self, region *r)
{
    void **note = &r->notes[((product_checker *)self)->note];
    free(*note);
    *note = NULL;
}

static void block_starting(void *self, block *b)
{
    const product_checker *c = self;
    if (!c->is_needed) return;
    const size_t rows = (size_t)b->launch->block_warps * b->launch->code->rows;
    region_ending(self, &b->shared);
    b->shared.notes[c->note] = allocate(1, sizeof(block_products) + rows * sizeof(promise));
    b->is_followed = true;
}

void products_attach(product_checker *c, finding_log *log, machine *m)
{
    c->log = log;
    c->note = machine_attach(m, (observer){.self = c,
                                           .launch_starting = launch_starting,
                                           .block_starting = block_starting,
                                           .block_ended = block_ended,
                                           .executing = executing,
                                           .region_ending = region_ending,
                                           .accessing = accessing,
                                           .only_follows = true});
}
