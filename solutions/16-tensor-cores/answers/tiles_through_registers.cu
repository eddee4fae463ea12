// Padded tiles, but plain loads and stores fill them, so nothing is copied ahead of time.
// expect: hgemm_pipelined: fail efficient
// says: no async copy
#include <mma.h>

#include "lab.h"

using namespace nvcuda;

enum { SIDE = 64, PITCH = 24 };

__global__ void tiled(const half *a, const half *bt, float *c, int m, int n, int k)
{
    __shared__ __align__(32) half left[SIDE][PITCH], right[SIDE][PITCH];
    const int top = blockIdx.x * SIDE, first = blockIdx.y * SIDE, down = threadIdx.x / 32 * 16;
    const int row = threadIdx.x / 2, column = threadIdx.x % 2 * 8;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> y;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
    for (auto &sum : sums) wmma::fill_fragment(sum, 0);
    for (int p = column; p < k; p += 16) {
        *(int4 *)&left[row][column] = *(const int4 *)&a[min(top + row, m - 1) * k + p];
        *(int4 *)&right[row][column] = *(const int4 *)&bt[min(first + row, n - 1) * k + p];
        __syncthreads();
        wmma::load_matrix_sync(x, left[down], PITCH);
        for (int j = 0; j < 4; j++) {
            wmma::load_matrix_sync(y, right[16 * j], PITCH);
            wmma::mma_sync(sums[j], x, y, sums[j]);
        }
        __syncthreads();
    }
    for (int j = 0; j < 4; j++)
        if (top + down < m && first + 16 * j < n)
            wmma::store_matrix_sync(&c[(top + down) * n + first + 16 * j], sums[j], n,
                                    wmma::mem_row_major);
}

void hgemm_pipelined(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m * n > 0) tiled<<<dim3((m + 63) / 64, (n + 63) / 64), 128>>>(a, bt, c, m, n, k);
}
