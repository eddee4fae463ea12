/**
 * @file steps.cuh
 * @brief The `main` of a lab's steps.cu, which tries the helpers of an answer one by one.
 *
 * For each helper, a small kernel leaves its results in `seen`, and expect() compares them. All of
 * this is in a namespace, so that no name in the answer can clash with it.
 */
#ifndef HARNESS_STEPS_CUH
#define HARNESS_STEPS_CUH

#include <math.h>

#include "cuda_check.h"

namespace steps
{

enum { MOST_SEEN = 70000, UNTOUCHED = -999 };

/** @brief A matrix of results, row after row. Each check finds it full of UNTOUCHED. */
__managed__ __align__(16) float seen[MOST_SEEN];

bool are_all_right = true;

/** @brief Each steps.cu defines this. */
void try_helpers(void);

void clear_seen(void)
{
    for (float &each : seen) each = UNTOUCHED;
}

void print_difference(double got, double wanted)
{
    if (got == UNTOUCHED)
        printf("nothing was written, and it should be %g\n", wanted);
    else if (wanted == UNTOUCHED)
        printf("nothing should be written there\n");
    else
        printf("it is %g, and should be %g\n", got, wanted);
}

/**
 * @brief Waits for the last kernel, and says whether it left `right(row, column)` in `seen`.
 * @param share How far a result may be off, as a share of the right one.
 */
template <typename rule>
void expect(const char *helper, int rows, int columns, rule right, double share = 0)
{
    CUDA_CHECK(cudaDeviceSynchronize());
    int i = 0;
    for (; i < rows * columns; i++) {
        const double wanted = right(i / columns, i % columns);
        if (seen[i] == wanted || fabs(seen[i] / wanted - 1) < share) continue;
        if (rows == 1)
            printf("%s: WRONG at index %d: ", helper, i);
        else
            printf("%s: WRONG in row %d, column %d: ", helper, i / columns, i % columns);
        print_difference(seen[i], wanted);
        are_all_right = false;
        break;
    }
    if (i == rows * columns) printf("%s: ok\n", helper);
    clear_seen();
}

} // namespace steps

int main(void)
{
    steps::clear_seen();
    steps::try_helpers();
    return steps::are_all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
