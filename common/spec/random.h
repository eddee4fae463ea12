/**
 * @file random.h
 * @brief Repeatable random numbers that can be drawn in any order.
 */
#ifndef SPEC_RANDOM_H
#define SPEC_RANDOM_H

#include <stdint.h>

/** @brief Output number @p index of the SplitMix64 generator that starts from @p seed. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

#endif
