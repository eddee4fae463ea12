/**
 * @file launch.c
 * @brief Checks a launch against the card's limits, and runs it.
 */
#include <inttypes.h>

#include "support/text.h"
#include "warpsim/model/occupancy.h"
#include "warpsim/ptx/addresses.h"
#include "warpsim/server/simulator.h"

enum {
    MAX_REGISTER_ROWS = 1 << 17,
    GRID_WORKSPACE_BYTES = 64,
};

static uint32_t thread_limit(const loaded_kernel *kernel)
{
    const uint32_t bound = kernel->code->kernel->max_threads;
    return bound ? bound : MAX_THREADS_PER_BLOCK;
}

/// Clamped so that no product overflows.
static uint64_t volume(const uint32_t size[3])
{
    return MIN((uint64_t)size[0] * size[1], UINT32_MAX) * size[2];
}

static uint32_t resident_blocks(const loaded_kernel *kernel, const request *r)
{
    if (r->launch.shared_bytes > kernel->dynamic_shared_limit) return 0;
    return occupancy_of(MIN(volume(r->launch.block), UINT32_MAX), kernel->code->resources.registers,
                        kernel->code->static_shared_bytes + r->launch.shared_bytes)
        .blocks;
}

static uint32_t cluster_limit(const loaded_kernel *kernel)
{
    const uint32_t most =
        kernel->allows_large_clusters ? MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
    const uint32_t bound = kernel->code->kernel->max_cluster_blocks;
    return bound ? MIN(bound, most) : most;
}

/// The launch's own, or else the kernel's. All 0 if neither has one.
static const uint32_t *cluster_of(const loaded_kernel *kernel, const request *r)
{
    const uint32_t *own = r->launch.cluster;
    return own[0] || own[1] || own[2] ? own : kernel->code->kernel->cluster;
}

static uint32_t constant_bytes_of(const ptx_module *module)
{
    uint64_t bytes = 0;
    LIST_EACH (variable, &module->variables)
        if (variable->space == SPACE_CONST) bytes += variable->size;
    return bytes;
}

cuda_status describe_kernel(call *c)
{
    const loaded_kernel *kernel = ready_kernel(c->sim, c->request.launch.kernel);
    if (!kernel) return STATUS_INVALID_FUNCTION;
    const kernel_resources *needs = &kernel->code->resources;
    c->room.facts = (kernel_facts){
        .static_shared_bytes = kernel->code->static_shared_bytes,
        .dynamic_shared_limit = kernel->dynamic_shared_limit,
        .local_bytes = needs->registers ? needs->stack_bytes : kernel->code->kernel->local_bytes,
        .max_threads = MIN(thread_limit(kernel), largest_block_for(needs->registers)),
        .registers = needs->registers,
        .constant_bytes = constant_bytes_of(kernel->code->module),
        .carveout = kernel->carveout,
        .blocks_per_multiprocessor = resident_blocks(kernel, &c->request),
        .max_cluster_blocks = cluster_limit(kernel)};
    memcpy(c->room.facts.cluster, kernel->code->kernel->cluster, sizeof c->room.facts.cluster);
    c->reply_payload = &c->room.facts;
    c->reply.payload_size = sizeof c->room.facts;
    return STATUS_OK;
}

static cuda_status refuse(const call *c, const loaded_kernel *kernel, cuda_status status,
                          phrase why, const char *help)
{
    finding *found = open_host_error(c, FINDING_BAD_LAUNCH);
    if (!found) return status;
    const uint32_t *grid = c->request.launch.grid, *block_size = c->request.launch.block;
    finding_say(found, "`%.100s` is launched with %s", kernel->name, why.text);
    finding_label(found, c->where, "a grid of (%u, %u, %u) blocks, each of (%u, %u, %u) threads",
                  grid[0], grid[1], grid[2], block_size[0], block_size[1], block_size[2]);
    finding_note(found, "the kernel does not run, and only cudaGetLastError() says so");
    finding_help(found, "%s", help);
    return status;
}

static cuda_status check_shape(const call *c, const loaded_kernel *kernel)
{
    const uint32_t *grid = c->request.launch.grid, *block_size = c->request.launch.block;
    const uint64_t threads = volume(block_size);
    const cuda_status invalid = STATUS_INVALID_CONFIGURATION;
    if (volume(grid) == 0)
        return refuse(
            c, kernel, invalid, phrase_format("no blocks"),
            "round the number of blocks up, and skip the launch when there is nothing to do");
    if (threads == 0)
        return refuse(c, kernel, invalid, phrase_format("no threads in a block"),
                      "skip the launch when there is nothing to do");
    if (threads > MAX_THREADS_PER_BLOCK)
        return refuse(
            c, kernel, invalid, phrase_format("too large a block, of %" PRIu64 " threads", threads),
            threads == block_size[0]
                ? "a block holds at most 1024 threads: use more blocks. The order is "
                  "<<<blocks, threads>>>"
                : "a block holds at most 1024 threads, counting x times y times z: use a smaller "
                  "one, such as 16 by 16, and more blocks. The order is <<<blocks, threads>>>");
    if (block_size[2] > MAX_BLOCK_DEPTH)
        return refuse(c, kernel, invalid,
                      phrase_format("too deep a block: z is %u, and may be at most %d",
                                    block_size[2], MAX_BLOCK_DEPTH),
                      "z has a lower limit than x and y, which may be 1024: put the long side of "
                      "the block in one of those, or use more blocks");
    if (grid[0] > MAX_GRID_WIDTH)
        return refuse(c, kernel, invalid, phrase_format("too large a grid: x is %u", grid[0]),
                      "a grid has at most 2147483647 blocks in x: check for a size that went below "
                      "zero");
    if (grid[1] > MAX_GRID_HEIGHT || grid[2] > MAX_GRID_HEIGHT)
        return refuse(c, kernel, invalid,
                      phrase_format("too large a grid: %c is %u, and may be at most %d",
                                    grid[1] > grid[2] ? 'y' : 'z', MAX(grid[1], grid[2]),
                                    MAX_GRID_HEIGHT),
                      "only x may be longer: put the long side of the grid there, or let each "
                      "block loop over several parts");
    if (threads > thread_limit(kernel))
        return refuse(c, kernel, STATUS_INVALID_VALUE,
                      phrase_format("more than its bound of %u threads", thread_limit(kernel)),
                      "keep the block within the kernel's __launch_bounds__");
    return STATUS_OK;
}

static cuda_status check_cluster(const call *c, const loaded_kernel *kernel)
{
    const uint32_t *size = cluster_of(kernel, &c->request), *grid = c->request.launch.grid;
    const uint32_t *required = kernel->code->kernel->cluster;
    if (!size[0] && !size[1] && !size[2]) return STATUS_OK;
    const char *help = NULL;
    if (required[0] && memcmp(size, required, sizeof kernel->code->kernel->cluster) != 0)
        help = "the kernel's `__cluster_dims__` gives another size: leave the attribute out";
    else if (!volume(size) || volume(size) > cluster_limit(kernel))
        help = "a cluster has 1 to 8 blocks, or up to 16 once cudaFuncSetAttribute() has set "
               "cudaFuncAttributeNonPortableClusterSizeAllowed, and no more than its "
               "`__launch_bounds__` allow";
    else if (grid[0] % size[0] || grid[1] % size[1] || grid[2] % size[2])
        help = "the grid is counted in blocks, and must be whole clusters in each direction: round "
               "it up";
    if (!help) return STATUS_OK;
    return refuse(c, kernel, STATUS_INVALID_CLUSTER,
                  phrase_format("clusters of (%u, %u, %u) blocks", size[0], size[1], size[2]),
                  help);
}

static cuda_status refuse_static_shared(const call *c, const loaded_kernel *kernel)
{
    const shared_array *largest = kernel->code->shared_arrays.items;
    LIST_EACH (array, &kernel->code->shared_arrays)
        if (!array->is_reserved && array->size > largest->size) largest = array;
    return refuse(
        c, kernel, STATUS_INVALID_VALUE,
        phrase_format("%" PRIu64 " bytes of `__shared__` arrays, of which the largest is %s",
                      kernel->code->static_shared_bytes, array_name(NULL, largest).text),
        "a block's `__shared__` arrays can have 49152 bytes (48 KB) in all, and nvcc refuses to "
        "build more for a GPU: make that array smaller. A block has its own copy, so one "
        "element for each of its threads is usually enough");
}

static cuda_status refuse_registers(const call *c, const loaded_kernel *kernel)
{
    const uint32_t threads = volume(c->request.launch.block);
    const uint32_t registers = kernel->code->resources.registers;
    AUTO_FREE char *help = text_format(
        "use at most %u threads in a block, or keep fewer values in each thread. "
        "`__launch_bounds__(%u)` on the kernel makes the compiler fit the block, but it may then "
        "keep values in slow local memory",
        largest_block_for(registers), threads);
    return refuse(
        c, kernel, STATUS_OUT_OF_RESOURCES,
        phrase_format(
            "too many registers: %u threads need %u each, which does not fit in a block's %u",
            threads, registers, CARD.registers),
        help);
}

/// What a card could launch, but the simulator cannot; or NULL.
static const char *beyond_the_simulator(const loaded_kernel *kernel, const request *r)
{
    if (kernel->code->rows > MAX_REGISTER_ROWS || kernel->code->frame_bytes > MAX_STACK_BYTES)
        return "a kernel with so many registers or local variables";
    if (volume(cluster_of(kernel, r)) > 1 && kernel->code->shared_arrays.count > MAX_CLUSTER_ARRAYS)
        return "clusters in a kernel with so many shared variables";
    return kernel->code->unsupported;
}

static cuda_status check_resources(const call *c, const loaded_kernel *kernel)
{
    const request *r = &c->request;
    if (kernel->code->static_shared_bytes > DEFAULT_SHARED_LIMIT)
        return refuse_static_shared(c, kernel);
    if (r->launch.shared_bytes > kernel->dynamic_shared_limit)
        return refuse(
            c, kernel, STATUS_INVALID_VALUE,
            phrase_format("%" PRIu64 " bytes of dynamic shared memory, over its limit of %u",
                          r->launch.shared_bytes, kernel->dynamic_shared_limit),
            "a block gets 48 KB of shared memory in all, unless cudaFuncSetAttribute() has "
            "raised cudaFuncAttributeMaxDynamicSharedMemorySize");
    if (volume(r->launch.block) > largest_block_for(kernel->code->resources.registers))
        return refuse_registers(c, kernel);
    const char *lacking = beyond_the_simulator(kernel, r);
    if (lacking) {
        report_unsupported(&c->sim->log, c->where, lacking);
        return STATUS_NOT_SUPPORTED;
    }
    const unsigned room = CARD.multiprocessors * resident_blocks(kernel, r);
    if (r->launch.is_cooperative && volume(r->launch.grid) > room)
        return refuse(c, kernel, STATUS_COOPERATIVE_TOO_LARGE,
                      phrase_format("more than the %u blocks that fit at once", room),
                      "size a cooperative grid by cudaOccupancyMaxActiveBlocksPerMultiprocessor() "
                      "and the multiprocessor count");
    return STATUS_OK;
}

static bool votes_at_barrier(const program *code)
{
    LIST_EACH (step, &code->code)
        if (step->form.role == ROLE_BARRIER && step->out_count) return true;
    return false;
}

static warpsim_counts *counts_for(warpsim *sim, loaded_kernel *kernel)
{
    if (!kernel->counted_as) {
        LIST_PUSH(&sim->launched,
                  (warpsim_kernel){.name = kernel->name,
                                   .from_library = kernel->code->from_library,
                                   .votes_at_barrier = votes_at_barrier(kernel->code)});
        kernel->counted_as = sim->launched.count;
    }
    return &sim->launched.items[kernel->counted_as - 1].counts;
}

static cuda_status status_of(launch_outcome outcome)
{
    static const cuda_status statuses[] = {[OUTCOME_OK] = STATUS_OK,
                                           [OUTCOME_ILLEGAL_ADDRESS] = STATUS_ILLEGAL_ADDRESS,
                                           [OUTCOME_MISALIGNED] = STATUS_MISALIGNED,
                                           [OUTCOME_ASSERT] = STATUS_ASSERT,
                                           [OUTCOME_TRAP] = STATUS_LAUNCH_FAILURE,
                                           [OUTCOME_ILLEGAL_INSTRUCTION] =
                                               STATUS_ILLEGAL_INSTRUCTION,
                                           [OUTCOME_OUT_OF_BUDGET] = STATUS_TIMEOUT,
                                           [OUTCOME_DEADLOCK] = STATUS_TIMEOUT,
                                           [OUTCOME_UNSUPPORTED] = STATUS_NOT_SUPPORTED};
    return statuses[outcome];
}

static void run(call *c, loaded_kernel *kernel, const region *workspace)
{
    warpsim *sim = c->sim;
    const uint32_t *grid = c->request.launch.grid, *block_size = c->request.launch.block;
    const uint32_t *cluster_size = cluster_of(kernel, &c->request);
    const size_t printed = sim->machine.output.count;
    launch l = {kernel->code,
                kernel->name,
                {grid[0], grid[1], grid[2]},
                {block_size[0], block_size[1], block_size[2]},
                .dynamic_shared_bytes = c->request.launch.shared_bytes,
                .cluster_shape = {cluster_size[0], cluster_size[1], cluster_size[2]},
                .parameters = {(uint8_t *)c->payload, PARAMETER_WINDOW, c->request.payload_size,
                               REGION_CONSTANT},
                .grid_workspace = workspace ? workspace->base : 0,
                .budget = sim->in_trial ? sim->trial_budget_left : sim->options.launch_budget};
    sim->faults.launched_at = c->where;
    sim->counter.counts = counts_for(sim, kernel);
    machine_run(&sim->machine, &l);
    sim->trial_budget_left = l.budget - MIN(l.instructions, l.budget);
    sim->usage.totals.finished_threads += l.blocks_done * l.block_threads;
    sim->failure = status_of(l.outcome);
    if (sim->machine.output.count > printed) sim->last_printed_by = c->where;
}

/// Cooperative groups count the blocks that have reached a grid's barrier in memory that the
/// driver provides.
static region *make_grid_workspace(warpsim *sim)
{
    region *r = region_allocate(&sim->machine, REGION_VARIABLE, GRID_WORKSPACE_BYTES, NULL);
    if (r) memset(r->bytes, 0, r->size);
    return r;
}

cuda_status launch_kernel(call *c)
{
    warpsim *sim = c->sim;
    loaded_kernel *kernel = ready_kernel(sim, c->request.launch.kernel);
    if (!kernel || c->request.payload_size != kernel->code->kernel->parameter_bytes)
        return STATUS_INVALID_FUNCTION;
    uint32_t stream_number = 0;
    if (!stream_of(c, &stream_number))
        return refuse(c, kernel, STATUS_INVALID_HANDLE,
                      phrase_format("a stream that does not exist"),
                      "create a stream before using it, and destroy it afterwards");
    if (sim->streams.streams.items[stream_number].device != c->request.device &&
        !(c->request.manner & MANNER_IN_GRAPH))
        return refuse(c, kernel, STATUS_INVALID_HANDLE, phrase_format("a stream of another device"),
                      "a stream belongs to the device that was current when it was created: call "
                      "cudaSetDevice() before the launch");
    cuda_status status = check_shape(c, kernel);
    if (!status) status = check_cluster(c, kernel);
    if (!status) status = check_resources(c, kernel);
    if (only_checks(c)) return status;
    const uint64_t threads = volume(c->request.launch.grid) * volume(c->request.launch.block);
    if (!status) sim->widest_launch = MAX(sim->widest_launch, threads);
    // After a failure the card runs nothing more, though the host does not know it yet.
    if (status || sim->failure) return status;
    if (sim->skipped_threads && threads >= sim->skipped_threads) return status;

    region *workspace = c->request.launch.is_cooperative ? make_grid_workspace(sim) : NULL;
    if (c->request.launch.is_cooperative && !workspace) return STATUS_OUT_OF_MEMORY;
    kernel->has_run = true;
    run(c, kernel, workspace);
    forecast_launch(&sim->forecast, finish_work(c, stream_number, kernel),
                    &sim->launched.items[kernel->counted_as - 1].predicted);
    if (workspace) region_free(&sim->machine, workspace, NULL);
    return STATUS_OK;
}
