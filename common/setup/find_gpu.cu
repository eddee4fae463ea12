// Says in one line whether a GPU works, and exits 0 if so. If there is one that does not, it gives
// the remedy on stderr. The grader reads the line: see grader/build/card.c.

#include <stdio.h>

enum { OLDEST_CARD = CUDART_VERSION >= 13000 ? 75 : 50 };

int main(void)
{
    cudaDeviceProp card;
    cudaError_t status = cudaGetDeviceProperties(&card, 0);
    // A card may be listed and yet be busy or broken; this call starts it.
    if (status == cudaSuccess) status = cudaFree(NULL);
    if (status == cudaSuccess && card.major * 10 + card.minor >= OLDEST_CARD) {
        printf("GPU of compute capability %d.%d: %s\n", card.major, card.minor, card.name);
        return 0;
    }
    int driver = 0;
    cudaDriverGetVersion(&driver);
    const bool is_absent = driver == 0 || status == cudaErrorNoDevice;
    printf("no GPU works, so labs run on the simulator%s\n", is_absent ? ": none is needed" : "");
    if (!is_absent)
        fprintf(stderr, "The GPU cannot be used: %s.%s\n",
                status == cudaSuccess ? "this nvcc no longer compiles for it"
                                      : cudaGetErrorString(status),
                status == cudaSuccess || driver < CUDART_VERSION
                    ? " Set NVCC to an older toolkit's nvcc, or use a newer card and driver."
                    : "");
    return 1;
}
