/**
 * @file region.h
 * @brief A stretch of memory that threads can reach, and the map from addresses to regions.
 */
#ifndef MACHINE_REGION_H
#define MACHINE_REGION_H

#include "support/memory.h"
#include "warpsim/report/site.h"

/** @brief What unset memory holds: a large int, float and double, unlikely to pass for a result. */
enum { GARBAGE_BYTE = 0x7b };

/** @brief Offsets within a region are 32 bits. */
#define MAX_REGION_BYTES 0xffffff00U

typedef enum {
    REGION_DEVICE,   /**< From cudaMalloc(). */
    REGION_HEAP,     /**< From malloc() in a kernel. */
    REGION_VARIABLE, /**< `__device__` */
    REGION_MANAGED,  /**< These two are mapped in the program too, at the same address. */
    REGION_PINNED,
    REGION_CONSTANT, /**< `__constant__`, and a kernel's parameters. */
    REGION_SHARED,   /**< One block's. */
    REGION_LOCAL,    /**< One warp's stacks. */
} region_kind;

/** @brief Bytes of a region, up to but not including `end`. */
typedef struct {
    uint32_t start, end;
} byte_range;

static inline byte_range range_around(byte_range a, byte_range b)
{
    return (byte_range){MIN(a.start, b.start), MAX(a.end, b.end)};
}

static inline bool ranges_overlap(byte_range a, byte_range b)
{
    return a.start < b.end && b.start < a.end;
}

typedef struct region {
    uint8_t *bytes; /**< NULL once freed. */
    uint64_t base, size;
    region_kind kind;
    bool is_lent;       /**< Not the program's to free: a variable, or a grader's array. */
    bool is_registered; /**< Whole pages around a buffer given to cudaHostRegister(). */
    bool is_excused;    /**< Not to be reported as a leak. */
    bool is_hidden;     /**< Mapped in the program, which does not see the device's writes. */
    bool is_mapped;     /**< Its bytes are from zeros_map(). */
    bool is_dormant;    /**< A graph's memory, between its free and its next allocation. */
    bool is_disowned;   /**< That graph is gone. */
    uint8_t device, pool, flags; /**< As the host asked for it. */
    char *name;                  /**< NULL if it has none. */
    site *allocated_at, *freed_at;
    void **notes; /**< Each observer's own. */
} region;

static inline bool region_is_global(const region *r)
{
    return r->kind <= REGION_PINNED;
}

static inline bool region_is_host_visible(const region *r)
{
    return r->kind == REGION_MANAGED || r->kind == REGION_PINNED;
}

/** @brief False for an array that a grader has lent to the program. */
static inline bool region_is_programs(const region *r)
{
    return !r->is_lent || r->kind != REGION_DEVICE;
}

static inline bool region_holds(const region *r, uint64_t address, uint64_t size)
{
    return address - r->base <= r->size && size <= r->size - (address - r->base);
}

struct machine;

/** @brief Addresses are never used twice, so a stale pointer is always known for what it is. */
typedef struct {
    LIST(region *) regions; /**< By address. Includes those freed recently. */
    size_t freed_count;
    uint64_t next_address, next_heap_address;
    uint64_t hidden_size; /**< If not 0, shared regions of this size or more are hidden. */
    bool is_lazy;         /**< New regions hold zeros, which take no memory until touched. */
    uint64_t capacity, used, heap_capacity, heap_used;
    region *recent[256]; /**< Live regions that instructions used last; the machine's to fill. */
} address_space;

/** @brief Zeros that take memory only where they are touched; NULL if there is no room.
 * Release them with munmap(). */
void *zeros_map(uint64_t size);

/** @return Memory that holds GARBAGE_BYTE unless the space is lazy, or NULL if the device or its
 * heap is full. */
region *region_allocate(struct machine *m, region_kind kind, uint64_t size, site *where);

/**
 * @brief Makes zeroed memory that the program can map at @p address.
 * @param file Gets a descriptor for the program to map; the caller closes it.
 * @return NULL if it does not fit, or the address is not a free one on the host's side.
 */
region *region_share(struct machine *m, region_kind kind, uint64_t address, uint64_t size,
                     int *file);

void region_free(struct machine *m, region *r, site *where);

/** @brief The region, live or freed, that @p address is in or was most likely meant for; or NULL.
 */
region *region_near(const address_space *space, uint64_t address);

void address_space_free(struct machine *m);

#endif
