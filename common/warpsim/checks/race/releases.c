#include "warpsim/checks/race/releases.h"

static release_node *node_of(const release_graph *graph, knowledge k)
{
    return &graph->nodes.items[k - 1];
}

static knowledge inherited_part(const release_graph *graph, knowledge k)
{
    return k <= graph->before_turn ? k : node_of(graph, k)->inherited;
}

static knowledge add_node(release_graph *graph, release_node node)
{
    node.inherited =
        MAX(inherited_part(graph, node.parents[0]), inherited_part(graph, node.parents[1]));
    LIST_PUSH(&graph->nodes, node);
    return graph->nodes.count;
}

static bool plainly_includes(const release_graph *graph, knowledge whole, knowledge part)
{
    if (!part || whole == part) return true;
    return whole &&
           (node_of(graph, whole)->parents[0] == part || node_of(graph, whole)->parents[1] == part);
}

knowledge knowledge_join(release_graph *graph, knowledge a, knowledge b, record now)
{
    if (plainly_includes(graph, a, b)) return a;
    if (plainly_includes(graph, b, a)) return b;
    return add_node(graph, (release_node){.time = now, .parents = {a, b}});
}

knowledge knowledge_with_release(release_graph *graph, knowledge before, release fence, record now)
{
    uint64_t *owner = table_at(&graph->owner_numbers, &fence.block, sizeof fence.block);
    if (!*owner) {
        LIST_PUSH(&graph->owners, (release_owner){.search = {0}});
        *owner = graph->owners.count;
    }
    uint32_t *latest = &graph->owners.items[*owner - 1].latest;
    LIST_PUSH(&graph->releases,
              (release_entry){fence, *owner - 1, graph->nodes.count + 1, .previous = *latest});
    *latest = graph->releases.count;
    return add_node(graph, (release_node){now, {before}, .release = graph->releases.count});
}

static bool is_reached(const release_graph *graph, search_kind kind, knowledge k)
{
    return node_of(graph, k)->search[kind] == graph->searches[kind].number;
}

static void reach(release_graph *graph, search_kind kind, knowledge k)
{
    release_search *search = &graph->searches[kind];
    if (!k || is_reached(graph, kind, k)) return;
    node_of(graph, k)->search[kind] = search->number;
    LIST_PUSH(&search->frontier, k);
    knowledge *heap = search->frontier.items;
    size_t at = search->frontier.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] < k; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = k;
}

static void start_search(release_graph *graph, search_kind kind, knowledge root)
{
    release_search *search = &graph->searches[kind];
    search->root = root;
    search->number++;
    search->frontier.count = 0;
    reach(graph, kind, root);
}

static knowledge take_latest(release_search *search)
{
    knowledge *heap = search->frontier.items;
    const size_t count = --search->frontier.count;
    const knowledge latest = heap[0], moved = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= moved) break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return latest;
}

static uint32_t last_found(const release_graph *graph, search_kind kind, const release_owner *owner)
{
    return owner->search[kind] == graph->searches[kind].number ? owner->last_found[kind] : 0;
}

/// Visits one more node, and returns its `release`.
static uint32_t search_on(release_graph *graph, search_kind kind)
{
    const release_node node = *node_of(graph, take_latest(&graph->searches[kind]));
    reach(graph, kind, node.parents[0]);
    reach(graph, kind, node.parents[1]);
    graph->visits++;
    if (!node.release || kind >= LISTING_SEARCHES) return 0;
    release_entry *entry = &graph->releases.items[node.release - 1];
    release_owner *owner = &graph->owners.items[entry->owner];
    entry->next_found[kind] = last_found(graph, kind, owner);
    owner->search[kind] = graph->searches[kind].number;
    owner->last_found[kind] = node.release;
    return node.release;
}

static bool includes(lanes_past past, const past_access *access)
{
    return access->when < past.time && !(access->lanes & ~past.lanes);
}

static bool release_covers(const release_graph *graph, uint32_t number, const past_access *access)
{
    const release *fence = number ? &graph->releases.items[number - 1].fence : NULL;
    if (!fence || fence->block != access->block || fence->queue != access->queue) return false;
    if (access->when < fence->barrier_time) return true;
    return (access->when & RECORD_THREAD) / WARP_SIZE == fence->warp &&
           access->when >= fence->since &&
           (includes(fence->own, access) || includes(fence->synced, access) ||
            (access->is_load && includes(fence->reads, access)));
}

/// One more than the number of a release that the search's root includes, and that covers an
/// access; or 0.
static uint32_t find_cover(release_graph *graph, search_kind kind, const release_owner *owner,
                           const past_access *access)
{
    const release_search *search = &graph->searches[kind];
    uint32_t found = last_found(graph, kind, owner);
    for (; found; found = graph->releases.items[found - 1].next_found[kind])
        if (release_covers(graph, found, access)) return found;
    const bool has_witness = release_covers(graph, owner->witnessed, access);
    while (!has_witness || !is_reached(graph, kind, owner->witness)) {
        // A node from before the access cannot lead to a fence after it.
        if (!search->frontier.count ||
            node_of(graph, search->frontier.items[0])->time <= access->when)
            return 0;
        found = search_on(graph, kind);
        if (release_covers(graph, found, access)) return found;
    }
    return owner->witnessed;
}

/// NULL if the block that made an access has released nothing.
static release_owner *owner_of_access(const release_graph *graph, const past_access *access)
{
    const uint64_t number = table_get(&graph->owner_numbers, &access->block, sizeof access->block);
    return number ? &graph->owners.items[number - 1] : NULL;
}

bool knowledge_covers(release_graph *graph, search_kind kind, knowledge known,
                      const past_access *access)
{
    release_owner *owner = known ? owner_of_access(graph, access) : NULL;
    if (!owner) return false;
    if (known != graph->searches[kind].root) start_search(graph, kind, known);
    const uint32_t found = find_cover(graph, kind, owner, access);
    if (found) owner->witnessed = found, owner->witness = known;
    return found;
}

/// Whether a search gets to a node within so many more visits.
static bool leads_to(release_graph *graph, search_kind kind, knowledge wanted, size_t visits)
{
    const release_search *search = &graph->searches[kind];
    while (!is_reached(graph, kind, wanted)) {
        if (!visits-- || !search->frontier.count || search->frontier.items[0] < wanted)
            return false;
        search_on(graph, kind);
    }
    return true;
}

/// What the shared search has found still holds for a root that includes its old one.
static void move_shared_search(release_graph *graph, knowledge root)
{
    enum { NEAR = 1024 };
    release_search *shared = &graph->searches[SEARCH_SHARED];
    if (root == shared->root) return;
    start_search(graph, SEARCH_FOR_SHARED_ROOT, root);
    if (shared->root && leads_to(graph, SEARCH_FOR_SHARED_ROOT, shared->root, NEAR))
        reach(graph, SEARCH_SHARED, shared->root = root);
    else
        start_search(graph, SEARCH_SHARED, root);
}

bool knowledge_plainly_covers(release_graph *graph, knowledge known, const past_access *access)
{
    enum { RELEASES_TRIED = 128 };
    const knowledge root = inherited_part(graph, known);
    const release_owner *owner = root ? owner_of_access(graph, access) : NULL;
    uint32_t number = owner ? owner->latest : 0;
    for (unsigned tries = 0; number && tries < RELEASES_TRIED; tries++) {
        const release_entry *entry = &graph->releases.items[number - 1];
        if (node_of(graph, entry->node)->time <= access->when) return false;
        if (entry->node <= root && release_covers(graph, number, access)) {
            move_shared_search(graph, root);
            if (leads_to(graph, SEARCH_SHARED, entry->node, SIZE_MAX)) return true;
        }
        number = entry->previous;
    }
    return false;
}

void release_graph_free(release_graph *graph)
{
    LIST_FREE(&graph->nodes);
    LIST_FREE(&graph->releases);
    LIST_FREE(&graph->owners);
    for (int kind = 0; kind < SEARCHES; kind++) LIST_FREE(&graph->searches[kind].frontier);
    table_free(&graph->owner_numbers);
    *graph = (release_graph){0};
}
