// The bounds on rounding, and inputs that need none.
#include <criterion/criterion.h>
#include <math.h>

#include "spec/rounding.h"

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ (*state >> 29);
}

// The worst order there is: positive terms, one at a time, as float atomics add them.
Test(rounding, summable_squares_add_exactly_at_any_size)
{
    const size_t sizes[] = {1, 2, 3, 1000, 1 << 20, (1 << 24) + 1, (1 << 25) + 3};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        uint64_t state = i;
        sum_tally tally = {0};
        float sum = 0, last = 0;
        for (size_t at = 0; at < sizes[i]; at++) {
            last = (float)summable_value(next_random(&state), at, sizes[i], IN_FLOAT, 2);
            sum += last * last;
            tally_add(&tally, (double)last * last);
        }
        cr_assert_eq(rounding_bound(&tally, IN_FLOAT), 0, "n = %zu", sizes[i]);
        cr_assert(within_bound(sum, tally.total, 0));
        cr_assert_not(within_bound(sum - last * last, tally.total, 0), "a dropped element passes");
    }
}

Test(rounding, other_values_get_the_textbook_bound)
{
    enum { TERMS = 1000 };
    sum_tally tally = {0};
    float sum = 0;
    for (int i = 0; i < TERMS; i++) {
        sum += 0.1f;
        tally_add(&tally, 0.1f);
    }
    const double bound = rounding_bound(&tally, IN_FLOAT);
    cr_assert_float_eq(bound, TERMS * 0x1p-24 * 100, 1e-6);
    cr_assert_neq(sum, tally.total);
    cr_assert(within_bound(sum, tally.total, bound));
    cr_assert_not(within_bound(sum - 0.1f, tally.total, bound));
}

Test(rounding, nan_is_never_within_a_bound)
{
    cr_assert_not(within_bound(NAN, 1, INFINITY));
}
