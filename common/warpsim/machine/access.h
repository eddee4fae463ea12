/**
 * @file access.h
 * @brief What the two ways of making an access share: the general one, and the fast one.
 */
#ifndef MACHINE_ACCESS_H
#define MACHINE_ACCESS_H

#include "warpsim/machine/execute.h"
#include "warpsim/ptx/addresses.h"

INLINE access_kind access_kind_of(const instruction *step)
{
    const isa_role role = step->form.role;
    return role == ROLE_LOAD ? ACCESS_LOAD : role == ROLE_STORE ? ACCESS_STORE : ACCESS_ATOMIC;
}

INLINE uint32_t access_size_of(const instruction *step)
{
    return type_size(step->form.type) * step->form.vector;
}

INLINE bool is_plain_access(const instruction *step)
{
    return step->form.row->warp == access_memory && step->form.role != ROLE_ATOMIC &&
           !(step->form.flags & (FLAG_ATOMIC | FLAG_VOLATILE));
}

INLINE const shared_window *shared_window_at(const launch *l, uint32_t address)
{
    return &l->windows[MIN(address >> SHARED_ARRAY_SHIFT, l->last_window)];
}

/** @brief Where to keep the global or constant region that an instruction used last. */
INLINE region **recent_region(const launch *l, uint32_t pc)
{
    address_space *space = &l->machine->memory;
    return &space->recent[pc % COUNT_OF(space->recent)];
}

/** @brief Stores both ends at once. A CPU stalls if it loads in one piece what it stored in two. */
INLINE void set_hull(memory_access *a, uint32_t start, uint32_t end)
{
    const uint64_t both = (uint64_t)end << 32 | start;
    memcpy(&a->hull, &both, sizeof both);
}

INLINE void find_hull(memory_access *a)
{
    const offset_range range = offsets_range(a->offsets, a->lanes);
    set_hull(a, range.lowest, range.highest + a->size);
}

INLINE void announce_access(const warp *w, const memory_access *a, bool is_shared)
{
    for (const access_hook *hook = w->block->access_hooks[is_shared]; hook->accessing; hook++)
        hook->accessing(hook->self, a);
}

#endif
