/**
 * @file describe.h
 * @brief Threads, blocks and arrays in the words that findings use.
 */
#ifndef CHECKS_DESCRIBE_H
#define CHECKS_DESCRIBE_H

#include "warpsim/machine/machine.h"
#include "warpsim/report/log.h"

/** @brief Short text by value, so that `thread_name(...).text` can go straight into a format. */
typedef struct {
    char text[160];
} phrase;

phrase phrase_format(const char *format, ...) PRINTF_LIKE(1);

/** @brief "thread 37 (warp 1)", or "thread (5, 2) (warp 1)". */
phrase thread_name(const launch *l, unsigned thread);

/** @brief "block 3", or "block (1, 2)". */
phrase block_name(const launch *l, uint64_t number);

/** @brief "`tile`", or for memory with no name "a 4000-byte allocation". @p array may be NULL. */
phrase array_name(const region *r, const shared_array *array);

/** @brief "element 128 (bytes 512..515)", counting elements of @p size bytes. */
phrase element_name(int64_t offset, unsigned size);

/** @brief "reads", "writes" or "updates". */
const char *access_verb(access_kind kind);

/** @brief Adds the line that allocated a region, and the one that freed it, where it has them. */
void label_allocation(finding *found, const region *r);

#endif
