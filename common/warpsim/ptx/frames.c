#include "warpsim/ptx/frames.h"

#include <string.h>

enum { RETURN_ADDRESS_BYTES = 8, CARD_REGISTER_BYTES = 4, CARD_FRAME_ALIGNMENT = 8 };

static bool is_marked(const bool *marks, ptx_operand operand)
{
    return operand.kind == OPERAND_REGISTER && marks[operand.index];
}

static int compare_offsets(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort_starts(ptx_function *function)
{
    uint32_t *starts = function->local_starts.items;
    if (!starts) return;
    qsort(starts, function->local_starts.count, sizeof *starts, compare_offsets);
    size_t kept = 0;
    for (size_t i = 0; i < function->local_starts.count; i++)
        if (starts[i] < function->local_bytes && (!kept || starts[i] != starts[kept - 1]))
            starts[kept++] = starts[i];
    function->local_starts.count = kept;
}

/// Marks the registers that hold the start of the array, as a local address and as a generic one.
static void mark_frame_registers(const ptx_statement *s, bool *is_frame)
{
    if (s->out_count != 1 || s->in_count != 1 || !s->out[0].kind) return;
    const bool is_start = s->in[0].kind == OPERAND_LOCAL && s->in[0].value == 0;
    if ((s->form.role == ROLE_MOVE && is_start) ||
        (form_is(&s->form, "cvta") && is_marked(is_frame, s->in[0]) && !form_has(&s->form, "to")))
        is_frame[s->out[0].index] = true;
}

void find_local_arrays(ptx_function *function)
{
    if (!function->has_local_depot) {
        function->local_starts.count = 0;
        return;
    }
    AUTO_FREE bool *is_frame = NEW_ARRAY(bool, function->register_is_wide.count);
    LIST_EACH (s, &function->statements) {
        mark_frame_registers(s, is_frame);
        if (strcmp(s->form.mnemonic, "add.u64") != 0 || !is_marked(is_frame, s->in[0]) ||
            s->in[1].kind != OPERAND_LITERAL || s->in[1].value >= function->local_bytes)
            continue;
        s->in[1].kind = OPERAND_LOCAL_START;
        LIST_PUSH(&function->local_starts, (uint32_t)s->in[1].value);
    }
    sort_starts(function);
}

uint32_t local_array_size(const ptx_function *function, size_t number)
{
    const bool is_last = number + 1 == function->local_starts.count;
    return (is_last ? function->local_bytes : function->local_starts.items[number + 1]) -
           function->local_starts.items[number];
}

/// Only a register that outlives a block can outlive a call, which ends one.
typedef struct {
    const ptx_function *function;
    const block_layout *layout;
    LIST(uint32_t) candidates;
    uint32_t *column; /**< By register: one more than its place among the candidates, or 0. */
    bool *at_start;   /**< For each block, a row: whether each candidate will be read. */
} liveness;

static void set_live(const liveness *l, bool *live, ptx_operand operand, bool value)
{
    if (operand.kind == OPERAND_REGISTER && l->column[operand.index])
        live[l->column[operand.index] - 1] = value;
}

static void live_after_block(const liveness *l, const basic_block *block, bool *live)
{
    const size_t count = l->candidates.count;
    memset(live, 0, count);
    if (block->next != NO_BLOCK) memcpy(live, l->at_start + block->next * count, count);
    for (size_t i = 0; block->taken != NO_BLOCK && i < count; i++)
        live[i] |= l->at_start[block->taken * count + i];
}

/// Returns whether what is live at the start of the block has changed.
static bool update_block(const liveness *l, uint32_t number, bool *live)
{
    const basic_block *block = &l->layout->blocks.items[number];
    live_after_block(l, block, live);
    for (uint32_t at = block->end; at-- > block->first;) {
        const ptx_statement *s = &l->function->statements.items[at];
        for (unsigned i = 0; i < s->out_count && !s->guard.kind; i++)
            set_live(l, live, s->out[i], false);
        for (unsigned i = 0; i < s->in_count; i++) set_live(l, live, s->in[i], true);
        set_live(l, live, s->guard, true);
    }
    bool *known = l->at_start + number * l->candidates.count;
    const bool changed = memcmp(known, live, l->candidates.count) != 0;
    memcpy(known, live, l->candidates.count);
    return changed;
}

/// The least that a card saves of a result. It packs predicates, can load constants and work out
/// addresses in the frame again, and may keep only half of a 64-bit integer that it has computed.
static unsigned card_bytes_of(const ptx_statement *s, bool wide)
{
    const bool is_predicate = s->form.type == TYPE_PRED || s->form.row->unset == UNSET_COMPARES;
    const bool is_in_frame = (s->in_count && s->in[0].kind == OPERAND_LOCAL) ||
                             (s->in_count > 1 && s->in[1].kind == OPERAND_LOCAL_START) ||
                             (form_computes(&s->form) && s->form.space == SPACE_LOCAL);
    if (is_predicate || is_in_frame || s->form.space == SPACE_CONST ||
        type_size(s->form.type) < CARD_REGISTER_BYTES)
        return 0;
    const bool is_whole = s->form.role == ROLE_LOAD || type_is_float(s->form.type);
    return wide && is_whole ? 2 * CARD_REGISTER_BYTES : CARD_REGISTER_BYTES;
}

static uint8_t *card_bytes_by_register(const ptx_function *function)
{
    uint8_t *bytes = NEW_ARRAY(uint8_t, function->register_is_wide.count);
    LIST_EACH (s, &function->statements)
        for (const ptx_operand *result = s->out; s->out_count && result < s->out + s->out_count;
             result++)
            if (result->index)
                bytes[result->index] =
                    card_bytes_of(s, function->register_is_wide.items[result->index]);
    return bytes;
}

static kept_values collect_at_calls(const liveness *l, bool *live)
{
    const ptx_function *function = l->function;
    AUTO_FREE uint8_t *card_bytes = card_bytes_by_register(function);
    AUTO_FREE bool *is_kept = NEW_ARRAY(bool, l->candidates.count);
    uint32_t most = 0;
    LIST_EACH (number, &l->layout->order) {
        const basic_block *block = &l->layout->blocks.items[*number];
        if (block->first == block->end ||
            function->statements.items[block->end - 1].form.role != ROLE_CALL)
            continue;
        live_after_block(l, block, live);
        uint32_t bytes = 0;
        for (size_t i = 0; i < l->candidates.count; i++) {
            is_kept[i] |= live[i];
            bytes += live[i] ? card_bytes[l->candidates.items[i]] : 0;
        }
        most = MAX(most, bytes);
    }
    kept_values kept = {.card_bytes = ROUND_UP(RETURN_ADDRESS_BYTES + most + function->local_bytes,
                                               CARD_FRAME_ALIGNMENT)};
    for (size_t i = 0; i < l->candidates.count; i++)
        if (is_kept[i]) LIST_PUSH(&kept.registers, l->candidates.items[i]);
    return kept;
}

static liveness list_candidates(const ptx_function *function, const block_layout *layout,
                                const register_use *uses)
{
    liveness l = {function, layout,
                  .column = NEW_ARRAY(uint32_t, function->register_is_wide.count)};
    for (uint32_t i = 0; i < function->register_is_wide.count; i++) {
        if (!uses[i].outlives_block) continue;
        LIST_PUSH(&l.candidates, i);
        l.column[i] = l.candidates.count;
    }
    return l;
}

/// Returns false if so many passes are not enough. Each level of nested loops needs one.
static bool find_live(liveness *l, size_t passes)
{
    l->at_start = NEW_ARRAY(bool, l->candidates.count * l->layout->blocks.count);
    AUTO_FREE bool *live = NEW_ARRAY(bool, l->candidates.count);
    for (; passes; passes--) {
        bool changed = false;
        for (size_t at = l->layout->order.count; at-- > 0;)
            changed |= update_block(l, l->layout->order.items[at], live);
        if (!changed) return true;
    }
    return false;
}

static void liveness_free(liveness *l)
{
    free(l->at_start);
    free(l->column);
    LIST_FREE(&l->candidates);
}

kept_values values_kept_over_calls(const ptx_function *function, const block_layout *layout,
                                   const register_use *uses)
{
    AUTO(liveness_free) liveness l = list_candidates(function, layout, uses);
    find_live(&l, SIZE_MAX);
    AUTO_FREE bool *live = NEW_ARRAY(bool, l.candidates.count);
    return collect_at_calls(&l, live);
}

bool may_read_unwritten(const ptx_function *function, const block_layout *layout,
                        const register_use *uses)
{
    // Beyond these, the answer costs more time than it saves.
    enum { LARGEST_TABLE = 1 << 18, MOST_PASSES = 16 };
    AUTO(liveness_free) liveness l = list_candidates(function, layout, uses);
    if (l.candidates.count * layout->blocks.count > LARGEST_TABLE || !find_live(&l, MOST_PASSES))
        return true;
    const bool *at_entry = l.at_start + layout->order.items[0] * l.candidates.count;
    const size_t parameters = function->is_kernel ? 0 : function->parameters.count;
    for (size_t i = 0; i < l.candidates.count; i++) {
        const uint32_t number = l.candidates.items[i];
        const bool is_written_by_call = number >= 1 && number <= parameters;
        if (at_entry[i] && !is_written_by_call) return true;
    }
    return false;
}
