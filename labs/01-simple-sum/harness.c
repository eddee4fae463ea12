/**
 * @file 01-simple-sum/harness.c
 * @brief Asks the device for one sum, and checks it on the host.
 *
 * spec.c lists the arguments and works out the answer. common/harness/row.c copies them to the
 * device, calls your function, copies the outputs back and compares them.
 */
#include "harness/harness.h"
#include "harness/backend.h"

static void show_sum(table_row *row, lab_call *call)
{
    const double a = scalar_named(call, "a"), b = scalar_named(call, "b");
    const int got = *(const int *)call->result.after;
    if (got != a + b) {
        row_say(row, "%g + %g is %g, not %d", a, b, a + b, got);
    } else if (backend_is_simulator() && row->cost.counts.launches == 0) {
        row->status = ROW_WRONG;
        row_say(row, "%g + %g = %d, but no kernel ran", a, b, got);
    } else {
        row_say(row, "%g + %g = %d", a, b, got);
    }
}

static void print_counts(const warpsim_counts *counts)
{
    printf("launches: %" PRIu64 ", threads: %" PRIu64, counts->launches, counts->threads);
}

int main(int argc, char **argv)
{
    static const harness lab = {
        .values = POSITIVE, // So the sum is never the 0 that the skeleton returns.
        .print_counts = print_counts,
        .reword = show_sum,
        .gpu_note = "Nearly all of that time is the round trip: allocate, launch, copy, free.",
    };
    return harness_main(&lab, argc, argv);
}
