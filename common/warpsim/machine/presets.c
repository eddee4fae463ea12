/**
 * @file presets.c
 * @brief Fills the slots that hold literals, parameters and special registers.
 */
#include "warpsim/isa/values.h"
#include "warpsim/machine/execute.h"

static uint32_t axis_of(extent e, unsigned axis)
{
    return axis == 0 ? e.x : axis == 1 ? e.y : e.z;
}

static uint64_t common_special(const launch *l, ptx_special special, unsigned lane)
{
    switch (special) {
    case SPECIAL_NTID_X ... SPECIAL_NTID_Z: return axis_of(l->block, special - SPECIAL_NTID_X);
    case SPECIAL_NCTAID_X ... SPECIAL_NCTAID_Z: return axis_of(l->grid, special - SPECIAL_NCTAID_X);
    case SPECIAL_LANEID: return lane;
    case SPECIAL_LANEMASK_EQ: return lane_bit(lane);
    case SPECIAL_LANEMASK_LT: return lane_bit(lane) - 1;
    case SPECIAL_LANEMASK_LE: return lane_bit(lane) * 2 - 1;
    case SPECIAL_LANEMASK_GT: return ~(lane_bit(lane) * 2 - 1);
    case SPECIAL_LANEMASK_GE: return ~(lane_bit(lane) - 1);
    case SPECIAL_NWARPID: return CARD.max_threads / WARP_SIZE;
    case SPECIAL_NSMID: return CARD.multiprocessors;
    case SPECIAL_DYNAMIC_SMEM_SIZE: return l->dynamic_shared_bytes;
    case SPECIAL_TOTAL_SMEM_SIZE:
        return ROUND_UP(l->code->static_shared_bytes + l->dynamic_shared_bytes, SHARED_GRAIN);
    case SPECIAL_ENVREG1: return l->grid_workspace >> 32;
    case SPECIAL_ENVREG2: return (uint32_t)l->grid_workspace;
    case SPECIAL_NCLUSTERID_X ... SPECIAL_NCLUSTERID_Z:
        return axis_of(l->grid, special - SPECIAL_NCLUSTERID_X) /
               axis_of(cluster_extent(l), special - SPECIAL_NCLUSTERID_X);
    case SPECIAL_CLUSTER_NCTAID_X ... SPECIAL_CLUSTER_NCTAID_Z:
        return axis_of(cluster_extent(l), special - SPECIAL_CLUSTER_NCTAID_X);
    case SPECIAL_CLUSTER_NCTARANK: return l->cluster_blocks;
    case SPECIAL_IS_EXPLICIT_CLUSTER: return predicate(l->cluster_shape.x);
    default: return 0;
    }
}

static uint32_t block_special(const block *b, ptx_special special)
{
    const extent size = cluster_extent(b->launch);
    switch (special) {
    case SPECIAL_CTAID_X ... SPECIAL_CTAID_Z: return axis_of(b->index, special - SPECIAL_CTAID_X);
    case SPECIAL_CLUSTERID_X ... SPECIAL_CLUSTERID_Z:
        return axis_of(b->index, special - SPECIAL_CLUSTERID_X) /
               axis_of(size, special - SPECIAL_CLUSTERID_X);
    case SPECIAL_CLUSTER_CTAID_X ... SPECIAL_CLUSTER_CTAID_Z:
        return axis_of(coordinates_of(b->rank, size), special - SPECIAL_CLUSTER_CTAID_X);
    case SPECIAL_CLUSTER_CTARANK: return b->rank;
    case SPECIAL_SMID: return b->number % CARD.multiprocessors;
    default: return 0;
    }
}

static uint64_t common_value(const launch *l, ptx_operand value, unsigned lane)
{
    if (value.kind == OPERAND_SPECIAL) return common_special(l, value.index, lane);
    if (value.kind != OPERAND_PARAMETER_VALUE) return value.value;
    uint64_t bits = 0;
    if (region_holds(&l->parameters, l->parameters.base + value.value, type_size(value.index)))
        memcpy(&bits, l->parameters.bytes + value.value, type_size(value.index));
    return extend(bits, value.index);
}

static bool is_common(const program *code, const preset *p)
{
    return slot_row(p->destination) < code->common_rows;
}

INLINE void fill(const warp *w, slot s, uint64_t value)
{
    void *lanes = warp_slot(w, s);
    if (slot_is_wide(s))
        for (int i = 0; i < WARP_SIZE; i++) ((uint64_t *)lanes)[i] = value;
    else
        for (int i = 0; i < WARP_SIZE; i++) ((uint32_t *)lanes)[i] = value;
}

void preset_launch(launch *l)
{
    const program *code = l->code;
    l->common_rows = must_have(aligned_alloc(ROW_BYTES, (size_t)code->common_rows * ROW_BYTES));
    l->first_tags = NEW_ARRAY(lane_mask, code->rows);
    for (uint32_t row = code->common_rows; row < code->rows; row++)
        l->first_tags[row] = code->may_read_unwritten ? ALL_LANES : 0;
    const warp common = {.origins = {(uintptr_t)l->common_rows},
                         .first_own_slot = 2 * code->common_rows};
    LIST_EACH (p, &code->presets) {
        l->first_tags[slot_row(p->destination)] = 0;
        if (!is_common(code, p)) continue;
        fill(&common, p->destination, common_value(l, p->value, 0));
        for (unsigned lane = 1; p->value.kind == OPERAND_SPECIAL && lane < WARP_SIZE; lane++)
            write_lane(&common, p->destination, lane, common_value(l, p->value, lane));
    }
}

void preset_warp(warp *w)
{
    const launch *l = w->launch;
    LIST_EACH (p, &l->code->presets) {
        if (is_common(l->code, p)) continue;
        const unsigned axis = p->value.index - SPECIAL_TID_X;
        if (p->value.index == SPECIAL_WARPID) fill(w, p->destination, w->number);
        for (unsigned lane = 0; axis < 3 && lane < WARP_SIZE; lane++)
            write_lane(w, p->destination, lane,
                       axis_of(coordinates_of(thread_number(w, lane), l->block), axis));
    }
}

VECTORISED void preset_block(block *b)
{
    const launch *l = b->launch;
    LIST_EACH (p, &l->code->presets) {
        if (is_common(l->code, p) || p->value.index < SPECIAL_CTAID_X ||
            p->value.index == SPECIAL_WARPID)
            continue;
        const uint32_t value = block_special(b, p->value.index);
        for (uint32_t i = 0; i < l->block_warps; i++) fill(&b->warps[i], p->destination, value);
    }
}
