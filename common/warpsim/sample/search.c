#include "warpsim/sample/search.h"

#include <math.h>

#include "warpsim/checks/flow.h"

/// A float holds every integer up to twice this. A quotient of two may go wrong from here on.
static const float large_float = 0x1p23F;

/// A grid that strides gets at least half way through an array in its first and last blocks.
static const double clearly_part = 0.45;

/// The values at the ends of the inputs may reach this part of an output, from each of its ends.
enum { END_PART = 7 };

/// One past the last bytes of one of the program's own arrays that kernels have used.
typedef struct {
    uint64_t loaded, stored;  /**< In the running launch. */
    uint64_t filled;          /**< What the last launch before it that wrote there has stored. */
    kernel_set stopped_short; /**< So far. Their next launches may take the rest. */
} table_use;

static kernel_set set_of(const program *code)
{
    return (kernel_set)1 << (code->kernel - code->module->functions.items) % KERNEL_SET_BITS;
}

static bool converts(const instruction *step, bool from_float)
{
    const ptx_type from = step->form.source_type, to = step->form.type;
    return (from_float ? from : to) == TYPE_F32 && type_is_integer(from_float ? to : from) &&
           form_is(&step->form, "cvt");
}

static void study(fault_search *search, const program *code)
{
    search->studied |= set_of(code);
    LIST_EACH (step, &code->code)
        if (converts(step, true)) search->converting |= set_of(code);
    if (search->watches_counts) search->report.has_narrow_counts |= stores_narrow_numbers(code);
}

static void launch_starting(void *self, const launch *l)
{
    fault_search *search = self;
    if (!search->is_on) return;
    if (!(search->studied & set_of(l->code))) study(search, l->code);
    passes_note(&search->passes, l);
}

static void block_starting(void *self, block *b)
{
    const fault_search *search = self;
    if (search->is_on && search->converting & set_of(b->launch->code)) b->is_followed = true;
}

static float as_float(ptx_type type, uint64_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return type == TYPE_F32 ? value : type == TYPE_S32 ? (float)(int)bits : (float)(int64_t)bits;
}

/// The inputs are zeros, so a large number is an index or a size.
static void executing(void *self, const warp *w, const instruction *step, lane_mask lanes)
{
    fault_search *search = self;
    if (!search->is_on || !(converts(step, true) || converts(step, false))) return;
    FOR_EACH_LANE (lane, lanes) {
        const float size = fabsf(as_float(step->form.source_type, read_lane(w, step->in[0], lane)));
        search->report.has_float_index |= size >= large_float && size <= (float)UINT32_MAX;
    }
}

static void accessing(void *self, const memory_access *a)
{
    const fault_search *search = self;
    if (!search->is_on || !region_is_global(a->region) || !region_is_programs(a->region)) return;
    void **note = &a->region->notes[search->note];
    if (!*note) *note = NEW(table_use);
    table_use *use = *note;
    uint64_t *end = a->kind == ACCESS_LOAD ? &use->loaded : &use->stored;
    FOR_EACH_LANE (lane, a->lanes) *end = MAX(*end, (uint64_t)a->offsets[lane] + a->size);
}

static void region_ending(void *self, region *r)
{
    fault_search *search = self;
    table_use *use = r->notes[search->note];
    if (use) search->report.tables.fall_short |= use->stopped_short;
    free(use);
}

static void note_table(kernel_reach *reach, const launch *l, table_use *use)
{
    const double due = (double)use->filled * (l->block_count > 1 ? clearly_part : 1);
    if (!use->loaded || !use->filled) return;
    use->stopped_short |= set_of(l->code);
    if ((double)use->loaded < due) return;
    use->stopped_short &= ~set_of(l->code);
    reach->get_there |= set_of(l->code);
}

static void turn_to_next_launch(kernel_reach *reach, table_use *use)
{
    if (use->stored) {
        reach->fall_short |= use->stopped_short;
        *use = (table_use){.filled = use->stored};
    }
    use->loaded = 0;
}

static void note_lent_array(kernel_reach *reach, const launch *l, end_progress progress)
{
    if (progress == END_IS_MISSED) reach->fall_short |= set_of(l->code);
    if (progress == END_IS_REACHED) reach->get_there |= set_of(l->code);
}

void search_end_launch(fault_search *search, const launch *l, const end_search *ends, bool is_sound)
{
    if (!search->is_on) return;
    search_report *report = &search->report;
    if (!is_sound) search->doubtful |= set_of(l->code);
    size_t lent = 0;
    LIST_EACH (r, &search->machine->memory.regions) {
        table_use *use = (*r)->bytes ? (*r)->notes[search->note] : NULL;
        if (use && is_sound) note_table(&report->tables, l, use);
        if (use) turn_to_next_launch(&report->tables, use);
        if (region_is_programs(*r) || lent == MOST_LENT_ARRAYS) continue;
        const uint64_t edge = (*r)->size / END_PART;
        report->has_stray_values |= lazy_stored_values(search->lazy, *r, edge, (*r)->size - edge);
        note_lent_array(&report->loads[lent], l, ends_progress(ends, *r, ACCESS_LOAD));
        note_lent_array(&report->stores[lent++], l, ends_progress(ends, *r, ACCESS_STORE));
    }
}

/// The launches of a kernel may each take a part of a lent array, so one that gets there is enough.
static void settle(kernel_reach *reach, kernel_set doubtful)
{
    reach->fall_short &= ~(reach->get_there | doubtful);
}

search_report search_result(const fault_search *search, bool is_cut_short)
{
    search_report report = search->report;
    const kernel_set doubtful = is_cut_short ? ~(kernel_set)0 : search->doubtful;
    for (size_t i = 0; i < MOST_LENT_ARRAYS; i++) {
        settle(&report.loads[i], doubtful);
        settle(&report.stores[i], doubtful);
    }
    LIST_EACH (r, &search->machine->memory.regions) {
        const table_use *use = (*r)->bytes ? (*r)->notes[search->note] : NULL;
        if (use) report.tables.fall_short |= use->stopped_short;
    }
    report.tables.get_there &= ~report.tables.fall_short;
    report.passes_reach = is_cut_short ? 0 : passes_reach(&search->passes);
    return report;
}

void search_attach(fault_search *search, const lazy_memory *lazy, machine *m)
{
    search->lazy = lazy;
    search->machine = m;
    search->note = machine_attach(m, (observer){.self = search,
                                                .launch_starting = launch_starting,
                                                .block_starting = block_starting,
                                                .executing = executing,
                                                .accessing = accessing,
                                                .region_ending = region_ending,
                                                .ignores_shared = true});
}

void search_free(fault_search *search)
{
    passes_free(&search->passes);
}

void search_begin(fault_search *search, const sample_plan *plan)
{
    search_free(search);
    *search = (fault_search){search->lazy, search->machine, search->note, .is_on = plan->elements,
                             .watches_counts = plan->watches_counts};
}
