#include "warpsim/sample/ends.h"

typedef struct array_end {
    const region *region;
    array_end_kind kind;
    uint64_t goal;       /**< An offset. */
    uint64_t reach;      /**< One past the nearest byte to it, or at it, that a block touched... */
    uint64_t best_block; /**< ...and that block. */
} array_end;

/// The program's own array may be longer than it needs to be.
static uint64_t goal_in(const region *r, uint64_t elements, array_end_kind kind)
{
    const uint64_t width = MAX(r->size / elements, 1),
                   end = region_is_programs(r) ? width * elements : r->size,
                   back = kind & (LOADED_LAST | STORED_LAST) ? 0 : BODY_END_DISTANCE;
    return end - MIN(end, region_is_programs(r) ? (back + 1) * width : back * width + 1);
}

static array_end *end_of(end_search *search, const region *r, array_end_kind kind)
{
    LIST_EACH (end, &search->ends)
        if (end->region == r && end->kind == kind) return end;
    LIST_PUSH(&search->ends, (array_end){r, kind, goal_in(r, search->elements, kind), 0, 0});
    return &LIST_LAST(&search->ends);
}

static unsigned approach(array_end *end, const memory_access *a, uint64_t block_number)
{
    FOR_EACH_LANE (lane, a->lanes) {
        const uint64_t reach = MIN((uint64_t)a->offsets[lane] + a->size, end->goal + 1);
        if (a->offsets[lane] > end->goal || reach <= end->reach) continue;
        end->reach = reach;
        end->best_block = block_number;
    }
    return end->reach > end->goal ? end->kind : 0;
}

unsigned ends_note(end_search *search, const memory_access *a, uint64_t block_number)
{
    const bool is_large = a->region->size >= search->elements, loads = a->kind == ACCESS_LOAD;
    if ((!is_large && region_is_programs(a->region)) || a->kind == ACCESS_ATOMIC) return 0;
    const array_end_kind last = loads ? LOADED_LAST : STORED_LAST,
                         body = loads ? LOADED_BODY_END : STORED_BODY_END;
    unsigned reached = approach(end_of(search, a->region, last), a, block_number);
    reached |= approach(end_of(search, a->region, body), a, block_number);
    return is_large ? reached : 0;
}

end_progress ends_progress(const end_search *search, const region *r, access_kind kind)
{
    const unsigned kinds =
        kind == ACCESS_LOAD ? LOADED_LAST | LOADED_BODY_END : STORED_LAST | STORED_BODY_END;
    end_progress best = ARRAY_IS_UNUSED;
    LIST_EACH (end, &search->ends)
        if (end->region == r && end->kind & kinds)
            best = MAX(best, end->reach > end->goal ? END_IS_REACHED : END_IS_MISSED);
    return best;
}

bool ends_suggest(const end_search *search, uint64_t limit, uint64_t *number)
{
    LIST_EACH (end, &search->ends) {
        uint64_t above = limit;
        LIST_EACH (run, &search->blocks)
            if (*run > end->best_block) above = MIN(above, *run);
        *number = (end->best_block + above) / 2;
        if (end->reach && end->reach <= end->goal && *number > end->best_block) return true;
    }
    return false;
}

void ends_free(end_search *search)
{
    LIST_FREE(&search->ends);
    LIST_FREE(&search->blocks);
}
