/**
 * @file releases.h
 * @brief What threads know of each other's writes through fences and atomics.
 *
 * A vector clock with an entry for each thread of a grid would be far too large. Instead each
 * fence makes a node, and what a thread or an address knows is one node of a graph whose ancestors
 * are the fences that it has heard of. Passing knowledge on takes constant time, and the graph is
 * searched only when two accesses have no other order.
 *
 * After a barrier across the grid, every block has a node of its own, but nearly all of their
 * ancestors are the same. So there is also one search that the blocks share.
 */
#ifndef CHECKS_RELEASES_H
#define CHECKS_RELEASES_H

#include "warpsim/checks/race/shadow.h"

/** @brief A node's number; 0 knows nothing. */
typedef uint32_t knowledge;

/** @brief Questions about different roots take turns, so each kind of root has its own search. */
typedef enum {
    SEARCH_HEARD,
    SEARCH_ACQUIRED,
    SEARCH_SHARED,
    SEARCH_FOR_SHARED_ROOT,
    SEARCHES,
    LISTING_SEARCHES = SEARCH_SHARED, /**< The first few list the releases that they find. */
} search_kind;

/** @brief What some lanes of a warp did before some time. */
typedef struct {
    lane_mask lanes;
    record time;
} lanes_past;

/** @brief A fence, an arrival or the end of some copies, and the accesses that came before it. */
typedef struct {
    uint64_t block;
    uint32_t warp;
    copy_queue queue;       /**< It covers only accesses of this queue... */
    record since;           /**< ...and none before this. */
    lanes_past own, synced; /**< It covers these... */
    lanes_past reads;       /**< ...the reads of these... */
    record barrier_time;    /**< ...and what the whole block did before this. */
} release;

/** @brief An access that a question is about. */
typedef struct {
    record when; /**< Without RECORD_ASYNC. Its thread gives the warp. */
    uint64_t block;
    lane_mask lanes;
    copy_queue queue;
    bool is_load;
} past_access;

typedef struct {
    record time;
    knowledge parents[2];
    knowledge inherited; /**< Its latest ancestor from before the turn in which it was made. */
    uint32_t release;    /**< One more than its number, or 0. */
    uint32_t search[SEARCHES]; /**< The last search that reached it. */
} release_node;

typedef struct {
    release fence;
    uint32_t owner; /**< Its block's number among `owners`. */
    knowledge node;
    uint32_t previous; /**< The block's release that was made before this one. */
    uint32_t next_found[LISTING_SEARCHES]; /**< The one that a search reached before it. */
} release_entry;

typedef struct {
    uint32_t latest; /**< Its last release. */
    uint32_t search[LISTING_SEARCHES], last_found[LISTING_SEARCHES];
    uint32_t witnessed; /**< The block's release that last answered a question... */
    knowledge witness;  /**< ...from this node. A later search that gets here can stop. */
} release_owner;

/** @brief A search goes on where it left off, while the questions come from one node. */
typedef struct {
    knowledge root;
    uint32_t number;
    LIST(knowledge) frontier; /**< A heap, latest first. */
} release_search;

/** @brief All zero is the empty graph. */
typedef struct {
    LIST(release_node) nodes;
    LIST(release_entry) releases;
    LIST(release_owner) owners;
    table owner_numbers;
    knowledge before_turn; /**< The last node from before the running block's turn. */
    uint64_t visits;       /**< To nodes, by all searches. */
    release_search searches[SEARCHES];
} release_graph;

knowledge knowledge_join(release_graph *graph, knowledge a, knowledge b, record now);
knowledge knowledge_with_release(release_graph *graph, knowledge before, release fence, record now);

/** @brief Whether @p known includes a release that came after an access. */
bool knowledge_covers(release_graph *graph, search_kind kind, knowledge known,
                      const past_access *access);

/** @brief The same by the shared search. That is quick after a grid's barrier, but it may give
 * false where the answer is true. */
bool knowledge_plainly_covers(release_graph *graph, knowledge known, const past_access *access);

void release_graph_free(release_graph *graph);

#endif
