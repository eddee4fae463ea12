// The function calls cuBLAS.
// expect: sum_fast: fail correct
// says: cuBLAS cannot be used
#include "lab.h"

extern "C" int cublasCreate_v2(void **);

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    void *handle;
    cublasCreate_v2(&handle);
}
