#include "warpsim/sample/choice.h"

enum {
    // The first blocks always run. Two show what blocks do alike, and more show a chain.
    LEAST_PREFIX = 2,
    MOST_PREFIX = 4,
    // More places than these are taken only if they need no more than a part of the allowance.
    ENOUGH_PLACES = 8,
    GENEROUS_PART = 4,
    // A table is worth making whole. A large array is so only on this part of the allowance.
    CHEAP_PART = 8,
    LONGEST_RUN = 3,
    LEAST_RUNS = 4,
    // In a search for ends: the most blocks that all run, the places, and the last blocks.
    SMALL_GRID = 64,
    SEARCH_PLACES = 4,
    LAST_BLOCKS = 3,
};

/// Steps of the golden ratio spread evenly however many are taken, and keep in step with no row.
static const double golden_step = 0.6180339887498949;

static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

size_t places_choose(uint64_t first, uint64_t count, uint64_t row, size_t wanted,
                     uint64_t chosen[MOST_PLACES])
{
    wanted = MIN(MAX(wanted, 1), MOST_PLACES);
    const size_t run = MIN(MAX(wanted / LEAST_RUNS, 1), LONGEST_RUN);
    size_t made = 0;
    while (made < run) {
        chosen[made] = count - 1 - made;
        made++;
    }
    for (double fraction = golden_step; made + run <= wanted;) {
        const uint64_t middle = (uint64_t)(fraction * (double)count);
        const bool is_first = made == run;
        for (size_t i = 0; i < run; i++) chosen[made++] = middle + i - run / 2;
        if (is_first && row < count && made < wanted) chosen[made++] = middle + row;
        fraction += fraction + golden_step < 1 ? golden_step : golden_step - 1;
    }
    qsort(chosen, made, sizeof *chosen, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < made; i++)
        if (chosen[i] >= (kept ? chosen[kept - 1] + 1 : first) && chosen[i] < count)
            chosen[kept++] = chosen[i];
    return kept;
}

static uint64_t count_of(const launch *l)
{
    return l->block_count / l->cluster_blocks;
}

/// Whether the next block should run too, with no gap before it. While all blocks wait for each
/// other, their cost is not known.
static bool goes_straight_on(const block_choice *c, uint64_t block_cost)
{
    const launch *l = c->launch;
    const uint64_t rest = count_of(l) - c->next_number;
    const bool is_very_costly = l->blocks_done && block_cost > c->allowance / 2;
    if (c->next_number < (is_very_costly ? 1 : LEAST_PREFIX)) return true;
    if (c->search.elements && count_of(l) > SMALL_GRID) return false;
    if (!l->blocks_done) return c->next_number < MOST_PREFIX || rest <= ENOUGH_PLACES;
    if (c->next_number < MOST_PREFIX && block_cost * MOST_PLACES / 2 <= c->allowance) return true;
    const bool is_worth_much = !c->fills_large_array || rest <= ENOUGH_PLACES;
    const uint64_t most = c->allowance / (is_worth_much ? 1 : CHEAP_PART);
    return (double)choice_spent(c) + (double)block_cost * (double)rest <= (double)most;
}

static void choose_places(block_choice *c, uint64_t block_cost)
{
    const launch *l = c->launch;
    const uint64_t affordable = (c->allowance - MIN(choice_spent(c), c->allowance)) / block_cost;
    uint64_t count = count_of(l), wanted = ENOUGH_PLACES;
    if (l->blocks_done) wanted = MAX(MIN(affordable, wanted), affordable / GENEROUS_PART);
    if (c->search.elements) {
        // The last blocks come after the search, since one of them may finish the others' work.
        count -= MIN(count, wanted > SEARCH_PLACES ? LAST_BLOCKS : 1);
        wanted = MIN(wanted, SEARCH_PLACES);
    }
    const uint64_t row = l->grid.x / cluster_extent(l).x;
    c->place_count = places_choose(c->next_number, count, row, wanted, c->places);
    c->has_places = true;
}

void choice_move_on(block_choice *c, uint64_t number)
{
    if (number < c->next_number || number + c->place_count >= count_of(c->launch)) return;
    for (size_t i = c->places_taken; i + 1 < c->place_count; i++, number++) {
        if (i >= c->places_taken + LONGEST_RUN - 1 && c->places[i] >= number) break;
        c->places[i] = number;
    }
}

bool choice_next(block_choice *c, chosen_block *next)
{
    const launch *l = c->launch;
    if (c->next_number == count_of(l)) return false;
    const uint64_t block_cost = choice_spent(c) / MAX(l->blocks_started / l->cluster_blocks, 1) + 1;
    // A block that would not get to its end adds nothing to those that have.
    c->is_cut_short = l->blocks_done && choice_spent(c) + block_cost + block_cost / 4 > c->limit;
    if (c->is_cut_short) return false;
    if (!c->has_places && !goes_straight_on(c, block_cost)) choose_places(c, block_cost);

    const bool has_place_left = c->places_taken < c->place_count;
    *next = (chosen_block){.is_extra = true};
    if (has_place_left || !ends_suggest(&c->search, c->next_number, &next->number)) {
        const uint64_t number = has_place_left ? c->places[c->places_taken++] : c->next_number;
        *next = (chosen_block){number, .gap = number - c->next_number};
        c->next_number = number + 1;
    }
    if (c->search.elements) LIST_PUSH(&c->search.blocks, next->number);
    return true;
}
