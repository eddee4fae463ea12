// A read that comes before an atomic on the same word. It is safe only if the atomic checks again.
#include "scenario.cuh"

// The first block has the largest value, so in the simulator every one of these gives the maximum.
#define KERNEL(name, body)                   \
    __global__ void name(int *best)          \
    {                                        \
        const int m = 100 - (int)blockIdx.x; \
        body;                                \
    }

// clang-format off
KERNEL(maximum, if (m > *best) atomicMax(best, m))
KERNEL(maximum_of_both, atomicMax(best, max(m, *best)))
KERNEL(retry, for (int seen = *best; m > seen;) seen = atomicCAS(best, seen, m))
KERNEL(float_maximum_of_both, atomicMax(best, __float_as_int(fmaxf(m, *(float *)best))))
KERNEL(retry_by_reading, for (int seen; (seen = *best) < m;) atomicCAS(best, seen, m))
KERNEL(retry_volatile, for (int seen; (seen = *(volatile int *)best) < m;) atomicCAS(best, seen, m))
KERNEL(retry_by_exchange, for (int v = m, old; (old = atomicExch(best, v)) > v;) v = old)
KERNEL(claim, if (*best == 0) atomicCAS(best, 0, m))
KERNEL(set_bit, if (!(*best & m)) atomicOr(best, m))
KERNEL(same_value, if (m && *best != 7) atomicExch(best, 7))
KERNEL(same_level, if (m && *best == 0) atomicExch(best, best[9] + 1))
KERNEL(take_slot, if (*best < 2) { const int at = atomicAdd(best, 1); if (at < 2) best[1 + at] = m; })
KERNEL(exchange, if (m > *best) atomicExch(best, m))
KERNEL(exchange_of_both, atomicExch(best, max(m, *best)))
KERNEL(exchange_sum, atomicExch(best, *best + m))
KERNEL(exchange_volatile, if (m > *(volatile int *)best) atomicExch(best, m))
KERNEL(exchange_atomic_read, if (m > atomicAdd(best, 0)) atomicExch(best, m))
KERNEL(exchange_volatile_float, atomicExch((float *)best, fmaxf(m, *(volatile float *)best)))
KERNEL(exchange_and_put_back, const int old = atomicExch(best, m); if (old > m) atomicExch(best, old))
KERNEL(one_try, const int seen = *best; if (m > seen) atomicCAS(best, seen, m))
KERNEL(one_try_volatile, const int seen = *(volatile int *)best; if (m > seen) atomicCAS(best, seen, m))
KERNEL(one_try_each, for (int v = m; v < 200; v += 50) { const int seen = *best; if (v > seen) atomicCAS(best, seen, v); })
KERNEL(add_difference, const int seen = *best; if (m > seen) atomicAdd(best, m - seen))
KERNEL(add_if_room, if (*best < m) atomicAdd(best, 1))
// clang-format on

#define SAFE(name)                               \
    {                                            \
#name, launch < name, 4, 1>, "clean", "" \
    }
#define STALE(name)                                                                \
    {                                                                              \
#name, launch < name, 4, 1>, "error", "may have changed since it was read" \
    }

static const scenario ALL[] = {
    SAFE(maximum),
    SAFE(maximum_of_both),
    SAFE(retry),
    SAFE(float_maximum_of_both),
    SAFE(retry_by_reading),
    SAFE(retry_volatile),
    SAFE(retry_by_exchange),
    SAFE(claim),
    SAFE(set_bit),
    SAFE(same_value),
    SAFE(same_level),
    SAFE(take_slot),
    STALE(exchange),
    STALE(exchange_of_both),
    STALE(exchange_sum),
    STALE(exchange_volatile),
    STALE(exchange_atomic_read),
    STALE(exchange_volatile_float),
    STALE(exchange_and_put_back),
    STALE(one_try),
    STALE(one_try_volatile),
    STALE(one_try_each),
    STALE(add_difference),
    STALE(add_if_room),
};

int main(int, char **argv)
{
    return run_scenario(ALL, argv[1]);
}
