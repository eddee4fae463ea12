/**
 * @file fast_access.c
 * @brief A shorter way to make the usual access, whose lanes are all good and lie in one array.
 *
 * Any other access goes to access_memory(). That is the definition, and this must agree with it.
 */
#include "warpsim/machine/access.h"

/// What is known of an instruction beforehand. As constants, these make a short copy of the code.
typedef struct {
    access_kind kind;
    uint32_t size;
    bool is_shared; /**< Its addresses are shared ones of 32 bits. Otherwise they have 64. */
    bool is_word;   /**< It is plain, and moves 32 bits for each lane. */
} access_shape;

INLINE uint64_t value_in_lane(const void *row, unsigned lane, access_shape shape)
{
    return shape.is_shared ? ((const uint32_t *)row)[lane] : ((const uint64_t *)row)[lane];
}

/// Whether the lanes are adjacent, and each holds the size of an element more than the one before.
INLINE bool lanes_count_up(const void *row, lane_mask lanes, access_shape shape)
{
    const uint64_t first = first_lane(lanes), last = first + lane_count(lanes) - 1;
    const uint64_t origin = value_in_lane(row, first, shape) - first * shape.size;
    if (!lanes_are_adjacent(lanes) || value_in_lane(row, last, shape) != origin + last * shape.size)
        return false;
    const uint32_t *narrow = row;
    const uint64_t *wide = row;
    if (shape.is_shared)
        return !(lanes & LANES_WHERE(i, narrow[i] != (uint32_t)origin + i * shape.size));
    if (lanes != ALL_LANES) return !(lanes & LANES_WHERE(i, wide[i] != origin + i * shape.size));
    uint64_t errors = 0;
    for (uint64_t i = 0; i < WARP_SIZE; i++) errors |= wide[i] - i * shape.size - origin;
    return !errors;
}

/// Finds the array that an address is in, and its offset in the region. False if that is not easy.
INLINE bool find_array(memory_access *a, const warp *w, uint64_t address, access_shape shape,
                       byte_range *array, uint32_t *offset)
{
    if (shape.is_shared) {
        const shared_window *window = shared_window_at(w->launch, address);
        a->region = &w->block->shared;
        a->array = window->array;
        *array = window->bytes;
        *offset = address + window->to_offset;
    } else {
        a->region = *recent_region(w->launch, w->running.pc);
        if (!a->region || address - a->region->base >= a->region->size) return false;
        if (shape.kind != ACCESS_LOAD && a->region->kind == REGION_CONSTANT) return false;
        a->array = NULL;
        *array = (byte_range){0, a->region->size};
        *offset = address - a->region->base;
    }
    return !(address & (shape.size - 1));
}

/// @param start The offset of the first lane's bytes.
INLINE void place_dense(memory_access *a, lane_mask lanes, uint32_t start, access_shape shape)
{
    const uint32_t of_lane_zero = start - first_lane(lanes) * shape.size;
    for (uint32_t i = 0; i < WARP_SIZE; i++) a->offsets[i] = of_lane_zero + i * shape.size;
    set_hull(a, start, start + lane_count(lanes) * shape.size);
}

/// A lane that is misaligned, or far away, gets an offset that lies outside every region.
INLINE void place_scattered(memory_access *restrict a, const void *restrict row, uint32_t start,
                            access_shape shape)
{
    const uint64_t to_offset = start - value_in_lane(row, first_lane(a->lanes), shape);
    for (unsigned i = 0; i < WARP_SIZE; i++) {
        const uint64_t offset = value_in_lane(row, i, shape) + to_offset;
        const uint32_t high = shape.is_shared ? 0 : offset >> 32, low = offset;
        const uint32_t wrong = high | ((low - start) & (shape.size - 1));
        a->offsets[i] = MIN(low | -(uint32_t)(wrong != 0), MAX_REGION_BYTES);
    }
    find_hull(a);
}

INLINE void move_words(const memory_access *a, uint32_t *row, lane_mask lanes, bool loading)
{
    uint32_t *memory = (uint32_t *)(a->region->bytes + a->hull.start);
    uint32_t *to = loading ? row + first_lane(lanes) : memory;
    const uint32_t *from = loading ? memory : row + first_lane(lanes);
    if (lanes == ALL_LANES) {
        LANES_ARE_INDEPENDENT
        for (int i = 0; i < WARP_SIZE; i++) to[i] = from[i];
    } else {
        memcpy(to, from, a->hull.end - a->hull.start);
    }
}

/// The warps that come next will most likely want the bytes that come next.
INLINE void fetch_ahead(const memory_access *a)
{
    enum { AHEAD = 4 * ROW_BYTES, CACHE_LINE = 64 };
    if (a->region->size - a->hull.start <= AHEAD + CACHE_LINE) return;
    __builtin_prefetch(a->region->bytes + a->hull.start + AHEAD);
    __builtin_prefetch(a->region->bytes + a->hull.start + AHEAD + CACHE_LINE);
}

/// Loads a word for every lane. The row is stored in whole vectors, as it will soon be loaded.
INLINE void gather_words(const memory_access *a, uint32_t *restrict row)
{
    const uint32_t *restrict words = (const uint32_t *)a->region->bytes;
    if (a->hull.end - a->hull.start == sizeof *words) {
        const uint32_t only = words[a->hull.start / sizeof *words];
        for (int i = 0; i < WARP_SIZE; i++) row[i] = only;
    } else {
        LANES_ARE_INDEPENDENT
        for (int i = 0; i < WARP_SIZE; i++) row[i] = words[(int32_t)(a->offsets[i] / 4)];
    }
}

/// Returns false, and has done nothing, unless the access is the usual one.
INLINE bool make_access(warp *w, const instruction *step, lane_mask lanes, access_shape shape,
                        bool is_dense)
{
    const void *row = warp_row(w, step->fast_in[0]);
    const uint64_t address = value_in_lane(row, first_lane(lanes), shape) + step->uses->offset;
    memory_access a;
    byte_range array;
    uint32_t start;
    if (!find_array(&a, w, address, shape, &array, &start)) return false;
    a.lanes = lanes;
    a.size = shape.size;
    if (is_dense)
        place_dense(&a, lanes, start, shape);
    else
        place_scattered(&a, row, start, shape);
    if (a.hull.start < array.start || a.hull.end > array.end || a.hull.end <= start) return false;
    a.warp = w;
    a.step = step;
    a.where = site_on_path(&w->running, step);
    a.kind = shape.kind;
    a.is_plain = shape.is_word || is_plain_access(step);
    a.is_dense = is_dense;
    a.is_sequel = false;
    untag_results(w, step, lanes);
    if (!shape.is_shared && is_dense) fetch_ahead(&a);
    announce_access(w, &a, shape.is_shared);
    const bool loading = shape.kind == ACCESS_LOAD;
    if (shape.is_word && is_dense)
        move_words(&a, warp_row(w, loading ? step->fast_out : step->fast_in[1]), lanes, loading);
    else if (shape.is_word && loading && lanes == ALL_LANES)
        gather_words(&a, warp_row(w, step->fast_out));
    else
        move_bytes(&a, NULL);
    return true;
}

INLINE bool try_access(warp *w, const instruction *step, lane_mask lanes, access_shape shape)
{
    if (w->is_watched && (*warp_tags(w, step->in[0]) & lanes || w->launch->outcome)) return false;
    if (shape.is_shared && w->launch->cluster_blocks > 1) return false;
    const void *row = warp_row(w, step->fast_in[0]);
    if (lanes == ALL_LANES && lanes_count_up(row, ALL_LANES, shape))
        return make_access(w, step, ALL_LANES, shape, true);
    if (lanes != ALL_LANES && lanes_count_up(row, lanes, shape))
        return make_access(w, step, lanes, shape, true);
    return make_access(w, step, lanes, shape, false);
}

#define DEFINE(name, ...)                                                          \
    VECTORISED static void name(warp *w, const instruction *step, lane_mask lanes) \
    {                                                                              \
        if (!try_access(w, step, lanes, (access_shape){__VA_ARGS__}))              \
            access_memory(w, step, lanes);                                         \
    }

DEFINE(load_shared_words, ACCESS_LOAD, 4, .is_shared = true, .is_word = true)
DEFINE(store_shared_words, ACCESS_STORE, 4, .is_shared = true, .is_word = true)
DEFINE(access_shared, access_kind_of(step), access_size_of(step), .is_shared = true)
DEFINE(load_words, ACCESS_LOAD, 4, .is_word = true)
DEFINE(store_words, ACCESS_STORE, 4, .is_word = true)
DEFINE(access_other, access_kind_of(step), access_size_of(step), .is_shared = false)

access_function *fast_access_for(const instruction *step)
{
    if (step->form.row->warp != access_memory) return NULL;
    const bool is_shared = step->uses->space == SPACE_SHARED;
    if (step->uses->space == SPACE_LOCAL || slot_is_wide(step->in[0]) == is_shared) return NULL;
    const bool loads = access_kind_of(step) == ACCESS_LOAD;
    if (!is_plain_access(step) || step->form.vector != 1 || access_size_of(step) != 4 ||
        slot_is_wide(loads ? step->out[0] : step->in[1]))
        return is_shared ? access_shared : access_other;
    if (loads) return is_shared ? load_shared_words : load_words;
    return is_shared ? store_shared_words : store_words;
}
