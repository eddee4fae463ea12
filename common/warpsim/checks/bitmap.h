/**
 * @file bitmap.h
 * @brief One bit for each byte of a region.
 */
#ifndef CHECKS_BITMAP_H
#define CHECKS_BITMAP_H

#include "warpsim/checks/runs.h"

typedef uint64_t bitmap;

typedef enum { BITS_SET, BITS_CLEAR, BITS_TEST, BITS_COUNT } bit_action;

static inline size_t bitmap_words(uint64_t bytes)
{
    return bytes / 64 + 1;
}

INLINE uint64_t bitmap_act(bitmap *word, uint64_t mask, bit_action action)
{
    if (action == BITS_SET) *word |= mask;
    if (action == BITS_CLEAR) *word &= ~mask;
    if (action == BITS_COUNT) return __builtin_popcountll(*word & mask);
    return action == BITS_TEST && *word & mask;
}

/** @return For BITS_COUNT how many are set; for BITS_TEST, not zero if any is. */
INLINE uint64_t bitmap_range(bitmap *bits, uint64_t start, uint64_t size, bit_action action)
{
    if (size == 0) return 0;
    const uint64_t last = start + size - 1;
    uint64_t result = 0, mask = UINT64_MAX << start % 64;
    for (uint64_t word = start / 64; word < last / 64; word++, mask = UINT64_MAX)
        result += bitmap_act(&bits[word], mask, action);
    return result + bitmap_act(&bits[last / 64], mask & UINT64_MAX >> (63 - last % 64), action);
}

/** @brief The bits of at most 16 aligned bytes. */
INLINE uint64_t bitmap_get(const bitmap *bits, uint32_t offset, unsigned size)
{
    return bits[offset / 64] >> offset % 64 & ((1U << size) - 1);
}

/** @brief bitmap_range() over the hull of an access. */
INLINE uint64_t bitmap_hull(bitmap *bits, byte_range hull, bit_action action)
{
    if (hull.end - hull.start != ROW_BYTES || hull.start % 64)
        return bitmap_range(bits, hull.start, hull.end - hull.start, action);
    bitmap *pair = &bits[hull.start / 64];
    return bitmap_act(pair, UINT64_MAX, action) + bitmap_act(pair + 1, UINT64_MAX, action);
}

/** @brief Lanes that lie close together are cleared by one look at all the bytes between them. */
INLINE bool hull_is_clear(bitmap *bits, byte_range hull)
{
    enum { CLOSE_BYTES = 1024 };
    return hull.end - hull.start <= CLOSE_BYTES && !bitmap_hull(bits, hull, BITS_TEST);
}

/** @brief Whether an access touches every byte of its hull, as far as that is plain to see. */
INLINE bool fills_hull(const memory_access *a)
{
    return a->is_dense || a->hull.end - a->hull.start == a->size;
}

/** @brief bitmap_range() over each run of lanes whose bytes have no gap. */
INLINE uint64_t bitmap_runs(bitmap *bits, const memory_access *a, lane_mask followers,
                            bit_action action)
{
    uint64_t result = 0;
    for (lane_mask left = a->lanes, run; left; left &= ~run) {
        run = first_run(left, followers);
        const uint32_t start = a->offsets[first_lane(run)];
        const uint32_t end = a->offsets[first_lane(run) + lane_count(run) - 1] + a->size;
        result += bitmap_range(bits, start, end - start, action);
    }
    return result;
}

/** @brief bitmap_range() over all the bytes of an access, for any action but BITS_COUNT. */
INLINE uint64_t bitmap_access(bitmap *bits, const memory_access *a, bit_action action)
{
    if (fills_hull(a)) return bitmap_hull(bits, a->hull, action);
    if (action == BITS_TEST && hull_is_clear(bits, a->hull)) return 0;
    enum { FEW_RUNS = 4 };
    const lane_mask repeats = lanes_that_follow(a, 0), lanes = a->lanes & ~repeats;
    const lane_mask followers = repeats | lanes_that_follow(a, a->size);
    if (lane_count(a->lanes & ~followers) <= FEW_RUNS)
        return bitmap_runs(bits, a, followers, action);
    const uint64_t mask = (1U << a->size) - 1;
    uint64_t result = 0;
    FOR_EACH_LANE (lane, lanes)
        result += bitmap_act(&bits[a->offsets[lane] / 64], mask << a->offsets[lane] % 64, action);
    return result;
}

#endif
