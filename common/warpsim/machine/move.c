/**
 * @file move.c
 * @brief Moves the bytes of a load, store or atomic whose places are known to be good.
 */
#include "warpsim/isa/values.h"
#include "warpsim/machine/execute.h"

INLINE uint64_t read_bytes(const uint8_t *from, unsigned size)
{
    uint64_t value = 0;
    switch (size) { // With a constant size, each of these is one instruction.
    case 1: memcpy(&value, from, 1); break;
    case 2: memcpy(&value, from, 2); break;
    case 4: memcpy(&value, from, 4); break;
    default: memcpy(&value, from, 8); break;
    }
    return value;
}

INLINE void write_bytes(uint8_t *to, uint64_t value, unsigned size)
{
    switch (size) {
    case 1: memcpy(to, &value, 1); break;
    case 2: memcpy(to, &value, 2); break;
    case 4: memcpy(to, &value, 4); break;
    default: memcpy(to, &value, 8); break;
    }
}

INLINE void copy(void *row, uint8_t *memory, size_t size, bool loading)
{
    memcpy(loading ? row : memory, loading ? memory : row, size);
}

/// One element of each lane's vector, where it fills its register exactly.
INLINE void move_whole_lanes(const memory_access *a, uint8_t *row, uint8_t *memory, unsigned size,
                             bool loading)
{
    if (a->lanes != ALL_LANES) {
        FOR_EACH_LANE (lane, a->lanes)
            copy(row + lane * size, memory + a->offsets[lane], size, loading);
    } else if (a->is_dense && a->size == size) {
        copy(row, memory + a->offsets[0], WARP_SIZE * size, loading);
    } else {
#pragma GCC unroll 32
        for (int lane = 0; lane < WARP_SIZE; lane++)
            copy(row + lane * size, memory + a->offsets[lane], size, loading);
    }
}

INLINE void move_elements(const memory_access *a, bool loading)
{
    const instruction *step = a->step;
    const unsigned size = type_size(step->form.type);
    for (unsigned i = 0; i < step->form.vector; i++) {
        const slot s = loading ? step->out[i] : step->in[1 + i];
        uint8_t *memory = a->region->bytes + i * size;
        if (size == 4 && !slot_is_wide(s))
            move_whole_lanes(a, warp_slot(a->warp, s), memory, 4, loading);
        else if (size == 8 && slot_is_wide(s))
            move_whole_lanes(a, warp_slot(a->warp, s), memory, 8, loading);
        else if (loading)
            FOR_EACH_LANE (lane, a->lanes)
                write_lane(a->warp, s, lane,
                           extend(read_bytes(memory + a->offsets[lane], size), step->form.type));
        else
            FOR_EACH_LANE (lane, a->lanes)
                write_bytes(memory + a->offsets[lane], read_lane(a->warp, s, lane), size);
    }
}

static void run_atomics(const memory_access *a)
{
    const instruction *step = a->step;
    const bool in_global = region_is_global(a->region);
    const unsigned size = type_size(step->form.type);
    const bool counts = step->form.mode == MODE_ADD && type_is_integer(step->form.type);
    const bool backwards = a->warp->launch->machine->runs_backwards;
    for (unsigned i = 0; i < step->form.vector; i++) {
        for (lane_mask left = a->lanes; left;) {
            const unsigned lane =
                backwards ? WARP_SIZE - 1U - __builtin_clz(left) : first_lane(left);
            left ^= lane_bit(lane);
            uint8_t *place = a->region->bytes + a->offsets[lane] + i * size;
            const uint64_t old = read_bytes(place, size);
            const uint64_t b = read_lane(a->warp, step->in[1 + i], lane),
                           c = read_lane(a->warp, step->in[2], lane);
            write_bytes(place, counts ? old + b : atomic_result(&step->form, in_global, old, b, c),
                        size);
            if (step->out_count) write_lane(a->warp, step->out[i], lane, old);
        }
    }
}

VECTORISED void move_bytes(const memory_access *a, void *unused)
{
    (void)unused;
    if (a->kind == ACCESS_STORE) {
        move_elements(a, false);
        return;
    }
    if (a->step->form.flags & (FLAG_VOLATILE | FLAG_ATOMIC)) {
        const uint32_t offset = a->offsets[first_lane(a->lanes)];
        a->warp->has_read_flag = true;
        note_poll(a->warp, offset + (read_bytes(a->region->bytes + offset, MIN(a->size, 8)) << 20));
    }
    if (a->kind == ACCESS_LOAD)
        move_elements(a, true);
    else
        run_atomics(a);
}
