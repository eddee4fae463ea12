#include "warpsim/sample/trend.h"

#include "warpsim/isa/values.h"

enum {
    /// A binary search moves its ends one way too, but it is over by the end of such a watch.
    LEAST_ROUNDS_FOR_DRIFT = 24,
    LONGEST_DRIFTING_STEP = 256,
};

#define MOST_ROUNDS (1ULL << 40)

static trend_kind kind_of(const loop_trend *trend, bool is_choosy, int64_t first, int64_t second)
{
    if (first == second) return TREND_STEADY;
    const int64_t most = (int64_t)LONGEST_DRIFTING_STEP * trend->rounds;
    const int64_t low = MIN(first, second), high = MAX(first, second);
    const bool creeps = (low >= 0 && high <= most) || (high <= 0 && low >= -most);
    return is_choosy && creeps && trend->rounds >= LEAST_ROUNDS_FOR_DRIFT ? TREND_DRIFTING
                                                                          : TREND_NONE;
}

void trend_look(loop_trend *trend, const warp *w, unsigned look)
{
    counter_trend *t = trend->counters;
    LIST_EACH (counter, &trend->loop->counters) {
        const ptx_type type = slot_is_wide(counter->place) ? TYPE_S64 : TYPE_S32;
        t->kind = TREND_STEADY;
        FOR_EACH_LANE (lane, w->running.lanes) {
            const uint64_t now = read_lane(w, counter->place, lane);
            const uint64_t change = look ? extend(now - t->last[lane], type) : 0;
            if (look == 2) {
                const trend_kind kind =
                    kind_of(trend, counter->is_choosy, t->change[lane], (int64_t)change);
                t->kind = MAX(t->kind, kind);
            }
            t->change[lane] = (int64_t)(change + (look == 2 ? t->change[lane] : 0));
            t->last[lane] = now;
        }
        t++;
    }
}

bool trend_drifts(const loop_trend *trend)
{
    for (size_t i = 0; i < trend->loop->counters.count; i++)
        if (trend->counters[i].kind == TREND_DRIFTING) return true;
    return false;
}

/// What one lane's exit tests would see in some later round.
typedef struct {
    bool leaves;
    uint64_t sides; /**< For each test of equality or of a bound, which operand is the smaller. */
} forecast;

static uint64_t start_value(const loop_trend *trend, const warp *w, const loop_term *term,
                            unsigned lane, uint64_t round)
{
    const uint64_t now = read_lane(w, term->place, lane);
    if (term->counter < 0 || trend->counters[term->counter].kind == TREND_NONE) return now;
    const int64_t change = trend->counters[term->counter].change[lane], rounds = trend->rounds;
    const uint64_t then = now + (uint64_t)(change / rounds) * round +
                          (uint64_t)(change % rounds * (int64_t)round / rounds);
    return slot_is_wide(term->place) ? then : (uint32_t)then;
}

static bool side_of(const ptx_form *form, const uint64_t in[], uint64_t result)
{
    if (form->mode == MODE_EQ || form->mode == MODE_NE)
        return (in[0] - in[1]) >> (8 * type_size(form->source_type) - 1) & 1;
    return form_is(form, "min") ? (uint32_t)result == (uint32_t)in[0] : result != 0;
}

static forecast forecast_round(const loop_trend *trend, const warp *w, unsigned lane,
                               uint64_t round)
{
    forecast seen = {0};
    uint64_t values[MAX_TERMS] = {0}, *value = values;
    const loop *l = trend->loop;
    for (size_t at = 0; at < (trend->minds_bounds ? l->terms.count : l->exit_terms); at++) {
        const loop_term *term = &l->terms.items[at];
        const instruction *step = term->step;
        if (!step) {
            *value++ = start_value(trend, w, term, lane, round);
            continue;
        }
        uint64_t in[PADDED_OPERANDS] = {0}, out[PADDED_OPERANDS] = {0};
        for (unsigned i = 0; i < step->in_count; i++) in[i] = values[term->inputs[i]];
        out[0] = step->form.row->lane(
            &(lane_operands){&step->form, in, out, step->in_count, step->out_count});
        const uint64_t result = out[term->result];
        *value++ = slot_is_wide(step->out[term->result]) ? result : (uint32_t)result;
        const bool tests_equality = step->form.mode == MODE_EQ || step->form.mode == MODE_NE;
        if (at < l->exit_terms ? tests_equality : tests_bound(&step->form))
            seen.sides = seen.sides * 2 + side_of(&step->form, in, result);
    }
    LIST_EACH (way_out, &l->exits)
        seen.leaves |= (values[way_out->guard] != 0) == way_out->leaves_when;
    return seen;
}

typedef struct {
    const loop_trend *trend;
    const warp *warp;
    unsigned lane;
    forecast first;
} lane_search;

/// A test of equality holds in one round only. Afterwards its operands have changed sides.
static bool is_over_by(const lane_search *s, uint64_t round)
{
    const forecast then = forecast_round(s->trend, s->warp, s->lane, round);
    return s->first.leaves || then.leaves || then.sides != s->first.sides;
}

/// Lowers @p most to the lane's own number of rounds. Doubling finds the end before a counter
/// wraps.
static uint64_t lane_rounds(const lane_search *s, uint64_t least, uint64_t most)
{
    if (most < MOST_ROUNDS && !is_over_by(s, most - 1)) return most;
    if (is_over_by(s, least - 1)) return 0;
    uint64_t low = least - 1, high = MIN(2 * least, most);
    while (high < most && !is_over_by(s, high)) {
        low = high;
        high = MIN(2 * high, most);
    }
    while (high < MOST_ROUNDS && high - low > 1) {
        const uint64_t middle = (low + high) / 2;
        *(is_over_by(s, middle) ? &high : &low) = middle;
    }
    return high;
}

uint64_t trend_rounds_left(const loop_trend *trend, const warp *w, uint64_t least)
{
    const loop_term *terms = trend->loop->terms.items;
    for (const loop_term *term = terms; term < terms + trend->loop->exit_terms; term++)
        if (term->counter >= 0 && trend->counters[term->counter].kind == TREND_NONE) return 0;
    uint64_t rounds = MOST_ROUNDS;
    FOR_EACH_LANE (lane, w->running.lanes) {
        const lane_search s = {trend, w, lane, forecast_round(trend, w, lane, 0)};
        rounds = lane_rounds(&s, least, rounds);
        if (!rounds) break;
    }
    return rounds < MOST_ROUNDS ? rounds : 0;
}

void trend_advance(const loop_trend *trend, const warp *w, uint64_t watches)
{
    const counter_trend *t = trend->counters;
    LIST_EACH (counter, &trend->loop->counters) {
        FOR_EACH_LANE (lane, t->kind == TREND_NONE ? 0 : w->running.lanes)
            write_lane(w, counter->place, lane,
                       read_lane(w, counter->place, lane) + (uint64_t)t->change[lane] * watches);
        t++;
    }
}
