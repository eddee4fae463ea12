/**
 * @file shadow.h
 * @brief Remembers who last touched each byte of a region.
 *
 * A cell holds the last plain write and two later reads or atomics. Two are enough: the first
 * reader shows a race to any other thread that writes, and the second shows it to the first.
 *
 * Most memory is touched only by adjacent lanes in order, so one cell can describe many bytes. At
 * first it describes a line of 128. An access to part of a line divides it into 32-byte sectors,
 * and an access to part of a sector splits that into a cell for each element.
 */
#ifndef CHECKS_SHADOW_H
#define CHECKS_SHADOW_H

#include "warpsim/machine/limits.h"
#include "warpsim/machine/observer.h"

/**
 * @brief One access, or 0 for none. From the top: a flag, time, place, width, four flags, thread.
 * Time is on top so that comparing two records compares their times.
 */
typedef uint64_t record;

enum {
    RECORD_THREAD = 0x3ff, /**< For a whole sector, the thread that touched its first byte. */
    RECORD_ATOMIC = 1 << 10,
    RECORD_SIGNAL = 1 << 11, /**< A write that repeated another's value, or that set a flag. */
    RECORD_NARROW = 1 << 12, /**< An atomic on global memory whose scope is only its block. */
    RECORD_STALE = 1 << 13,  /**< A write that updates a value which was read with no fence. */
    RECORD_WIDTH_SHIFT = 14, /**< For a whole sector, log2 of each thread's bytes; otherwise 0. */
    RECORD_WIDTH = 7 << RECORD_WIDTH_SHIFT,
    RECORD_PLACE_SHIFT = 17,
    MAX_PLACES = 1 << 14,
    RECORD_TIME_SHIFT = 31,
};

/** @brief One step of the clock. Times are kept shifted, as in a record. */
#define TICK (1ULL << RECORD_TIME_SHIFT)

/** @brief An access that goes on beside its thread. Neither that thread nor a barrier is after it.
 */
#define RECORD_ASYNC (1ULL << 63)

typedef struct {
    record write, others[2];
} cell;

/** @brief `split.mark` of a sector that has been split. No access happens at time 0. */
enum { SECTOR_IS_SPLIT = 1 };

typedef union {
    cell whole;
    struct {
        record mark;
        cell *cells;
        uint64_t shift; /**< log2 of each cell's bytes. */
    } split;
} sector;

enum { LINE_SHIFT = 7, SHADOW_LINE = 1 << LINE_SHIFT };

/** @brief Many lines are touched just once, and then one record is enough. */
typedef enum {
    LINE_UNTOUCHED,
    LINE_DIVIDED,
    LINE_READ_ONCE,
    LINE_WRITTEN_ONCE,
    LINE_WHOLE
} line_state;

/** @brief The parts of `lines` and `sectors` that are never used take no memory. */
typedef struct {
    uint8_t *line_states;
    size_t line_count, divisions;
    cell *lines; /**< For a whole line, its first sector's cell. NULL once lines are given up. */
    record *first_touches; /**< The same, for a line that was touched once. */
    sector *sectors;       /**< Zero until their line is divided. */
    LIST(cell *) chunks;
    size_t chunk_size, chunk_used;
} shadow;

void shadow_start(shadow *s, uint64_t region_bytes);
void shadow_free(shadow *s);

/** @brief Whether some bytes are whole lines that nothing has touched. */
INLINE bool shadow_is_untouched(const shadow *s, byte_range bytes)
{
    if ((bytes.start | bytes.end) % SHADOW_LINE || !s->lines) return false;
    uint32_t line = bytes.start >> LINE_SHIFT;
    while (s->line_states[line] == LINE_UNTOUCHED)
        if (++line == bytes.end >> LINE_SHIFT) return true;
    return false;
}

/** @brief Records the access of a whole warp to such lines. @p first has a width. */
INLINE void shadow_touch_first(shadow *s, byte_range bytes, record first, bool stores)
{
    const unsigned per_line = SHADOW_LINE >> ((first & RECORD_WIDTH) >> RECORD_WIDTH_SHIFT);
    uint32_t line = bytes.start >> LINE_SHIFT;
    do {
        s->first_touches[line] = first;
        s->line_states[line] = stores ? LINE_WRITTEN_ONCE : LINE_READ_ONCE;
        first += per_line;
    } while (++line < bytes.end >> LINE_SHIFT);
}

/** @brief What a line knows. @pre It is not divided. */
INLINE cell shadow_line_cell(const shadow *s, size_t line)
{
    switch (s->line_states[line]) {
    case LINE_WHOLE: return s->lines[line];
    case LINE_READ_ONCE: return (cell){.others = {s->first_touches[line]}};
    case LINE_WRITTEN_ONCE: return (cell){.write = s->first_touches[line]};
    default: return (cell){0};
    }
}

/** @brief The same, as a cell that can be changed. */
INLINE cell *shadow_line(shadow *s, uint32_t line)
{
    if (s->line_states[line] != LINE_WHOLE) s->lines[line] = shadow_line_cell(s, line);
    s->line_states[line] = LINE_WHOLE;
    return &s->lines[line];
}

/** @brief Gives each sector of a whole line its part of what the line knows. */
void shadow_divide(shadow *s, uint32_t line);

/** @brief The sector that holds a byte. Its line is divided if need be. */
INLINE sector *shadow_sector(shadow *s, uint32_t offset)
{
    uint8_t *state = &s->line_states[offset >> LINE_SHIFT];
    if (__builtin_expect(*state > LINE_DIVIDED, 0)) shadow_divide(s, offset >> LINE_SHIFT);
    *state = LINE_DIVIDED;
    return &s->sectors[offset >> SECTOR_SHIFT];
}

/** @brief The cell that holds a byte, which may be that of its whole sector. */
const cell *shadow_cell(shadow *s, uint32_t offset);

/** @brief Splits a byte's sector into cells of at most 2^@p shift bytes, keeping what it knows. */
void shadow_split(shadow *s, uint32_t offset, unsigned shift);

typedef struct {
    cell *first, *end;
} cell_span;

/** @brief The cells of exactly these bytes, which lie in one sector. It is split if need be. */
INLINE cell_span shadow_cells(shadow *s, uint32_t offset, uint32_t size)
{
    sector *which = &s->sectors[offset >> SECTOR_SHIFT];
    const unsigned width = __builtin_ctz(size);
    if (which->split.mark != SECTOR_IS_SPLIT || which->split.shift > width)
        shadow_split(s, offset, width);
    cell *first = which->split.cells + (offset % SECTOR_BYTES >> which->split.shift);
    return (cell_span){first, first + (size >> which->split.shift)};
}

#endif
