// Thrust sorts the keys.
// expect: sort_blocks: fail correct
// says: Thrust or CUB
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "lab.h"

void sort_blocks(int *keys, int *scratch, size_t n)
{
    thrust::sort(thrust::device, keys, keys + n);
}
