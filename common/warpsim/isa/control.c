/**
 * @file control.c
 * @brief Branches, calls, exits and the barriers of a block.
 */
#include "warpsim/machine/execute.h"

static bool exit_threads(warp *w, const instruction *step)
{
    w->live &= ~w->running.lanes;
    stop_if_out_of_budget(w, step);
    return false;
}

static void trap(warp *w, const instruction *step, lane_mask lanes)
{
    raise_fault(w, (fault){FAULT_TRAP, .lane = first_lane(lanes), .step = step}, OUTCOME_TRAP);
}

/// block.c opens the barrier, and gives `bar.red` its result.
static bool wait_for_block(warp *w, const instruction *step)
{
    if (step->out_count)
        use_value(w, step, step->in[step->in_count - 1], w->running.lanes, USE_OPERAND);
    park_running(w, w->running.pc, PATH_AT_BARRIER);
    return false;
}

static bool wait_for_count(warp *w, const instruction *step)
{
    const unsigned lane = first_lane(w->running.lanes);
    if (read_lane(w, step->in[1], lane) < w->launch->block_threads) {
        const fault f = {FAULT_UNSUPPORTED, .lane = lane, .step = step,
                         .text = "a barrier for only part of a block"};
        raise_fault(w, f, OUTCOME_UNSUPPORTED);
    }
    return wait_for_block(w, step);
}

// clang-format off
/// A barrier has two names. Its inputs are its number, perhaps a count of threads, and @p last.
#define BARRIER(how, first, last)                                                                        \
    {"bar ?cta " how, first "u32" last, TIME_CONTROL, ROLE_BARRIER, .control = wait_for_block},              \
    {"bar ?cta " how, first "u32 u32" last, TIME_CONTROL, ROLE_BARRIER, .control = wait_for_count},          \
    {"barrier ?cta ?aligned " how, first "u32" last, TIME_CONTROL, ROLE_BARRIER, .control = wait_for_block}, \
    {"barrier ?cta ?aligned " how, first "u32 u32" last, TIME_CONTROL, ROLE_BARRIER, .control = wait_for_count}

// The parser reads the labels of branches and the arguments of calls.
const isa_row isa_control[] = {
    {"bra ?uni", "", TIME_CONTROL, .role = ROLE_BRANCH},
    {"brx idx ?uni", "u32", TIME_CONTROL, .role = ROLE_BRANCH},
    {"call ?uni", "", TIME_CONTROL, ROLE_CALL, .control = call_function},
    {"ret ?uni", "", TIME_CONTROL, ROLE_RETURN, .control = return_from_function},
    {"exit", "", TIME_CONTROL, ROLE_EXIT, .control = exit_threads},
    {"trap", "", TIME_CONTROL, ROLE_TRAP, .warp = trap},
    BARRIER("sync", "", ""),
    BARRIER("red popc u32", "T = ", " !pred"),
    BARRIER("red and|or pred", "T = ", " !pred"),
    // A cluster is one block. Its threads count as arrived once they wait.
    {"barrier cluster arrive ?release|relaxed ?aligned", "", TIME_CONTROL, .role = ROLE_NOTHING},
    {"barrier cluster wait ?acquire ?aligned", "", TIME_CONTROL, ROLE_BARRIER, .control = wait_for_block},
    {0},
};
// clang-format on
