// The tables that come from each solution's results.csv, which `make bench` measured on a card.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "grader/commands/commands.h"
#include "grader/course/kit/tables.h"
#include "grader/sandbox/scratch.h"
#include "spec/exercise.h"

static const size_t usual_sizes[] = {1 << 20, 1 << 24, 1 << 28};

const figures_list *all_results(void)
{
    static figures_list results;
    if (results.count) return &results;
    LIST_EACH (which, all_labs()) {
        AUTO_FREE char *path = text_format("solutions/%s/results.csv", which->name);
        char *text = folder_get(".", path);
        figures measured = {.lab = which->number};
        LIST_EACH (each, all_exercises())
            if (each->lab == which->number) measured.title = each->lab_title;
        const int bad_line = text ? read_csv(text, &measured) : 0;
        if (bad_line)
            give_up("%s:%d: error: this is not what `make bench` writes. Copy the file again.",
                    path, bad_line);
        if (text) LIST_PUSH(&results, measured);
    }
    return &results;
}

static const timing *timing_of(const figures *measured, bench_role role, size_t n,
                               const char *input)
{
    LIST_EACH (row, &measured->timings)
        if (row->role == role && row->n == n && text_equal(row->input, input)) return row;
    return NULL;
}

static const timing *beside(const figures *measured, bench_role role, const timing *row)
{
    return timing_of(measured, role, row->n, row->input);
}

// NULL unless both the fast solution and the library ran on random values of that size.
static const timing *fast_at(const figures *measured, size_t n)
{
    const timing *fast = timing_of(measured, ROLE_FAST, n, pattern_name(RANDOM));
    return fast && beside(measured, ROLE_LIBRARY, fast) ? fast : NULL;
}

static bool has_usual_sizes(const figures *measured)
{
    for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
        if (!fast_at(measured, usual_sizes[i])) return false;
    return true;
}

static void write_time(FILE *out, const timing *row)
{
    const double microseconds = row->seconds * 1e6;
    fprintf(out, "%.*f µs", microseconds < 100, microseconds);
}

static void write_case(FILE *out, const timing *row)
{
    if (exact_log2(row->n) > 0)
        fprintf(out, "| `%s` | 2^%d | %s | ", row->name, exact_log2(row->n), row->input);
    else
        fprintf(out, "| `%s` | %zu | %s | ", row->name, row->n, row->input);
    write_time(out, row);
}

// The first kind of input speaks for a lab, at the largest size that is a power of two.
static void write_headline(FILE *out, const figures *measured)
{
    const timing *chosen = NULL;
    LIST_EACH (row, &measured->timings)
        if (row->role == ROLE_FAST && (!chosen || (text_equal(row->input, chosen->input) &&
                                                   row->n > chosen->n && exact_log2(row->n) > 0)))
            chosen = row;
    if (!chosen) return;
    const timing *library = beside(measured, ROLE_LIBRARY, chosen);
    if (library)
        fprintf(out, " %.2f against `%s`%s", chosen->ratio, library->name, label_of(chosen));
    else if (measured->counts_operations)
        fprintf(out, " %.0f TFLOP/s", chosen->rate / 1000);
}

// People write this table's rows. Only the last cell of a row that starts with a lab's number is
// ours.
void write_lab_table(FILE *out, char *old)
{
    for (char *line = strtok(old, "\n"); line; line = strtok(NULL, "\n")) {
        char *end = strrchr(line, '|'),
             *cell = end ? memrchr(line, '|', (size_t)(end - line)) : NULL;
        if (!cell || !isdigit((unsigned char)line[2])) {
            fprintf(out, "%s\n", line);
            continue;
        }
        fwrite(line, 1, (size_t)(cell + 1 - line), out);
        LIST_EACH (measured, all_results())
            if (measured->lab == strtol(line + 2, NULL, 10)) write_headline(out, measured);
        fputs(" |\n", out);
    }
}

static void write_ratios(FILE *out, const figures *measured)
{
    const timing *fast = fast_at(measured, usual_sizes[0]);
    fprintf(out, "| `%s` | `%s` |", fast->name, beside(measured, ROLE_LIBRARY, fast)->name);
    const size_t count = COUNT_OF(usual_sizes);
    double product = 1;
    for (size_t i = 0; i < count; i++) {
        fast = fast_at(measured, usual_sizes[i]);
        product *= fast->ratio;
        fprintf(out, " %.2f (", fast->ratio);
        write_time(out, fast);
        fputs(") |", out);
    }
    fprintf(out, " %.2f | %.0f%% |\n", pow(product, 1.0 / (double)count),
            100 * fast->rate / measured->peak);
}

void write_ratio_table(FILE *out, UNUSED char *old)
{
    fputs("| Solution | Library |", out);
    for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
        fprintf(out, " n = 2^%d |", exact_log2(usual_sizes[i]));
    fputs(" Geometric mean | Share of the peak |\n|---|---|---|---|---|---|---|\n", out);
    AUTO(words_free) words machines = {0};
    LIST_EACH (measured, all_results()) {
        if (has_usual_sizes(measured)) write_ratios(out, measured);
        words_add_once(&machines, measured->machine);
    }
    AUTO_FREE char *list = words_join(&machines, "; ");
    fprintf(out, "\nMeasured on: %s.\n", list);
}

static bool is_in_ratio_table(const figures *measured, const timing *row)
{
    for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
        if (row == fast_at(measured, usual_sizes[i])) return has_usual_sizes(measured);
    return false;
}

void write_other_cases(FILE *out, UNUSED char *old)
{
    fputs("| Solution | n | Values | Our time | Our rate | Library | Ratio "
          "|\n|---|---|---|---|---|---|---|\n",
          out);
    LIST_EACH (measured, all_results())
        LIST_EACH (row, &measured->timings) {
            const timing *library = beside(measured, ROLE_LIBRARY, row);
            if (row->role != ROLE_FAST || row->rate == 0 || is_in_ratio_table(measured, row))
                continue;
            write_case(out, row);
            fprintf(out, " | %.0f %s |", row->rate, rate_unit(measured));
            if (library)
                fprintf(out, " `%s` | %.2f |\n", library->name, row->ratio);
            else
                fputs(" | |\n", out);
        }
}

void write_asides(FILE *out, UNUSED char *old)
{
    fputs(
        "| Function | n | Values | Its time | The fast solution's time |\n|---|---|---|---|---|\n",
        out);
    LIST_EACH (measured, all_results())
        LIST_EACH (row, &measured->timings) {
            if (row->role != ROLE_ASIDE && row->role != ROLE_FLOOR) continue;
            write_case(out, row);
            fputs(" | ", out);
            if (beside(measured, ROLE_FAST, row)) write_time(out, beside(measured, ROLE_FAST, row));
            fputs(" |\n", out);
        }
}

void write_chart_list(FILE *out, UNUSED char *old)
{
    LIST_EACH (which, all_labs())
        LIST_EACH (measured, all_results())
            if (measured->lab == which->number)
                fprintf(out, "![Lab %d](../labs/%s/" LADDER_CHART ")\n", which->number,
                        which->name);
}
