#include "grader/judge/measures.h"

#include "grader/judge/work.h"
#include "support/text.h"

enum { SECTOR_BYTES = 32, WARP = 32, KILOBYTE = 1024 };

// A binary search for each element has every block load the input many times over. Rereading it
// more often than this is no sign of a bad division of labour, so it is scaled away.
enum { REREADS = 6 };

static double ratio(uint64_t count, uint64_t unit)
{
    return (double)count / (double)MAX(unit, 1);
}

// The worst kernel's value, so that a harmless launch cannot water down a bad one.
static double worst_kernel(const warpsim *sim, const lab_call *call,
                           double (*of)(const warpsim_counts *counts, size_t n))
{
    double worst = 0;
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++) {
        const warpsim_kernel *kernel = warpsim_kernel_at(sim, i);
        const double value = kernel->from_library ? 0 : of(&kernel->counts, call->n);
        worst = MAX(worst, value);
    }
    return worst;
}

static double off_tensor_cores_of(const warpsim *sim, const lab_call *call)
{
    const uint64_t on_them = MIN(own_counts(sim).tensor_multiply_adds, call->multiply_adds);
    return ratio(call->multiply_adds - on_them, call->multiply_adds);
}

static double plain_loads_of(const warpsim *sim, const lab_call *call)
{
    (void)call;
    const warpsim_counts own = own_counts(sim);
    return ratio(own.global_load_bytes - own.async_load_bytes, own.global_load_bytes);
}

static double traffic_of(const warpsim *sim, const lab_call *call)
{
    const warpsim_counts own = own_counts(sim);
    return ratio((own.global_load_sectors + own.global_store_sectors) * SECTOR_BYTES,
                 bytes_to_load(call) + bytes_to_store(call));
}

static double loads_per_launch(const warpsim_counts *counts, size_t n)
{
    (void)n;
    return ratio(counts->global_load_bytes, counts->launches);
}

static double busiest_block_of(const warpsim *sim, const lab_call *call)
{
    uint64_t of_inputs = 0, of_copies = warpsim_usage_so_far(sim).footprint.busiest_block_bytes;
    for (unsigned i = 0; i < call->count; i++) {
        const argument *each = &call->arguments[i];
        if (!each->address) continue;
        const uint64_t bytes =
            warpsim_footprint_of(sim, each->address, argument_bytes(each)).busiest_block_bytes;
        if (each->role == SCRATCH)
            of_copies = MAX(of_copies, bytes);
        else
            of_inputs += bytes;
    }
    const double whole =
        MAX(bytes_to_load(call), worst_kernel(sim, call, loads_per_launch) / REREADS);
    return ratio(MAX(of_inputs, of_copies), (uint64_t)whole);
}

static double tiny_blocks_of(const warpsim *sim, const lab_call *call)
{
    (void)call;
    const warpsim_counts own = own_counts(sim);
    return ratio(MAX(own.blocks * WARP, own.threads), own.threads);
}

// A fixed grid may have far more threads than there are elements. If its warps or blocks combine
// their values, the idle ones' atomics say nothing about the method.
static uint64_t atomics_of_busy_warps(const warpsim_counts *counts, size_t n)
{
    const bool combines = counts->shuffles > 0 || counts->barriers > 0;
    const uint64_t idle_warps = combines ? (MAX(counts->threads, n) - n) / WARP : 0;
    return counts->global_atomics - MIN(idle_warps, counts->global_atomics);
}

static double atomics_per_element_of(const warpsim *sim, const lab_call *call)
{
    const warpsim_counts own = own_counts(sim);
    return ratio(atomics_of_busy_warps(&own, call->n), call->n);
}

// Threads past the end of the input do not count.
static double atomics_in_kernel(const warpsim_counts *counts, size_t n)
{
    // A last pass over partials reads far less than the input, and may use an atomic for each.
    if (counts->global_load_bytes < n) return 0;
    return ratio(atomics_of_busy_warps(counts, n), MIN(counts->threads, n));
}

static double atomics_per_thread_of(const warpsim *sim, const lab_call *call)
{
    return worst_kernel(sim, call, atomics_in_kernel);
}

static double bank_conflicts_of(const warpsim *sim, const lab_call *call)
{
    (void)call;
    return (double)own_counts(sim).shared_excess_wavefronts;
}

static double conflict_rate_of(const warpsim *sim, const lab_call *call)
{
    return ratio(own_counts(sim).shared_excess_wavefronts * WARP, call->n);
}

// Warps that never stored to shared memory do not count.
static double scattered_in_kernel(const warpsim_counts *counts, size_t n)
{
    (void)n;
    const uint64_t warps = ROUND_UP(counts->threads, WARP) / WARP;
    return ratio(counts->shared_skipped_lanes, MIN(warps, counts->shared_store_requests));
}

static double scattered_lanes_of(const warpsim *sim, const lab_call *call)
{
    return worst_kernel(sim, call, scattered_in_kernel);
}

static double idle_in_kernel(const warpsim_counts *counts, size_t n)
{
    const uint64_t lanes = (counts->shared_load_requests + counts->shared_store_requests) * WARP;
    return ratio(lanes - counts->shared_active_lanes, MAX(counts->threads, n));
}

static double idle_lanes_of(const warpsim *sim, const lab_call *call)
{
    return worst_kernel(sim, call, idle_in_kernel);
}

static double stored_bytes(const warpsim_counts *counts, size_t n)
{
    (void)n;
    return (double)counts->global_store_bytes;
}

// By one kernel, so that copying each pass back costs the same with a kernel as with cudaMemcpy().
static double memory_passes_of(const warpsim *sim, const lab_call *call)
{
    return worst_kernel(sim, call, stored_bytes) / (double)bytes_to_store(call);
}

static double load_requests_of(const warpsim *sim, const lab_call *call)
{
    return ratio(own_counts(sim).global_load_requests * KILOBYTE, bytes_to_load(call));
}

static double divergence_of(const warpsim *sim, const lab_call *call)
{
    return ratio(own_counts(sim).divergent_branches * WARP, call->n);
}

static double instructions_of(const warpsim *sim, const lab_call *call)
{
    return ratio(own_counts(sim).warp_instructions, call->n);
}

static double fetches_per_product_of(const warpsim *sim, const lab_call *call)
{
    return ratio(own_counts(sim).global_load_sectors * SECTOR_BYTES, call->multiply_adds);
}

static double loads_per_product_of(const warpsim *sim, const lab_call *call)
{
    const warpsim_counts own = own_counts(sim);
    return ratio((own.global_load_requests + own.shared_load_requests) * WARP, call->multiply_adds);
}

static const char atomics_advice[] =
    "Atomics on one address take turns. Combine many values within a block first, so that it makes "
    "few global atomics for all that it reads.";

const measure measures[MEASURES] = {
    [OFF_TENSOR_CORES] = {"share of the multiply-adds off the tensor cores",
                          "The compiler never turns `*` and `+` into tensor instructions. Multiply "
                          "whole squares with wmma, mma.sync or wgmma.",
                          off_tensor_cores_of,
                          "It is 0 if the tensor cores did as many multiply-adds as the answer "
                          "needs, and 1 if they did none."},
    [PLAIN_LOADS] = {"share of the bytes loaded with no async copy",
                     "A plain load goes through a register, and the thread waits for it. Fill the "
                     "tiles with cp.async, and multiply one slice while the next is on its way.",
                     plain_loads_of,
                     "It is 0 if cp.async or the copy engine made all the loads from global "
                     "memory, and 1 if they made none."},
    [TRAFFIC] = {"bytes moved per byte needed",
                 "Memory moves in 32-byte sectors. Accesses are coalesced when neighbouring "
                 "threads of a warp "
                 "touch neighbouring elements; here much of each sector is wasted, or it is moved "
                 "many times.",
                 traffic_of,
                 "The bytes of every 32-byte sector that your warps load or store, "
                 "over the bytes of the inputs and outputs. 1 means that nothing is "
                 "wasted."},
    [BUSIEST_BLOCK] =
        {"the busiest block's share of the input",
         "A block runs on one multiprocessor, and the others stand idle. Spread the work over more "
         "blocks.",
         busiest_block_of,
         "The part of the input that one block loads, at most. 1 means that a "
         "single block does all the work."},
    [TINY_BLOCKS] = {"lanes taken up per thread",
                     "Every block takes up whole warps of 32 lanes, so tiny blocks leave most "
                     "lanes idle. Launch "
                     "more threads per block.",
                     tiny_blocks_of,
                     "A block takes at least a whole warp of 32 lanes. This is 1 for "
                     "blocks of 32 threads or more, and 32 for blocks of one."},
    [ATOMICS_PER_ELEMENT] = {"global atomics per element", atomics_advice, atomics_per_element_of,
                             "Atomic operations on global memory, divided by n. One for each block "
                             "of 256 elements gives 0.0039."},
    [ATOMICS_PER_THREAD] = {"global atomics per thread", atomics_advice, atomics_per_thread_of,
                            "Atomic operations on global memory, divided by the threads that have "
                            "an element. 1 means that a block combines nothing first."},
    [BANK_CONFLICTS] =
        {"wavefronts added by bank conflicts",
         "Lanes that touch different words of one shared-memory bank take turns. Let neighbouring "
         "threads use neighbouring words.",
         bank_conflicts_of,
         "The extra turns that shared memory takes, because lanes of a warp "
         "want different words of one bank. 0 is best."},
    [CONFLICT_RATE] = {"bank conflicts per 32 elements",
                       "Lanes that touch different words of one shared-memory bank take turns. "
                       "Work out the bank of "
                       "each lane's word when a warp walks down a column of the tile.",
                       conflict_rate_of,
                       "The extra turns that shared memory takes for each 32 elements, "
                       "because lanes want different words of one bank. 0 is best."},
    [SCATTERED_LANES] = {"idle lanes between active ones, per warp",
                         "The tree is divergent: its active threads are spread over every warp, so "
                         "no warp can rest. "
                         "Keep the active threads next to each other.",
                         scattered_lanes_of,
                         "Lanes that sit out a store to shared memory while lanes on both "
                         "sides of them take part. 0 means that the working threads stay "
                         "together."},
    [IDLE_LANES] = {"idle lanes in shared accesses, per element",
                    "One thread walks through shared memory while the rest wait. In a tree, many "
                    "threads combine "
                    "pairs at once.",
                    idle_lanes_of,
                    "Lanes that sit out while their warp uses shared memory. It is about "
                    "31 if one thread walks through the tile alone."},
    [MEMORY_PASSES] = {"times the output is written",
                       "Each pass takes the whole array through global memory. Do the first ones "
                       "in shared memory, "
                       "a tile at a time.",
                       memory_passes_of,
                       "How many times one kernel stores the whole array to global memory, in all "
                       "its launches. The kernel that stores the most counts."},
    [LOAD_REQUESTS] = {"load instructions per KB of input",
                       "A wide load brings up to 16 bytes to each lane.", load_requests_of,
                       "How many loads the warps need for 1,024 bytes: 32 with one byte for "
                       "each lane, and 2 with 16."},
    [DIVERGENCE] = {"divergent branches per 32 elements",
                    "A warp runs both sides of a branch on which its lanes disagree.",
                    divergence_of,
                    "How often the lanes of a warp disagree at a branch, so that the warp "
                    "runs both sides."},
    [INSTRUCTIONS] = {"warp instructions per element", "The kernels do too much work.",
                      instructions_of,
                      "All the instructions that the warps run, divided by n. One "
                      "instruction serves up to 32 threads."},
    [FETCHES_PER_PRODUCT] = {"bytes fetched per multiply-add",
                             "The same values come from global memory again and again. Load a tile "
                             "once, with neighbouring "
                             "threads on neighbouring elements, and let the whole block use it.",
                             fetches_per_product_of,
                             "The bytes of the sectors that you load from global memory, for each "
                             "product. It falls as your tiles grow."},
    [LOADS_PER_PRODUCT] = {"loads per multiply-add",
                           "Even shared memory is slower than arithmetic. Give each thread "
                           "several outputs, so that a value "
                           "in a register serves more than one of them.",
                           loads_per_product_of,
                           "A thread's loads from global and shared memory, for each product. It "
                           "is 2 if no value is reused from a register."},
};

const measure *measure_named(const char *name)
{
    for (const measure *each = measures + NO_MEASURE + 1; each < measures + MEASURES; each++)
        if (text_equal(each->name, name)) return each;
    return NULL;
}
