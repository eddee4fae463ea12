// Kernels that pass over their arrays once, in order, with all sorts of grids and widths.
#include "cases.cuh"

__global__ void add_vectors(const float *a, const float *b, float *c, int n)
{
    const int i = thread_index();
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void saxpy_strided(const float *x, float *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) y[i] += 2.5f * x[i];
}

__global__ void scale_restrict(const float *__restrict__ x, float *__restrict__ y, size_t n)
{
    for (size_t i = thread_index(); i < n; i += thread_count()) y[i] = 3 * x[i];
}

__global__ void relu_float4(const float4 *x, float4 *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) {
        const float4 v = x[i];
        y[i] = {fmaxf(v.x, 0), fmaxf(v.y, 0), fmaxf(v.z, 0), fmaxf(v.w, 0)};
    }
}

template <int EACH> __global__ void copy_batched(const int *x, int *y)
{
    const int first = blockIdx.x * blockDim.x * EACH + threadIdx.x;
    int v[EACH];
    for (int k = 0; k < EACH; k++) v[k] = x[first + k * blockDim.x];
    for (int k = 0; k < EACH; k++) y[first + k * blockDim.x] = v[k];
}

__global__ void square_own_chunk(const float *x, float *y, int chunk)
{
    for (int i = thread_index() * chunk, end = i + chunk; i < end; i++) y[i] = x[i] * x[i];
}

__global__ void negate_block_chunk(float *x, int chunk)
{
    for (int i = threadIdx.x; i < chunk; i += blockDim.x) x[blockIdx.x * chunk + i] *= -1;
}

__global__ void fill_index(int *y)
{
    y[thread_index()] = thread_index();
}

__global__ void fill_wide(double2 *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) y[i] = {1.0, (double)i};
}

__global__ void invert_bytes(const unsigned char *x, unsigned char *y)
{
    y[thread_index()] = 255 - x[thread_index()];
}

__global__ void to_gray(const unsigned char *rgb, unsigned char *gray, int width)
{
    const int i = thread_row() * width + thread_index();
    gray[i] = 0.21f * rgb[3 * i] + 0.72f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
}

__global__ void triad_double(const double *a, const double *b, double *c)
{
    c[thread_index()] = a[thread_index()] + 1.5 * b[thread_index()];
}

__global__ void adam_step(float *w, float *mean, float *spread, const float *gradient)
{
    const int i = thread_index();
    const float g = gradient[i];
    mean[i] = 0.9f * mean[i] + 0.1f * g;
    spread[i] = 0.999f * spread[i] + 0.001f * g * g;
    w[i] -= 0.01f * mean[i] / (sqrtf(spread[i]) + 1e-8f);
}

__global__ void quantize(const float *x, short *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) y[i] = __float2int_rn(x[i] * 32767);
}

__global__ void add_bias(float *x, const float *bias, size_t columns)
{
    const size_t i = thread_index();
    x[i] += bias[i % columns] * bias[i / columns % columns];
}

__global__ void find_rare(const int *x, int *found, int n)
{
    for (int i = thread_index(); i < n; i += thread_count())
        if (x[i] == 7) atomicMax(found, i);
}

__global__ void clamp_some(float *x, float limit)
{
    if (x[thread_index()] > limit) x[thread_index()] = limit;
}

__global__ void copy_through_tile(const float *x, float *y, int n)
{
    __shared__ float tile[256];
    for (int i = thread_index(); i < n; i += thread_count()) {
        tile[threadIdx.x] = x[i];
        __syncthreads();
        y[i] = tile[255 - threadIdx.x];
        __syncthreads();
    }
}

__global__ void find_pattern(const char *text, const char *pattern, char *matches, int length)
{
    int k = 0;
    while (k < length && text[thread_index() + k] == pattern[k]) k++;
    matches[thread_index()] = k == length;
}

__global__ void pack_signs(const int *x, unsigned *bits)
{
    const unsigned votes = __ballot_sync(ALL_LANES, x[thread_index()] > 50);
    if (threadIdx.x % 32 == 0) bits[thread_index() / 32] = votes;
}

void cases()
{
    for (int block : {32, 96, 256, 1024})
        CASE(add_vectors, label("block", block), each(N - 5, block), reals(N), reals(N), output(N),
             N - 5);
    CASE(add_vectors, "small", each(M), reals(M), reals(M), output(M), M);
    for (int grid : {24, 132, 400, 4096})
        CASE(saxpy_strided, label("grid", grid), {grid, 256}, reals(N), reals(N), N);
    CASE(saxpy_strided, "one_block", {1, 1024}, reals(M), reals(M), M);
    for (int grid : {64, 256, 1056})
        CASE(scale_restrict, label("grid", grid), {grid, 128}, reals(N), output(N), N);
    for (int grid : {66, 528, 16384})
        CASE(relu_float4, label("grid", grid), {grid, 256}, (float4 *)reals(N), output<float4>(M),
             M);
    CASE(copy_batched<2>, "2", each(N / 2), ints(N), output<int>(N));
    CASE(copy_batched<16>, "16", each(N / 16, 128), ints(N), output<int>(N));
    for (int chunk : {4, 16, 256})
        CASE(square_own_chunk, label("chunk", chunk), each(N / chunk), reals(N), output(N), chunk);
    for (int grid : {128, 2048})
        CASE(negate_block_chunk, label("grid", grid), {grid, 512}, reals(N), N / grid);
    for (int block : {64, 512})
        CASE(fill_index, label("block", block), each(N, block), output<int>(N));
    for (int grid : {16, 1024})
        CASE(fill_wide, label("grid", grid), {grid, 256}, output<double2>(M), M);
    CASE(invert_bytes, "", each(N), ints<unsigned char>(N, 256), output<unsigned char>(N));
    CASE(to_gray, "", plane(4096, 4096, 16, 16), ints<unsigned char>(3 * N, 256),
         output<unsigned char>(N), 4096);
    CASE(triad_double, "", each(N / 2), reals<double>(N / 2), reals<double>(N / 2),
         output<double>(N / 2));
    CASE(adam_step, "", each(2 * M, 512), reals(2 * M), reals(2 * M), reals(2 * M), reals(2 * M));
    CASE(quantize, "", {1024, 256}, reals(N), output<short>(N), N);
    CASE(add_bias, "", each(N), reals(N), reals(1000), 1000);
    for (int grid : {100, 2000})
        CASE(find_rare, label("grid", grid), {grid, 512}, ints(N, 100000), zeros<int>(1), N);
    CASE(clamp_some, "", each(N), reals(N), 0.95f);
    for (int grid : {264, 2048})
        CASE(copy_through_tile, label("grid", grid), {grid, 256}, reals(N), output(N), N);
    CASE(find_pattern, "", each(N), ints<char>(N + 12, 4), ints<char>(12, 4), output<char>(N), 12);
    CASE(pack_signs, "", each(N, 384), ints(N + 384), output<unsigned>(N / 32 + 12));
}
