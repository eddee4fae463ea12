/**
 * @file backend.h
 * @brief What differs between the simulator and a card. A harness links backend_sim.c or
 * backend_gpu.c, each of which also implements meter.h.
 */
#ifndef HARNESS_BACKEND_H
#define HARNESS_BACKEND_H

#include <stdbool.h>
#include <stddef.h>

bool backend_is_simulator(void);

/** @brief Makes an output hold GARBAGE_BYTE before a call. */
void backend_spoil(void *fresh, size_t bytes);

/** @brief Clears what an exercise that stopped halfway left on the device. */
void backend_recover(void);

#endif
