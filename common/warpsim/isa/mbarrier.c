/**
 * @file mbarrier.c
 * @brief Barriers that live in shared memory, and count both threads and copied bytes.
 *
 * A phase ends when every expected thread has arrived and every expected byte has come.
 */
#include "warpsim/isa/values.h"
#include "warpsim/machine/execute.h"

/// PTX leaves the layout open, and gives each count these ranges.
typedef struct {
    uint64_t expected : 20, pending : 20;
    int64_t bytes : 21;
    uint64_t phase : 1;
} mbarrier;

_Static_assert(sizeof(mbarrier) == sizeof(uint64_t), "an mbarrier is one .b64");

/// Does one lane's work on a barrier.
typedef void barrier_action(mbarrier *barrier, const memory_access *a, unsigned lane,
                            uint32_t value);

typedef struct {
    barrier_action *act;
    unsigned value_input; /**< The input that holds the action's number, if there is one... */
    uint32_t otherwise;   /**< ...and the number if not. */
} barrier_job;

static void act_on_barriers(const memory_access *a, void *context)
{
    const barrier_job *job = context;
    FOR_EACH_LANE (lane, a->lanes) {
        mbarrier barrier;
        memcpy(&barrier, a->region->bytes + a->offsets[lane], sizeof barrier);
        const bool is_given = job->value_input < a->step->in_count;
        job->act(&barrier, a, lane,
                 is_given ? read_lane(a->warp, a->step->in[job->value_input], lane)
                          : job->otherwise);
        if (a->kind != ACCESS_LOAD)
            memcpy(a->region->bytes + a->offsets[lane], &barrier, sizeof barrier);
    }
}

static void run(warp *w, const instruction *step, lane_mask lanes, access_kind kind,
                barrier_job job)
{
    access_operand(w, step, lanes,
                   (access_request){0, kind, sizeof(mbarrier), act_on_barriers, &job, NULL});
}

static void end_phase_if_due(mbarrier *barrier)
{
    if (barrier->pending || barrier->bytes) return;
    barrier->phase ^= 1;
    barrier->pending = barrier->expected;
}

static void tell(const memory_access *a, unsigned lane, copy_stage stage, unsigned phase)
{
    NOTIFY(a->warp->launch->machine, copies_advancing,
           &(copy_event){stage, a->warp, lane_bit(lane), phase, a->offsets[lane]});
}

static void set_up(mbarrier *barrier, const memory_access *a, unsigned lane, uint32_t count)
{
    (void)a, (void)lane;
    *barrier = (mbarrier){.expected = count, .pending = count};
}

static void expect_bytes(mbarrier *barrier, const memory_access *a, unsigned lane, uint32_t count)
{
    (void)lane;
    barrier->bytes += form_has(&a->step->form, "complete_tx") ? -(int64_t)count : (int64_t)count;
    end_phase_if_due(barrier);
}

static void arrive(mbarrier *barrier, const memory_access *a, unsigned lane, uint32_t count)
{
    const ptx_form *form = &a->step->form;
    uint64_t state = 0;
    memcpy(&state, barrier, sizeof state);
    if (a->step->out_count) write_lane(a->warp, a->step->out[0], lane, state);
    if (form_has(form, "expect_tx")) {
        barrier->bytes += count;
        count = 1;
    }
    if (form_has(form, "arrive_drop")) barrier->expected -= count;
    barrier->pending -= count;
    end_phase_if_due(barrier);
}

/// Without `.noinc` it adds a thread to the count, and that thread arrives with the copies.
static void arrive_with_copies(mbarrier *barrier, const memory_access *a, unsigned lane,
                               uint32_t count)
{
    tell(a, lane, COPIES_TIED, barrier->phase);
    if (form_has(&a->step->form, "noinc")) arrive(barrier, a, lane, count);
}

static void bring_bytes(mbarrier *barrier, const memory_access *a, unsigned lane, uint32_t count)
{
    tell(a, lane, BULK_COPY_TIED, barrier->phase);
    barrier->bytes -= count;
    end_phase_if_due(barrier);
}

static mbarrier state_in(uint64_t token)
{
    mbarrier state;
    memcpy(&state, &token, sizeof state);
    return state;
}

static void test_phase(mbarrier *barrier, const memory_access *a, unsigned lane, uint32_t parity)
{
    const instruction *step = a->step;
    const unsigned awaited = form_has(&step->form, "parity")
                                 ? parity & 1
                                 : state_in(read_lane(a->warp, step->in[1], lane)).phase;
    const bool is_over = barrier->phase != awaited;
    write_lane(a->warp, step->out[0], lane, predicate(is_over));
    if (is_over)
        tell(a, lane, PHASE_AWAITED, awaited);
    else
        note_poll(a->warp, a->offsets[lane]);
}

void mbarrier_count_bytes(warp *w, const instruction *step, unsigned input, unsigned lane,
                          uint32_t bytes)
{
    barrier_job job = {bring_bytes, UINT32_MAX, bytes};
    access_operand(
        w, step, lane_bit(lane),
        (access_request){input, ACCESS_ATOMIC, sizeof(mbarrier), act_on_barriers, &job, NULL});
}

#define HANDLER(name, kind, action)                                     \
    static void name(warp *w, const instruction *step, lane_mask lanes) \
    {                                                                   \
        run(w, step, lanes, kind, (barrier_job){action, 1, 1});         \
    }

HANDLER(run_init, ACCESS_STORE, set_up)
HANDLER(run_expect, ACCESS_ATOMIC, expect_bytes)
HANDLER(run_arrive, ACCESS_ATOMIC, arrive)
HANDLER(run_tie, ACCESS_ATOMIC, arrive_with_copies)
HANDLER(run_test, ACCESS_LOAD, test_phase)

static uint64_t pending_count(const lane_operands *o)
{
    return state_in(o->in[0]).pending;
}

// clang-format off
#define WHERE " ?cta|cluster ?$shared b64"
#define ARRIVE "mbarrier arrive|arrive_drop ?expect_tx|noComplete"
#define WAIT(how, token) \
    {"mbarrier test_wait|try_wait " how WHERE, "pred = [] " token " ?u32", TIME_MEMORY, ROLE_LOAD, .warp = run_test}

const isa_row isa_mbarriers[] = {
    {"mbarrier init ?shared|shared::cta b64", "[] u32", TIME_MEMORY, ROLE_STORE, .warp = run_init},
    {"mbarrier inval ?shared|shared::cta b64", "[]", TIME_MEMORY, .role = ROLE_NOTHING},
    {"mbarrier expect_tx|complete_tx ?relaxed +relaxed" WHERE, "[] u32", TIME_MEMORY, ROLE_ATOMIC, .warp = run_expect},
    {ARRIVE " ?release +release" WHERE, "T = [] ?u32", TIME_MEMORY, ROLE_ATOMIC, .warp = run_arrive},
    {ARRIVE " relaxed" WHERE, "T = [] ?u32", TIME_MEMORY, ROLE_ATOMIC, .warp = run_arrive},
    {"cp async mbarrier arrive ?noinc +relaxed ?shared|shared::cta b64", "[]", TIME_MEMORY, ROLE_ATOMIC, .warp = run_tie},
    WAIT("?acquire +acquire", "T"),
    WAIT("parity ?acquire +acquire", "u32"),
    WAIT("relaxed", "T"),
    WAIT("parity relaxed", "u32"),
    {"mbarrier pending_count b64", "u32 = T", TIME_INTEGER, .lane = pending_count},
    {"fence mbarrier_init release cluster", "", TIME_CONTROL, .role = ROLE_NOTHING},
    {0},
};
// clang-format on
