#include "bench/bench.h"

#include <string.h>
#include <unistd.h>

#include "bench/data_set.h"
#include "harness/arrays.h"
#include "harness/meter.h"
#include "support/text.h"

enum {
    // Calls take turns between these, so that nothing that one leaves behind is right for the next.
    DATA_SETS = 2,
    SPARE_BYTES = 1 << 30,
    STORAGE_MARGIN = 64 << 20,
};

static const bench_case usual_cases[MAX_CASES] = {{.n = 1 << 20}, {.n = 1 << 24}, {.n = 1 << 28}};
static const size_t huge_n = ((size_t)1 << 31) + 5;

void *bench_storage;
size_t bench_storage_bytes;

// The data of one case. Contestants in a row share it if they take the same arguments.
typedef struct {
    int lab;
    bench_case chosen;
    unsigned count; // Of data sets to make.
    const exercise *made_for;
    data_set sets[DATA_SETS];
} arena;

static const exercise *exercise_of(int lab, const contestant *entry)
{
    const char *name = entry->peer.like ? entry->peer.like : entry->name;
    if (entry->peer.lab) lab = entry->peer.lab;
    const exercise *which = exercise_find(lab, name);
    if (which) return which;
    fprintf(stderr, "peer.cu names `%s`, which is no exercise of lab %d.\n", name, lab);
    exit(EXIT_FAILURE);
}

static void *function_of(const contestant *entry)
{
    return entry->peer.function ? entry->peer.function : function_named(entry->name);
}

static void arena_clear(arena *data)
{
    for (unsigned i = 0; data->made_for && i < data->count; i++) data_set_free(&data->sets[i]);
    data->made_for = NULL;
}

static bool has_room(size_t bytes)
{
    size_t free_bytes, total_bytes;
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    const size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return bytes + SPARE_BYTES <= MIN(free_bytes, host_bytes);
}

// False if the machine has no room.
static bool arena_fill(arena *data, const exercise *which)
{
    const exercise *last = data->made_for;
    const size_t n = which->allowed_size(data->chosen.n);
    if (last && last->arguments == which->arguments && last->answer == which->answer &&
        last->allowed_size(data->chosen.n) == n)
        return true;
    arena_clear(data);
    if (!has_room(data->count * data_set_bytes(which, data->chosen))) {
        printf("lab %d: skipped %s at n = %zu, for lack of memory\n", data->lab, which->name, n);
        return false;
    }
    for (unsigned i = 0; i < data->count; i++)
        data->sets[i] = data_set_make(which, data->chosen, i + 1);
    data->made_for = which;
    return true;
}

static void require_right(const arena *data, const contestant *entry, const data_set *used)
{
    if (exercise_of(data->lab, entry)->must_race || entry->role == ROLE_FLOOR ||
        entry->peer.is_unchecked || data_set_is_right(used))
        return;
    fprintf(stderr, "%s is WRONG\n", call_text(&used->call, entry->name));
    exit(EXIT_FAILURE);
}

static double median_seconds(const arena *data, const contestant *entry)
{
    void *function = function_of(entry);
    bench_storage_bytes =
        entry->peer.function ? bytes_to_load(&data->sets->call) + STORAGE_MARGIN : 0;
    CUDA_CHECK(cudaMalloc(&bench_storage, bench_storage_bytes));
    meter timed = {0};
    for (bool again = true; again;) {
        const data_set *used = &data->sets[timed.runs % DATA_SETS];
        data_set_reset(used);
        meter_start(&timed);
        arrays_pass_to(function, &used->call);
        again = meter_stop(&timed);
        require_right(data, entry, used);
    }
    CUDA_CHECK(cudaFree(bench_storage));
    return timed.measured.seconds;
}

// Operations where they outgrow the data, and otherwise bytes. A lab with no array has no rate.
static double work_of(const lab_call *call)
{
    if (call->multiply_adds) return 2.0 * (double)call->multiply_adds;
    if (!bytes_to_load(call)) return 0;
    return (double)(bytes_to_load(call) + bytes_to_store(call));
}

static void time_case(const benchmark *contest, bench_case chosen, figures *measured)
{
    const size_t first = measured->timings.count;
    arena data = {.lab = contest->lab, .chosen = chosen, .count = DATA_SETS};
    const char *input = input_name(chosen.values, chosen.label);
    double library_seconds = 0;
    for (const contestant *entry = contest->contestants;
         entry < contest->contestants + MAX_CONTESTANTS && entry->name; entry++) {
        if (entry->most_timed && (chosen.n > entry->most_timed || chosen.values != RANDOM))
            continue;
        if (!arena_fill(&data, exercise_of(contest->lab, entry))) continue;
        const double seconds = median_seconds(&data, entry);
        if (entry->role == ROLE_LIBRARY) library_seconds = seconds;
        measured->counts_operations = data.sets->call.multiply_adds;
        LIST_PUSH(&measured->timings, (timing){entry->name, entry->role, input, chosen.n, seconds,
                                               work_of(&data.sets->call) / seconds / 1e9, 0});
    }
    arena_clear(&data);
    for (size_t i = first; i < measured->timings.count; i++)
        measured->timings.items[i].ratio = library_seconds / measured->timings.items[i].seconds;
}

static int attribute(enum cudaDeviceAttr which)
{
    int value;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

/** Two transfers each tick of the memory's clock, across the whole bus. */
static double peak_bytes_per_second(void)
{
    return 2e3 * attribute(cudaDevAttrMemoryClockRate) *
           attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
}

/** A multiply and an add each tick, in each of a multiprocessor's FP32 lanes. */
static double peak_operations_per_second(const benchmark *contest,
                                         const struct cudaDeviceProp *device)
{
    const int lanes = 10 * device->major + device->minor <= 80 ? 64 : 128;
    const int each_tick = contest->peak_operations ? contest->peak_operations : 2 * lanes;
    return 1e3 * attribute(cudaDevAttrClockRate) * device->multiProcessorCount * each_tick;
}

static void save(const char *folder, const char *extension, const figures *measured,
                 void (*write_to)(FILE *, const figures *))
{
    AUTO_FREE char *path = text_format("%s/lab%d.%s", folder, measured->lab, extension);
    text_stream text;
    write_to(text_open(&text), measured);
    AUTO_FREE char *whole = text_close(&text);
    if (!file_write(path, whole, strlen(whole))) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static void time_lab(const benchmark *contest, const char *folder)
{
    struct cudaDeviceProp device;
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    AUTO_FREE char *machine = text_format("%s, CUDA %d.%d", device.name, CUDART_VERSION / 1000,
                                          CUDART_VERSION % 1000 / 10);
    figures measured = {.lab = contest->lab,
                        .title = exercise_of(contest->lab, contest->contestants)->lab_title,
                        .machine = machine};
    const bench_case *cases = contest->cases[0].n ? contest->cases : usual_cases;
    for (int i = 0; i < MAX_CASES && cases[i].n; i++) time_case(contest, cases[i], &measured);
    measured.peak = (measured.counts_operations ? peak_operations_per_second(contest, &device)
                                                : peak_bytes_per_second()) /
                    1e9;

    write_table(stdout, &measured);
    save(folder, "csv", &measured, write_csv);
    save(folder, "svg", &measured, write_chart);
    LIST_FREE(&measured.timings);
}

static void check_huge(const benchmark *contest)
{
    arena data = {.lab = contest->lab, .chosen = {.n = huge_n}, .count = 1};
    for (const contestant *entry = contest->contestants;
         entry < contest->contestants + MAX_CONTESTANTS && entry->name; entry++) {
        const exercise *which = exercise_of(contest->lab, entry);
        if (entry->peer.function || which->must_race || which->allowed_size(huge_n) != huge_n)
            continue;
        if ((entry->most_checked && entry->most_checked < huge_n) || !arena_fill(&data, which))
            continue;
        data_set_reset(data.sets);
        arrays_pass_to(function_of(entry), &data.sets->call);
        wait_for_device();
        require_right(&data, entry, data.sets);
        printf("lab %d: %s is right at n = 2^31 + 5\n", contest->lab, entry->name);
    }
    arena_clear(&data);
}

int bench_main(const benchmark *contest, int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s FOLDER | --huge\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (strcmp(argv[1], "--huge") == 0)
        check_huge(contest);
    else
        time_lab(contest, argv[1]);
    return EXIT_SUCCESS;
}
