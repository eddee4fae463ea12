#include <math.h>
#include <string.h>

#include "bench/figures.h"
#include "support/text.h"

// In pixels.
enum {
    WIDTH = 760,
    MARGIN = 16,
    HEADING = 76,
    LINE = 22,
    BAR = 16,
    AXIS_X = 200,
    AXIS_WIDTH = 440
};

// Okabe and Ito's colours, which colour-blind readers can tell apart.
static const char *const role_colours[] = {
    [ROLE_NAIVE] = "#d55e00",   [ROLE_BETTER] = "#e69f00", [ROLE_FAST] = "#0072b2",
    [ROLE_LIBRARY] = "#009e73", [ROLE_ASIDE] = "#999999",  [ROLE_FLOOR] = "#999999",
};

static bool is_charted(const figures *measured, const timing *row)
{
    // Only a copy, which does no arithmetic, can seem to pass that ceiling.
    if (measured->counts_operations && row->rate > measured->peak) return false;
    return text_starts_with(row->input, "random") && (*label_of(row) || exact_log2(row->n) >= 0);
}

/** The rate, or for a lab with no size the time. */
static double value_of(const timing *row)
{
    return row->rate > 0 ? row->rate : row->seconds * 1e6;
}

static bool has_rates(const figures *measured)
{
    return measured->timings.count && measured->timings.items->rate > 0;
}

/** The value at the right end: the memory's ceiling, unless that would shrink the bars to nothing.
 */
static double axis_end(const figures *measured)
{
    double longest = 0;
    LIST_EACH (row, &measured->timings)
        if (is_charted(measured, row)) longest = fmax(longest, value_of(row));
    const double ceiling = measured->peak;
    return has_rates(measured) && ceiling < 3 * longest ? fmax(ceiling, longest) : longest;
}

static void write_text(FILE *out, double x, int y, const char *attributes)
{
    fprintf(out, "<text x='%.1f' y='%d' %s>", x, y, attributes);
}

static void write_bar(FILE *out, const figures *measured, const timing *row, int y)
{
    const double value = value_of(row);
    const double width = fmax(1, AXIS_WIDTH * value / axis_end(measured));
    write_text(out, AXIS_X - 8, y, "text-anchor='end'");
    fprintf(out, "%s</text>\n", row->name);
    fprintf(out, "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>\n", AXIS_X, y - BAR + 4,
            width, BAR, role_colours[row->role]);
    write_text(out, WIDTH - MARGIN, y, "text-anchor='end'");
    fprintf(out, value < 100 ? "%.3g %s</text>\n" : "%.0f %s</text>\n", value,
            has_rates(measured) ? rate_unit(measured) : "µs");
}

static void write_case_heading(FILE *out, const timing *row, int y)
{
    write_text(out, MARGIN, y, "font-weight='bold'");
    if (exact_log2(row->n) >= 0)
        fprintf(out, "n = 2^%d%s</text>\n", exact_log2(row->n), label_of(row));
    else
        fprintf(out, "n = %zu%s</text>\n", row->n, label_of(row));
}

/** Draws the bars under a heading for each case, or only measures them if @p out is NULL. */
static int write_bars(FILE *out, const figures *measured)
{
    int y = HEADING;
    const timing *headed = NULL;
    LIST_EACH (row, &measured->timings) {
        if (!is_charted(measured, row)) continue;
        const bool is_new =
            !headed || row->n != headed->n || !text_equal(row->input, headed->input);
        if (is_new && has_rates(measured)) {
            headed = row;
            y += LINE / 2;
            if (out) write_case_heading(out, row, y);
            y += LINE;
        }
        if (out) write_bar(out, measured, row, y);
        y += LINE;
    }
    return y;
}

static void write_ceiling(FILE *out, const figures *measured, int bottom)
{
    const double ceiling = measured->peak;
    const bool on_scale = ceiling <= axis_end(measured);
    const double x = AXIS_X + AXIS_WIDTH * fmin(1, ceiling / axis_end(measured));
    write_text(out, x, HEADING - 4, "text-anchor='end' fill='#555'");
    fprintf(out, "%s ceiling: %.0f %s%s</text>\n",
            measured->counts_operations ? "arithmetic" : "memory", ceiling, rate_unit(measured),
            on_scale ? "" : ", off the scale");
    if (on_scale)
        fprintf(out, "<path d='M%.1f %dV%d' stroke='#555' stroke-dasharray='4 3'/>\n", x, HEADING,
                bottom - LINE / 2);
}

void write_chart(FILE *out, const figures *measured)
{
    const int height = write_bars(NULL, measured);
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, height, WIDTH, height);
    write_text(out, MARGIN, 26, "font-size='17' font-weight='bold'");
    fprintf(out, "Lab %d: %s</text>\n", measured->lab, measured->title);
    write_text(out, MARGIN, 46, "fill='#555'");
    fprintf(out, "%s. ", measured->machine);
    const timing *first = measured->timings.items;
    if (!has_rates(measured))
        fputs("Time for one call; shorter is faster.", out);
    else if (measured->counts_operations)
        fputs("n is the number of outputs; longer is faster.", out);
    else
        fprintf(out, "Bytes counted per element: %.0f. Longer is faster.",
                first->rate * 1e9 * first->seconds / (double)first->n);
    fputs("</text>\n", out);
    write_bars(out, measured);
    if (has_rates(measured)) write_ceiling(out, measured, height);
    fputs("</svg>\n", out);
}
