/**
 * @file limits.h
 * @brief The simulated card: an H100's limits, on a chip with few multiprocessors.
 *
 * Programs size their grids by the multiprocessor count. A small one keeps those grids quick to
 * simulate, and makes a modest input more than one grid's worth.
 */
#ifndef MACHINE_LIMITS_H
#define MACHINE_LIMITS_H

enum {
    MULTIPROCESSORS = 16,
    MAX_THREADS_PER_BLOCK = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_WIDTH = 0x7fffffff,
    MAX_GRID_HEIGHT = 65535,
    MAX_THREADS_PER_MULTIPROCESSOR = 2048,
    MAX_BLOCKS_PER_MULTIPROCESSOR = 32,
    DEFAULT_SHARED_LIMIT = 48 * 1024,
    MAX_SHARED_PER_BLOCK = 227 * 1024,
    SHARED_PER_MULTIPROCESSOR = 228 * 1024,
    SHARED_RESERVED_PER_BLOCK = 1024,
    SHARED_GRAIN = 128,
    DEFAULT_HEAP_BYTES = 8 << 20,
    DEFAULT_STACK_BYTES = 1024,
    MAX_STACK_BYTES = 512 * 1024,
    PRINTF_BUFFER_BYTES = 8 << 20,
    /** Blocks that wait for each other can count on as many neighbours as an H100 gives them. */
    MULTIPROCESSORS_FOR_WAITING = 132,
};

/** @brief What an H100 has. The simulator has less, and a program is not to blame for that. */
#define CARD_MEMORY_BYTES (80ULL << 30)

enum { SECTOR_SHIFT = 5, SECTOR_BYTES = 1 << SECTOR_SHIFT, BANKS = 32, BANK_BYTES = 4 };

#endif
