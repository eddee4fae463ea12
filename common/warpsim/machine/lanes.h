/**
 * @file lanes.h
 * @brief Sets of a warp's lanes, and loops over all 32 that the compiler turns into vector code.
 */
#ifndef MACHINE_LANES_H
#define MACHINE_LANES_H

#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support/memory.h"

enum { WARP_SIZE = 32 };

/** @brief Bit i stands for lane i. */
typedef uint32_t lane_mask;

#define ALL_LANES UINT32_MAX

/** @brief Compiles a function for each generation of x86 vector units; the loader picks one. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(PLAIN_CPU)
#if __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#else
#define VECTORISED
#endif

/** @brief A loop's result may be one of its inputs, but no lane reads another's. */
#ifdef __clang__
#define LANES_ARE_INDEPENDENT
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/** @brief Keeps what is rare out of its caller, which then has the CPU's registers to itself. */
#define RARE static __attribute__((noinline))

/** @brief For helpers of VECTORISED functions, which must be compiled along with each copy. */
#define INLINE static inline __attribute__((always_inline))

INLINE lane_mask lane_bit(unsigned lane)
{
    return 1U << lane;
}

/** @pre @p lanes is not empty. */
INLINE unsigned first_lane(lane_mask lanes)
{
    return __builtin_ctz(lanes);
}

INLINE unsigned lane_count(lane_mask lanes)
{
    return __builtin_popcount(lanes);
}

/** @brief Whether no idle lane lies between two of @p lanes. */
INLINE bool lanes_are_adjacent(lane_mask lanes)
{
    return ((lanes + (lanes & -lanes)) & lanes) == 0;
}

#define FOR_EACH_LANE(lane, lanes)                 \
    for (unsigned lane##_left = (lanes), lane = 0; \
         lane##_left && (lane = first_lane(lane##_left), true); lane##_left &= lane##_left - 1)

/** @brief lane_bit() as a table, which vectorises on every CPU. */
static const lane_mask LANE_BITS[WARP_SIZE] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/** @brief The lanes @p i for which a condition holds. */
#define LANES_WHERE(i, condition)                                                               \
    ({                                                                                          \
        lane_mask found_ = 0;                                                                   \
        for (uint32_t i = 0; i < WARP_SIZE; i++) found_ |= -(uint32_t)(condition)&LANE_BITS[i]; \
        found_;                                                                                 \
    })

/** @brief The lanes in which a predicate holds. It must be aligned, as every row is. */
INLINE lane_mask lanes_where(const uint32_t *predicate)
{
#ifdef __SSE2__ // Every x86-64 can gather a bit from each of 16 bytes, but no compiler sees that.
    lane_mask lanes = 0;
    for (int half = 0; half < WARP_SIZE; half += 16) {
        const __m128i *four = (const __m128i *)(predicate + half);
        const __m128i bytes =
            _mm_packs_epi16(_mm_packs_epi32(four[0], four[1]), _mm_packs_epi32(four[2], four[3]));
        lanes |= (lane_mask)_mm_movemask_epi8(bytes) << half;
    }
    return lanes;
#else
    return LANES_WHERE(i, predicate[i] != 0);
#endif
}

/** @brief All ones if a lane is one of @p lanes, and otherwise 0. */
INLINE uint32_t ones_if_in(lane_mask lanes, unsigned lane)
{
    return -(uint32_t)((lanes & LANE_BITS[lane]) != 0);
}

typedef struct {
    uint32_t lowest, highest;
} offset_range;

/** @pre @p lanes is not empty. */
INLINE offset_range offsets_range(const uint32_t *offsets, lane_mask lanes)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (int i = 0; i < WARP_SIZE; i++) {
        const uint32_t if_active = offsets[i] & ones_if_in(lanes, i);
        const uint32_t unless_idle = offsets[i] | ~ones_if_in(lanes, i);
        lowest = MIN(lowest, unless_idle);
        highest = MAX(highest, if_active);
    }
    return (offset_range){lowest, highest};
}

/** @brief Copies the chosen 32-bit lanes. */
INLINE void blend_narrow(uint32_t *restrict to, const uint32_t *restrict from, lane_mask lanes)
{
    for (int i = 0; i < WARP_SIZE; i++) to[i] ^= (to[i] ^ from[i]) & ones_if_in(lanes, i);
}

INLINE void blend_wide(uint64_t *restrict to, const uint64_t *restrict from, lane_mask lanes)
{
    for (int i = 0; i < WARP_SIZE; i++)
        to[i] ^= (to[i] ^ from[i]) & -(uint64_t)((lanes & LANE_BITS[i]) != 0);
}

#endif
