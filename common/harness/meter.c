#include "harness/meter.h"

#include <stdio.h>
#include <stdlib.h>

void wait_for_device(void)
{
    // A refused launch or an unchecked call shows in the first, a fault in a kernel in the second.
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    if (status == cudaSuccess) return;
    fprintf(stderr, "error: the function left a CUDA error behind: %s\n",
            cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}
