// Lab 13: a sparse matrix times a vector, and a search of a graph. Both are in CSR form.
#include "spec/spec.h"
#include "lab.h"
#include "spec/random.h"

LAB(13, "sparse matrices and graphs")

// ---- The lengths of the rows ----

enum {
    MAX_TIERS = 6,
    // A larger call always has skewed rows, so that its size alone decides what it costs.
    LARGEST_ODD_SHAPE = 5000,
};

/** In each group of `group` rows, one that the seed picks gets `length` entries more. */
typedef struct {
    size_t group, length;
} tier;

typedef enum { NOWHERE, FIRST_ROW, MIDDLE_ROW, LAST_ROW } row_place;

/** From this, the start of any row follows in a few steps, with no sum over the rows before it. */
typedef struct {
    const char *name;
    tier tiers[MAX_TIERS];
    row_place hub;     /**< One row is far longer than the others... */
    unsigned hub_part; /**< ...with an entry for each this many rows. */
    bool has_gap; /**< An eighth of the rows, all in one stretch, get nothing from the tiers. */
} row_shape;

// As in a graph of links: many rows are empty or short, and the longer a row, the rarer it is.
// clang-format off
#define SKEWED_TIERS {{2, 3}, {3, 2}, {16, 21}, {128, 150}, {1024, 1100}, {8192, 9000}}
// clang-format on

static size_t entries_of_tier(uint64_t seed, tier each, size_t row)
{
    if (each.length == 0) return 0;
    const size_t group = row / each.group,
                 picked = random_at(seed + each.group, group) % each.group;
    return each.length * (group + (picked < row % each.group));
}

static size_t hub_row(const lab_call *call, const row_shape *lengths)
{
    return lengths->hub == FIRST_ROW ? 0 : lengths->hub == LAST_ROW ? call->n - 1 : call->n * 5 / 8;
}

static size_t hub_length(const lab_call *call, const row_shape *lengths)
{
    return lengths->hub ? (call->n + lengths->hub_part - 1) / lengths->hub_part : 0;
}

static size_t entries_before(const lab_call *call, const row_shape *lengths, size_t row)
{
    size_t entries = row > hub_row(call, lengths) ? hub_length(call, lengths) : 0;
    // A sample of a large call looks for a store to the last output, so that row is never empty.
    entries += lengths->hub && call->n > LARGEST_ODD_SHAPE && row == call->n;
    const size_t gap_start = call->n / 4;
    if (lengths->has_gap && row > gap_start) row -= MIN(row - gap_start, call->n / 8);
    // A tier counts only once the matrix is large enough to hold its rows.
    for (const tier *each = lengths->tiers; each < lengths->tiers + MAX_TIERS; each++)
        if (each->group == 1 || each->length <= call->n)
            entries += entries_of_tier(call->seed, *each, row);
    return entries;
}

static pattern shape_pattern(const lab_call *call)
{
    const bool is_odd = call->purpose == FOR_GRADER && call->n <= LARGEST_ODD_SHAPE;
    return is_odd && call->values < GRADED_PATTERNS ? call->values : RANDOM;
}

static input_rule structure(double (*element)(const lab_call *, const argument *, size_t))
{
    return (input_rule){element, .is_structure = true};
}

// ---- The product ----

static const row_shape *matrix_shape(const lab_call *call)
{
    static const row_shape graded[GRADED_PATTERNS] = {
        [RANDOM] = {"skewed rows", SKEWED_TIERS, MIDDLE_ROW, 2, .has_gap = true},
        [NEGATIVE] = {"mostly empty rows", {{16, 32}}},
        [EXTREME] = {"one full row, the last", .hub = LAST_ROW, .hub_part = 1},
        [DUPLICATE] = {"a matrix with no nonzeros"},
        [SORTED] = {"even rows", {{1, 4}}},
        [REVERSED] = {"a full first row", {{1, 1}}, FIRST_ROW, 1},
    };
    // The long row is the first, because a sample always runs the first blocks.
    static const row_shape timed = {"skewed rows", SKEWED_TIERS, FIRST_ROW, .hub_part = 8};
    static const row_shape even = {"even rows", .tiers = {{1, 16}}};
    if (call->purpose == FOR_GRADER) return &graded[shape_pattern(call)];
    return call->variant ? &even : &timed;
}

static double matrix_start(const lab_call *call, const argument *starts, size_t row)
{
    (void)starts;
    return (double)entries_before(call, matrix_shape(call), row);
}

// The columns lie near the diagonal, as in a mesh. The grader's checks also put some anywhere.
static double matrix_column(const lab_call *call, const argument *columns, size_t index)
{
    enum { BAND = 256, ONE_FAR_IN = 4 };
    const uint64_t bits = random_at(columns->seed, index);
    const bool is_far = call->purpose == FOR_GRADER && (bits >> 60) % ONE_FAR_IN == 0;
    return (double)((index * call->n / columns->count + (is_far ? bits : bits % BAND)) % call->n);
}

static size_t longest_row(const lab_call *call, const row_shape *lengths)
{
    size_t length = hub_length(call, lengths) + 1;
    for (size_t i = 0; i < MAX_TIERS; i++) length += lengths->tiers[i].length;
    return length;
}

static void spmv_arguments(lab_call *call)
{
    // An answer may also add up a whole tile of products, and take a row's sum as a difference.
    enum { LARGEST_TILE = 1 << 16 };
    const row_shape *lengths = matrix_shape(call);
    const size_t nonzeros = entries_before(call, lengths, call->n);
    const input_rule factors =
        summable(MIN(nonzeros, MAX(longest_row(call, lengths), LARGEST_TILE)), 2);
    // An answer need not read the starts of empty rows, or the x of an empty column.
    add_input(call, "starts", INTS, call->n + 1, structure(matrix_start))->needed = call->n / 2;
    add_input(call, "columns", INTS, nonzeros, structure(matrix_column));
    add_input(call, "values", FLOATS, nonzeros, factors);
    add_input(call, "x", FLOATS, call->n, factors)->needed = call->n / 2;
    add_output(call, "y", FLOATS, call->n)->needed = call->n / 2;
    add_size(call, "rows", call->n);
    add_size(call, "nonzeros", nonzeros);
    call->shape_name = lengths->name;
    // A benchmark's rate counts every array in full.
    for (unsigned i = 0; i < call->count && call->purpose != FOR_GRADER; i++)
        call->arguments[i].needed = call->arguments[i].count;
}

static void spmv_answer(lab_call *call)
{
    const int *starts = input_named(call, "starts"), *columns = input_named(call, "columns");
    const float *values = input_named(call, "values"), *x = input_named(call, "x");
    float *y = expected_named(call, "y");
    IN_PARALLEL
    for (size_t row = 0; row < call->n; row++)
        for (int i = starts[row]; i < starts[row + 1]; i++) y[row] += values[i] * x[columns[i]];
}

// A row has 8 nonzeros on average, and a search for each of them is an honest way to find its row.
#define SPMV                                                                                     \
    spmv_arguments, spmv_answer, .cost = 4000, .counted_size = 1 << 14, .largest_size = 1 << 15, \
                                 .full_size = 1 << 22, .timed_size = 1 << 21

EXERCISE(spmv_rows, SPMV, .budgets = {COUNTS_ON_SHOW})

EXERCISE(spmv_fast, SPMV, .time_budget = 3, .budgets = {COUNTS_ON_SHOW})

// ---- The search ----

enum {
    // Each level takes a launch or more, so only a small graph is one long path.
    LONGEST_PATH = 300,
    LAYERS = 12,
    LAYER_DEGREE = 6,
    // In a skewed graph, no edge leads to one vertex in this many.
    ONE_HIDDEN_IN = 7,
    FULL_GRAPH = 1 << 20,
};

// A sample of a search soon runs out of vertices, so it cannot show that a grid stops growing. The
// largest size runs whole instead, on a tree. Its root is vertex 0, and the next BRANCHES vertices
// have the others as leaves, all in one frontier. Each TWIG_STEP-th leaf from the end leads on to a
// twig. The twigs come before the leaves, so that the very last vertex matters.
enum { BRANCHES = 1024, TWIG_STEP = 256 };

static bool is_wide_tree(const lab_call *call)
{
    return call->purpose == FOR_GRADER && call->values == EXTREME && call->n >= FULL_GRAPH;
}

static size_t twig_count(const lab_call *call)
{
    return (call->n - BRANCHES) / (TWIG_STEP + 1);
}

static size_t leaf_count(const lab_call *call)
{
    return call->n - 1 - BRANCHES - twig_count(call);
}

static size_t tree_start(const lab_call *call, size_t vertex)
{
    if (vertex == 0) return 0;
    if (vertex <= BRANCHES) return BRANCHES + (vertex - 1) * leaf_count(call) / BRANCHES;
    return call->n - 1 - MIN((call->n - vertex + TWIG_STEP - 1) / TWIG_STEP, twig_count(call));
}

static size_t tree_edge_end(const lab_call *call, size_t edge)
{
    if (edge < BRANCHES) return 1 + edge;
    const size_t leaves = leaf_count(call);
    return 1 + (edge < BRANCHES + leaves ? edge + twig_count(call) : edge - leaves);
}

static const row_shape *graph_shape(const lab_call *call)
{
    static const row_shape shapes[GRADED_PATTERNS] = {
        [RANDOM] = {"a graph with skewed degrees", SKEWED_TIERS, MIDDLE_ROW, 8},
        [NEGATIVE] = {"a ring", {{1, 1}}},
        [EXTREME] = {"a star", .hub = LAST_ROW, .hub_part = 1},
        [DUPLICATE] = {"layers with many edges to each vertex", {{1, LAYER_DEGREE}}},
        [SORTED] = {"a graph with no edges"},
        [REVERSED] = {"a graph with two edges from each vertex", {{1, 2}}},
    };
    const pattern chosen = shape_pattern(call);
    return &shapes[chosen == NEGATIVE && call->n > LONGEST_PATH ? REVERSED : chosen];
}

static double graph_start(const lab_call *call, const argument *starts, size_t vertex)
{
    (void)starts;
    if (is_wide_tree(call)) return (double)tree_start(call, vertex);
    return (double)entries_before(call, graph_shape(call), vertex);
}

static double edge_end(const lab_call *call, const argument *columns, size_t edge)
{
    if (is_wide_tree(call)) return (double)tree_edge_end(call, edge);
    const size_t n = call->n, anywhere = random_at(columns->seed, edge) % n;
    const size_t width = n / LAYERS + 1, layer = edge / LAYER_DEGREE / width;
    // All of a layer's first edges meet. A queue that takes that vertex each time must overflow.
    const size_t in_layer = edge % LAYER_DEGREE == 0 ? 0 : anywhere % width;
    switch (shape_pattern(call)) {
    case NEGATIVE: return (double)(n > LONGEST_PATH ? edge % n : (edge + n - 1) % n);
    case EXTREME: return (double)edge;
    case DUPLICATE: return (double)(((layer + 1) * width + in_layer) % n);
    case REVERSED: return (double)anywhere;
    default: return (double)(anywhere - (anywhere % ONE_HIDDEN_IN == 1));
    }
}

// From a random vertex on, the first that has the mean number of edges or more.
static size_t choose_source(const lab_call *call, const row_shape *lengths, size_t edges)
{
    if (call->n == 0 || is_wide_tree(call)) return 0;
    size_t source = call_random(call, 0, call->n);
    while (entries_before(call, lengths, source + 1) - entries_before(call, lengths, source) <
           (edges + call->n - 1) / call->n)
        source = (source + 1) % call->n;
    return source;
}

static void bfs_arguments(lab_call *call)
{
    const row_shape *lengths = graph_shape(call);
    const size_t edges = (size_t)graph_start(call, NULL, call->n);
    // Only the answer knows how much of the graph the source leads to.
    add_input(call, "starts", INTS, call->n + 1, structure(graph_start))->needed = 0;
    add_input(call, "columns", INTS, edges, structure(edge_end))->needed = 0;
    add_size(call, "vertices", call->n);
    add_size(call, "edges", edges);
    add_scalar(call, "source", INTS, (double)choose_source(call, lengths, edges));
    add_output(call, "levels", INTS, call->n)->needed = 0;
    call->shape_name = is_wide_tree(call) ? "a wide tree" : lengths->name;
}

static void bfs_answer(lab_call *call)
{
    if (call->n == 0) return;
    const int *starts = input_named(call, "starts"), *columns = input_named(call, "columns");
    int *levels = expected_named(call, "levels");
    AUTO_FREE int *queue = NEW_ARRAY(int, call->n);
    for (size_t i = 0; i < call->n; i++) levels[i] = -1;
    queue[0] = (int)scalar_named(call, "source");
    levels[queue[0]] = 0;
    size_t reached = 1, edges = 0;
    for (const int *from = queue; from < queue + reached; from++)
        for (int i = starts[*from]; i < starts[*from + 1]; i++, edges++) {
            if (levels[columns[i]] >= 0) continue;
            levels[columns[i]] = levels[*from] + 1;
            queue[reached++] = columns[i];
        }
    argument_named(call, "starts")->needed = argument_named(call, "levels")->needed = reached;
    argument_named(call, "columns")->needed = edges;
}

// A ring has a level for each vertex, and an answer may run a full grid for each level.
EXERCISE(bfs_levels, bfs_arguments, bfs_answer, .cost = 1000000, .counted_size = 1 << 12,
         .largest_size = 1 << 13, .full_size = FULL_GRAPH, .whole_run_values = EXTREME,
         .budgets = {COUNTS_ON_SHOW})
