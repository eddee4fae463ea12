// Dense and sparse products, and graphs.
#include "cases.cuh"

__global__ void matvec_by_warp(const float *a, const float *x, float *y, int columns)
{
    const int row = thread_index() / 32;
    float sum = 0;
    for (int c = threadIdx.x % 32; c < columns; c += 32) sum += a[row * columns + c] * x[c];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void matvec_split(const float *a, const float *x, float *y, int rows_each)
{
    float sum = 0;
    for (int r = blockIdx.y * rows_each, end = r + rows_each; r < end; r++)
        sum += a[r * thread_count() + thread_index()] * x[r];
    atomicAdd(&y[thread_index()], sum);
}

__global__ void outer_product(const float *x, const float *y, float *a)
{
    a[thread_row() * thread_count() + thread_index()] = x[thread_row()] * y[thread_index()];
}

__global__ void product_into_memory(const float *a, const float *b, float *c, int n)
{
    const int x = thread_index(), y = thread_row();
    for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k] * b[k * n + x];
}

__global__ void gram_matrix(const float *a, float *c, int depth)
{
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[thread_row() * depth + k] * a[thread_index() * depth + k];
    c[thread_row() * thread_count() + thread_index()] = sum;
}

__global__ void triangular_product(const double *a, const double *b, double *c, int n)
{
    const int x = thread_index(), y = thread_row();
    double sum = 0;
    for (int k = x; k <= y; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

template <class T> __global__ void product_with_edges(const T *a, const T *b, T *c, int n)
{
    __shared__ T left[16][16], right[16][16];
    const int tx = threadIdx.x, ty = threadIdx.y, x = thread_index(), y = thread_row();
    T sum = 0;
    for (int first = 0; first < n; first += 16) {
        left[ty][tx] = y < n && first + tx < n ? a[y * n + first + tx] : 0;
        right[ty][tx] = x < n && first + ty < n ? b[(first + ty) * n + x] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    if (x < n && y < n) c[y * n + x] = sum;
}

template <int PITCH> __global__ void distances_tiled(const float *points, float *out, int depth)
{
    __shared__ float mine[32][PITCH], theirs[32][PITCH];
    const int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int first = 0; first < depth; first += 32) {
        mine[ty][tx] = points[thread_row() * depth + first + tx];
        theirs[ty][tx] = points[(blockIdx.x * 32 + ty) * depth + first + tx];
        __syncthreads();
        for (int k = 0; k < 32; k++) sum += fabsf(mine[ty][k] - theirs[tx][k]);
        __syncthreads();
    }
    out[thread_row() * thread_count() + thread_index()] = sum;
}

template <int ROWS>
__global__ void product_in_strips(const float *a, const float *b, float *c, int n)
{
    float sums[ROWS] = {};
    for (int k = 0; k < n; k++)
        for (int r = 0; r < ROWS; r++)
            sums[r] += a[(blockIdx.y * ROWS + r) * n + k] * b[k * n + thread_index()];
    for (int r = 0; r < ROWS; r++) c[(blockIdx.y * ROWS + r) * n + thread_index()] = sums[r];
}

/// Both factors have k as their slow index. Each of 16 by 16 threads makes R by R results.
template <int R>
__global__ void product_in_patches(const float *a, const float *b, float *c, int depth)
{
    __shared__ float left[16][16 * R], right[16][16 * R];
    const int tx = threadIdx.x, ty = threadIdx.y, n = thread_count() * R;
    float sums[R][R] = {};
    for (int first = 0; first < depth; first += 16) {
        for (int i = 0; i < R; i++) {
            left[ty][16 * i + tx] = a[(first + ty) * n + (blockIdx.y * R + i) * 16 + tx];
            right[ty][16 * i + tx] = b[(first + ty) * n + (blockIdx.x * R + i) * 16 + tx];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < R; i++)
                for (int j = 0; j < R; j++)
                    sums[i][j] += left[k][ty * R + i] * right[k][tx * R + j];
        __syncthreads();
    }
    for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++)
            c[(thread_row() * R + i) * n + thread_index() * R + j] = sums[i][j];
}

__global__ void square_small_matrices(const float *a, float *c)
{
    float m[16];
    for (int k = 0; k < 16; k++) m[k] = a[16 * thread_index() + k];
    for (int k = 0; k < 16; k++) {
        float sum = 0;
        for (int j = 0; j < 4; j++) sum += m[k / 4 * 4 + j] * m[4 * j + k % 4];
        c[16 * thread_index() + k] = sum;
    }
}

__global__ void attend_by_warp(const float2 *q, const float2 *k, const float2 *v, float2 *out,
                               int length)
{
    const float2 query = q[thread_index()];
    float x = 0, y = 0, total = 0;
    for (int i = threadIdx.x % 32; i < 32 * length; i += 32) {
        const float weight = __expf(warp_sum(query.x * k[i].x + query.y * k[i].y) / 8);
        x += weight * v[i].x, y += weight * v[i].y, total += weight;
    }
    out[thread_index()] = {x / total, y / total};
}

struct Sparse {
    const int *starts, *columns;
    const float *values;
};

/// Rows have about `length` entries within `reach` of the diagonal. One in 4,096 has `extra` more.
Sparse sparse(int rows, int length, int reach, int extra = 0)
{
    int entries = 0;
    const int *starts = made<int>(rows + 1, [&](int row) {
        return row ? entries +=
                     length / 2 + mix(row) % (length + 1) + (row % 4096 == 99 ? extra : 0)
                   : 0;
    });
    const int *columns =
        made<int>(entries, [=](size_t i) { return (i * rows / entries + mix(i) % reach) % rows; });
    return {starts, columns, reals(entries)};
}

__global__ void csr_by_thread(Sparse a, const float *x, float *y)
{
    const int row = thread_index();
    float sum = 0;
    for (int k = a.starts[row]; k < a.starts[row + 1]; k++) sum += a.values[k] * x[a.columns[k]];
    y[row] = sum;
}

__global__ void csr_by_warp(Sparse a, const float *x, float *y)
{
    const int row = thread_index() / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = a.starts[row] + lane; k < a.starts[row + 1]; k += 32)
        sum += a.values[k] * x[a.columns[k]];
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}

__global__ void csr_times_dense(Sparse a, const float *x, float *y)
{
    float sum = 0;
    for (int k = a.starts[blockIdx.x]; k < a.starts[blockIdx.x + 1]; k++)
        sum += a.values[k] * x[a.columns[k] * blockDim.x + threadIdx.x];
    y[thread_index()] = sum;
}

__global__ void ellpack(const int *columns, const float *values, const float *x, float *y,
                        int width)
{
    float sum = 0;
    for (int k = 0, i = thread_index(); k < width; k++, i += thread_count())
        sum += values[i] * x[columns[i]];
    y[thread_index()] = sum;
}

__global__ void coordinate_list(const int *rows, const int *columns, const float *values,
                                const float *x, float *y)
{
    const int i = thread_index();
    atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

__global__ void push_ranks(Sparse graph, const float *ranks, float *next)
{
    const int v = thread_index(), first = graph.starts[v], end = graph.starts[v + 1];
    for (int k = first; k < end; k++) atomicAdd(&next[graph.columns[k]], ranks[v] / (end - first));
}

__global__ void expand_level(Sparse graph, const int *levels, int *reached)
{
    const int v = thread_index();
    if (levels[v] != 0) return;
    for (int k = graph.starts[v]; k < graph.starts[v + 1]; k++)
        if (levels[graph.columns[k]] > 4) atomicExch(&reached[graph.columns[k]], 1);
}

void dense_cases()
{
    for (int c : {128, 8192})
        CASE(matvec_by_warp, label("columns", c), each(N / c * 32), reals(N), reals(c),
             output(N / c), c);
    for (int r : {32, 1024})
        CASE(matvec_split, label("rows", r), plane(4096, 4096 / r, 256, 1), reals(N), reals(4096),
             zeros(4096), r);
    CASE(outer_product, "", plane(4096, 4096, 32, 8), reals(4096), reals(4096), output(N));
    CASE(product_into_memory, "", plane(512, 512, 16, 16), reals(M), reals(M), zeros(M), 512);
    for (int d : {64, 250})
        CASE(gram_matrix, label("depth", d), plane(1024, 1024, 16, 16), reals(1024 * d), output(M),
             d);
    CASE(triangular_product, "", plane(1024, 1024, 32, 8), reals<double>(M), reals<double>(M),
         output<double>(M), 1024);
    for (int n : {300, 1000})
        CASE(product_with_edges<float>, label("n", n), plane(n, n, 16, 16), reals(n * n),
             reals(n * n), output(n * n), n);
    CASE(product_with_edges<double>, "double", plane(700, 700, 16, 16), reals<double>(M),
         reals<double>(M), output<double>(M), 700);
    CASE(distances_tiled<32>, "unpadded", plane(1024, 1024, 32, 32), reals(M), output(M), 128);
    CASE(distances_tiled<33>, "padded", plane(2048, 2048, 32, 32), reals(M), output(M), 128);
    CASE(product_in_strips<4>, "4", plane(768, 192, 128, 1), reals(M), reals(M), output(M), 768);
    CASE(product_in_strips<16>, "16", plane(1024, 64, 128, 1), reals(M), reals(M), output(M), 1024);
    CASE(product_in_patches<3>, "3", plane(512, 512, 16, 16), reals(M), reals(M), output(M), 512);
    CASE(product_in_patches<8>, "8", plane(256, 256, 16, 16), reals(M), reals(M), output(M), 512);
    CASE(square_small_matrices, "", each(N / 16), reals(N), output(N));
    CASE(attend_by_warp, "", each(32 * 4096), (float2 *)reals(M), (float2 *)reals(M),
         (float2 *)reals(M), output<float2>(M), 512);
}

void cases()
{
    dense_cases();
    const int R = 1 << 20, FEW = 1 << 16;
    CASE(csr_by_thread, "banded", each(R), sparse(R, 8, 64), reals(R), output(R));
    CASE(csr_by_thread, "long_rows", each(FEW), sparse(FEW, 128, FEW), reals(FEW), output(FEW));
    CASE(csr_by_thread, "skewed", each(R), sparse(R, 4, R, 4000), reals(R), output(R));
    CASE(csr_by_warp, "banded", each(32 * R / 2), sparse(R / 2, 8, 64), reals(R), output(R));
    CASE(csr_by_warp, "long_rows", each(32 * FEW), sparse(FEW, 128, FEW), reals(FEW), output(FEW));
    CASE(csr_by_warp, "skewed", each(32 * FEW), sparse(FEW, 32, FEW, 50000), reals(FEW),
         output(FEW));
    CASE(csr_times_dense, "", {FEW, 64}, sparse(FEW, 16, FEW), reals(M), output(M));
    CASE(ellpack, "", each(R), ints(8 * R, R), reals(8 * R), reals(R), output(R), 8);
    CASE(coordinate_list, "", each(M), made<int>(M, [](int i) { return i / 11; }), ints(M, R),
         reals(M), reals(R), zeros(R));
    CASE(push_ranks, "", each(R), sparse(R, 6, R), reals(R), zeros(R));
    CASE(expand_level, "", each(R), sparse(R, 12, R), ints(R, 10), zeros<int>(R));
}
