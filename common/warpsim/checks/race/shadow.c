#include "warpsim/checks/race/shadow.h"

enum { LARGEST_CHUNK = 1 << 18 };

/// A region gives up its lines once this many, and one in this many besides, were made in vain.
enum { DIVISIONS_ALLOWED = 64 };

void shadow_start(shadow *s, uint64_t region_bytes)
{
    const size_t lines = region_bytes / SHADOW_LINE + 1, line_bytes = lines * sizeof(cell);
    const size_t sectors = region_bytes / SECTOR_BYTES + 1;
    *s = (shadow){
        .line_states = NEW_ARRAY(uint8_t, lines),
        .line_count = lines,
        .lines = prefer_huge_pages(must_have(malloc(line_bytes)), line_bytes),
        .first_touches =
            prefer_huge_pages(must_have(malloc(lines * sizeof(record))), lines * sizeof(record)),
        .sectors = prefer_huge_pages(NEW_ARRAY(sector, sectors), sectors * sizeof(sector))};
}

void shadow_free(shadow *s)
{
    LIST_EACH (chunk, &s->chunks) free(*chunk);
    LIST_FREE(&s->chunks);
    free(s->line_states);
    free(s->lines);
    free(s->first_touches);
    free(s->sectors);
    *s = (shadow){0};
}

const cell *shadow_cell(shadow *s, uint32_t offset)
{
    const sector *which = shadow_sector(s, offset);
    if (which->split.mark != SECTOR_IS_SPLIT) return &which->whole;
    return which->split.cells + (offset % SECTOR_BYTES >> which->split.shift);
}

static cell *take_cells(shadow *s, size_t count)
{
    if (s->chunk_used + count > s->chunk_size) {
        s->chunk_size = MIN(MAX(2 * s->chunk_size, SECTOR_BYTES), LARGEST_CHUNK);
        s->chunk_used = 0;
        const size_t bytes = s->chunk_size * sizeof(cell);
        LIST_PUSH(&s->chunks, prefer_huge_pages(must_have(malloc(bytes)), bytes));
    }
    s->chunk_used += count;
    return LIST_LAST(&s->chunks) + s->chunk_used - count;
}

static unsigned width_of(record whole)
{
    return whole ? (whole & RECORD_WIDTH) >> RECORD_WIDTH_SHIFT : SECTOR_SHIFT;
}

/// The part of a whole sector's record that concerns one byte.
static record record_at(record whole, unsigned byte)
{
    return (whole & ~(record)RECORD_WIDTH) + (byte >> width_of(whole));
}

/// The part of a whole line's record that concerns the sector at one of its bytes.
static record record_from(record whole, unsigned byte)
{
    return whole ? whole + (byte >> width_of(whole)) : 0;
}

static void divide_line(shadow *s, size_t line)
{
    const cell old = shadow_line_cell(s, line);
    sector *next = &s->sectors[line << (LINE_SHIFT - SECTOR_SHIFT)];
    for (unsigned byte = 0; byte < SHADOW_LINE; byte += SECTOR_BYTES, next++)
        next->whole = (cell){record_from(old.write, byte),
                             {record_from(old.others[0], byte), record_from(old.others[1], byte)}};
    s->line_states[line] = LINE_DIVIDED;
}

/// Lines that end up divided only add to the memory that their sectors take. They are released
/// from the end, a batch at a time, so that the region never holds all of both.
static void give_up_lines(shadow *s)
{
    enum { BATCH = 1 << 12 };
    for (size_t left = s->line_count; left > 0; left--) {
        if (left % BATCH == 0) s->lines = must_have(reallocarray(s->lines, left, sizeof(cell)));
        if (s->line_states[left - 1] > LINE_DIVIDED) divide_line(s, left - 1);
    }
    free(s->lines);
    free(s->first_touches);
    s->lines = NULL;
    s->first_touches = NULL;
}

void shadow_divide(shadow *s, uint32_t line)
{
    divide_line(s, line);
    if (++s->divisions > DIVISIONS_ALLOWED + s->line_count / DIVISIONS_ALLOWED) give_up_lines(s);
}

void shadow_split(shadow *s, uint32_t offset, unsigned shift)
{
    sector *which = shadow_sector(s, offset);
    const sector old = *which;
    const bool was_split = old.split.mark == SECTOR_IS_SPLIT;
    if (!was_split)
        shift = MIN(MIN(shift, width_of(old.whole.write)),
                    MIN(width_of(old.whole.others[0]), width_of(old.whole.others[1])));
    cell *cells = take_cells(s, SECTOR_BYTES >> shift);
    for (unsigned byte = 0; byte < SECTOR_BYTES; byte += 1U << shift) {
        cells[byte >> shift] = was_split ? old.split.cells[byte >> old.split.shift]
                                         : (cell){record_at(old.whole.write, byte),
                                                  {record_at(old.whole.others[0], byte),
                                                   record_at(old.whole.others[1], byte)}};
    }
    *which = (sector){.split = {SECTOR_IS_SPLIT, cells, shift}};
}
