/**
 * @file traffic.c
 * @brief What one request costs: sectors of global memory, wavefronts of shared memory.
 */
#include "warpsim/checks/counters.h"
#include "warpsim/checks/runs.h"

INLINE uint32_t if_equal(uint32_t a, uint32_t b, uint32_t bits)
{
    return -(uint32_t)(a == b) & bits;
}

/// Counts the lanes whose sector no lower lane touches. Most share it with their neighbour.
INLINE unsigned count_scattered(const memory_access *a)
{
    uint32_t sectors[WARP_SIZE + 1] = {0}, sharers[WARP_SIZE] = {0};
    lane_mask as_before = 0, falling = 0, firsts = 0;
    for (int i = 0; i < WARP_SIZE; i++) sectors[i + 1] = a->offsets[i] / SECTOR_BYTES;
    for (int i = 0; i < WARP_SIZE; i++) {
        as_before |= if_equal(sectors[i + 1], sectors[i], LANE_BITS[i]);
        falling |= -(uint32_t)(sectors[i + 1] < sectors[i]) & LANE_BITS[i];
    }
    const lane_mask changes = a->lanes & ~(as_before & a->lanes << 1);
    if (lanes_are_adjacent(a->lanes) && !(falling & a->lanes & a->lanes << 1))
        return lane_count(changes);
    for (lane_mask left = changes; left; left &= left - 1) {
        const uint32_t own = a->offsets[first_lane(left)] / SECTOR_BYTES, bit = left & -left;
        for (int i = 0; i < WARP_SIZE; i++) sharers[i] |= if_equal(sectors[i + 1], own, bit);
    }
    for (int i = 0; i < WARP_SIZE; i++) firsts |= sharers[i] & -sharers[i];
    return lane_count(firsts);
}

VECTORISED unsigned count_sectors(const memory_access *a)
{
    const uint32_t lowest = a->hull.start / SECTOR_BYTES;
    if ((a->hull.end - 1) / SECTOR_BYTES - lowest >= 32) return count_scattered(a);
    uint32_t touched = 0; // A bit for each sector.
    for (int i = 0; i < WARP_SIZE; i++)
        touched |= (ones_if_in(a->lanes, i) & 1) << (a->offsets[i] / SECTOR_BYTES - lowest) % 32;
    return __builtin_popcount(touched);
}

/// Each bank gives one word a pass, to all the lanes that want that word.
INLINE unsigned passes_for(const memory_access *a, lane_mask lanes)
{
    if (!lanes) return 0;
    const offset_range range = offsets_range(a->offsets, lanes);
    if (range.highest / BANK_BYTES - range.lowest / BANK_BYTES < BANKS) return 1;
    lanes &= ~(lanes_that_follow(a, 0) & lanes << 1);
    uint32_t banks = 0;
    for (int i = 0; i < WARP_SIZE; i++)
        banks |= (uint32_t)((lanes & LANE_BITS[i]) != 0) << a->offsets[i] / BANK_BYTES % BANKS;
    if (lane_count(banks) == lane_count(lanes)) return 1;

    uint32_t words[BANKS][WARP_SIZE];
    uint8_t counts[BANKS] = {0};
    unsigned most = 0;
    // A wide access is aligned, so its other banks are as busy as its first.
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t word = a->offsets[lane] / BANK_BYTES, bank = word % BANKS;
        unsigned at = 0;
        while (at < counts[bank] && words[bank][at] != word) at++;
        words[bank][at] = word;
        counts[bank] = MAX(counts[bank], at + 1);
        most = MAX(most, at + 1);
    }
    return most;
}

INLINE bool pairs_agree(const memory_access *a, unsigned distance)
{
    FOR_EACH_LANE (lane, a->lanes)
        if (a->lanes & lane_bit(lane ^ distance) && a->offsets[lane] != a->offsets[lane ^ distance])
            return false;
    return true;
}

/// 128 bytes pass between a warp and the banks at a time, so a wide access goes in halves or
/// quarters of the warp. A load takes twice as many lanes if they want the same bytes in pairs.
INLINE unsigned lanes_at_a_time(const memory_access *a)
{
    if (a->size <= BANK_BYTES) return WARP_SIZE;
    const bool paired = a->kind == ACCESS_LOAD && (pairs_agree(a, 1) || pairs_agree(a, 2));
    return BANKS * BANK_BYTES / a->size * (paired ? 2 : 1);
}

VECTORISED unsigned count_wavefronts(const memory_access *a, unsigned *fewest)
{
    if (a->is_dense && a->size <= BANK_BYTES) return *fewest = 1;
    const unsigned group = lanes_at_a_time(a);
    unsigned wavefronts = 0;
    *fewest = 0;
    for (unsigned first = 0; first < WARP_SIZE; first += group) {
        const lane_mask lanes = a->lanes & ALL_LANES >> (WARP_SIZE - group) << first;
        wavefronts += a->is_dense ? lanes != 0 : passes_for(a, lanes);
        *fewest += lanes != 0;
    }
    return wavefronts;
}
