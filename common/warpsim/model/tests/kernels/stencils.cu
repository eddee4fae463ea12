// Stencils, convolutions and image filters. Images are SIDE by SIDE, and cubes 256 on each edge.
#include "cases.cuh"

enum { SIDE = 4096 };
__constant__ float MASK[128] = {0.5f, 0.25f, 0.125f};

template <class T> __device__ T pixel(const T *image, int x, int y)
{
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? image[y * SIDE + x] : 0;
}

__global__ void filter_signal(const float *x, const float *taps, float *y, int count)
{
    float sum = 0;
    for (int k = 0; k < count; k++) sum += x[thread_index() + k] * taps[k];
    y[thread_index()] = sum;
}

template <int TAPS> __global__ void filter_from_tile(const float *x, float *y)
{
    __shared__ float tile[256 + TAPS];
    for (int k = threadIdx.x; k < 256 + TAPS; k += 256) tile[k] = x[blockIdx.x * 256 + k];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += tile[threadIdx.x + k] * MASK[k];
    y[thread_index()] = sum;
}

__global__ void heat_step(const float *in, float *out)
{
    const int x = thread_index(), y = thread_row(), i = y * SIDE + x;
    if (x > 0 && y > 0 && x < SIDE - 1 && y < SIDE - 1)
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE]);
}

__global__ void red_black_step(double *a, int side)
{
    const int y = thread_row() + 1, i = y * side + 2 * thread_index() + y % 2 + 1;
    a[i] = (a[i - 1] + a[i + 1] + a[i - side] + a[i + side]) / 4;
}

__global__ void box_blur(const unsigned char *in, unsigned char *out, int radius)
{
    const int x = thread_index(), y = thread_row();
    int sum = 0, count = 0;
    for (int v = max(y - radius, 0); v <= min(y + radius, SIDE - 1); v++)
        for (int u = max(x - radius, 0); u <= min(x + radius, SIDE - 1); u++)
            sum += in[v * SIDE + u], count++;
    out[y * SIDE + x] = sum / max(count, 1);
}

template <int WIDTH> __global__ void convolve_plain(const float *in, float *out)
{
    const int x = thread_index(), y = thread_row();
    float sum = 0;
    for (int v = 0; v < WIDTH; v++)
        for (int u = 0; u < WIDTH; u++)
            sum += pixel(in, x + u - WIDTH / 2, y + v - WIDTH / 2) * MASK[v * WIDTH + u];
    out[y * SIDE + x] = sum;
}

template <int WIDTH> __global__ void convolve_with_halo(const float *in, float *out)
{
    const int span = 15 + WIDTH;
    __shared__ float tile[span][span];
    for (int k = threadIdx.y * 16 + threadIdx.x; k < span * span; k += 256)
        tile[k / span][k % span] = pixel(in, blockIdx.x * 16 + k % span - WIDTH / 2,
                                         blockIdx.y * 16 + k / span - WIDTH / 2);
    __syncthreads();
    float sum = 0;
    for (int v = 0; v < WIDTH; v++)
        for (int u = 0; u < WIDTH; u++)
            sum += tile[threadIdx.y + v][threadIdx.x + u] * MASK[v * WIDTH + u];
    out[thread_row() * SIDE + thread_index()] = sum;
}

__global__ void blur_columns_sliding(const float *__restrict__ in, float *__restrict__ out)
{
    const int x = thread_index(), top = 16 * blockIdx.y;
    float window[24];
    for (int k = 0; k < 24; k++) window[k] = pixel(in, x, top + k - 4);
    for (int r = 0; r < 16; r++) {
        float sum = 0;
        for (int k = 0; k < 9; k++) sum += window[r + k] * MASK[k];
        out[(top + r) * SIDE + x] = sum;
    }
}

__global__ void sobel(const float *in, float *out)
{
    const int x = thread_index(), y = thread_row();
    float across = 0, down = 0;
    for (int k = -1; k <= 1; k++) {
        across += (k ? 1 : 2) * (pixel(in, x + 1, y + k) - pixel(in, x - 1, y + k));
        down += (k ? 1 : 2) * (pixel(in, x + k, y + 1) - pixel(in, x + k, y - 1));
    }
    out[y * SIDE + x] = sqrtf(across * across + down * down);
}

__global__ void median_filter(const int *in, int *out)
{
    int v[9];
    for (int k = 0; k < 9; k++)
        v[k] = pixel(in, thread_index() + k % 3 - 1, thread_row() + k / 3 - 1);
    for (int pass = 0; pass < 5; pass++)
        for (int k = 0; k < 8; k++) {
            const int low = min(v[k], v[k + 1]);
            v[k + 1] = max(v[k], v[k + 1]), v[k] = low;
        }
    out[thread_row() * SIDE + thread_index()] = v[4];
}

__global__ void game_of_life(const char *in, char *out, int side)
{
    const int x = thread_index(), y = thread_row();
    int alive = 0;
    for (int k = 0; k < 9; k++)
        alive += in[(y + k / 3 - 1 + side) % side * side + (x + k % 3 - 1 + side) % side];
    out[y * side + x] = alive == 3 || (alive == 4 && in[y * side + x]);
}

__global__ void max_pool(const float *in, float *out)
{
    const float *p = in + 2 * thread_row() * SIDE + 2 * thread_index();
    out[thread_row() * SIDE / 2 + thread_index()] =
        fmaxf(fmaxf(p[0], p[1]), fmaxf(p[SIDE], p[SIDE + 1]));
}

__global__ void enlarge_smoothly(const float *in, float *out)
{
    const float x = thread_index() * 0.37f, y = thread_row() * 0.37f, s = x - floorf(x),
                t = y - floorf(y);
    const float *p = in + (int)y * 2048 + (int)x;
    out[thread_row() * SIDE + thread_index()] =
        (1 - t) * ((1 - s) * p[0] + s * p[1]) + t * ((1 - s) * p[2048] + s * p[2049]);
}

__global__ void laplace_cube(const float *in, float *out)
{
    const int i = ((blockIdx.z + 1) * 256 + thread_row()) * 256 + thread_index();
    out[i] = in[i - 1] + in[i + 1] + in[i - 256] + in[i + 256] + in[i - 65536] + in[i + 65536] -
             6 * in[i];
}

__global__ void march_through_cube(const float *in, float *out)
{
    int i = 65536 + thread_row() * 256 + thread_index();
    float below = in[i - 65536], here = in[i];
    for (int z = 1; z < 255; z++, i += 65536) {
        const float above = in[i + 65536];
        out[i] = in[i - 1] + in[i + 1] + in[i - 256] + in[i + 256] + below + above - 6 * here;
        below = here, here = above;
    }
}

__global__ void diffuse_in_shared(float *x, int steps)
{
    __shared__ float tile[2][512];
    const int t = threadIdx.x;
    tile[0][t] = x[thread_index()];
    for (int s = 0; s < steps; s++) {
        __syncthreads();
        tile[(s + 1) % 2][t] = 0.5f * (tile[s % 2][max(t - 1, 0)] + tile[s % 2][min(t + 1, 511)]);
    }
    x[thread_index()] = tile[steps % 2][t];
}

__global__ void convolve_channels(const float *in, const float *weights, float *out, int channels)
{
    const int x = thread_index(), y = thread_row();
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int k = 0; k < 9; k++)
            sum += in[(c * 130 + y + k / 3) * 130 + x + k % 3] *
                   weights[(blockIdx.z * channels + c) * 9 + k];
    out[(blockIdx.z * 128 + y) * 128 + x] = fmaxf(sum, 0);
}

__global__ void solve_tridiagonal(float *x, float *factors, int length)
{
    const int step = thread_count(), end = length * step;
    float factor = 0, value = 0;
    for (int i = thread_index(); i < end; i += step)
        factors[i] = factor = 1 / (4 - factor), x[i] = value = (x[i] - value) * factor;
    for (int i = end - 2 * step + thread_index(); i >= 0; i -= step)
        x[i] = value = x[i] - factors[i] * value;
}

void cases()
{
    const Shape image = plane(SIDE, SIDE, 16, 16), strip = plane(SIDE, 1024, 32, 8);
    for (int t : {5, 63})
        CASE(filter_signal, label("taps", t), each(2 * M), reals(2 * M + t), reals(t),
             output(2 * M), t);
    CASE(filter_from_tile<7>, "7", each(N), reals(N + 7), output(N));
    CASE(filter_from_tile<101>, "101", each(M), reals(M + 101), output(M));
    for (int a : {4, 32, 256})
        CASE(heat_step, label("across", a), plane(SIDE, SIDE, a, 256 / a), reals(N), output(N));
    CASE(red_black_step, "", plane(1536, 3072, 32, 8), reals<double>(3074 * 3074), 3074);
    for (int r : {1, 4})
        CASE(box_blur, label("radius", r), strip, ints<unsigned char>(N, 256),
             output<unsigned char>(N), r);
    CASE(convolve_plain<3>, "3", image, reals(N), output(N));
    CASE(convolve_plain<9>, "9", strip, reals(N), output(N));
    CASE(convolve_with_halo<3>, "3", image, reals(N), output(N));
    CASE(convolve_with_halo<11>, "11", plane(SIDE, 1024, 16, 16), reals(N), output(N));
    CASE(blur_columns_sliding, "", plane(SIDE, SIDE / 16, 128, 1), reals(N), output(N));
    CASE(sobel, "", plane(SIDE, SIDE, 32, 32), reals(N), output(N));
    CASE(median_filter, "", image, ints(N), output<int>(N));
    CASE(game_of_life, "", plane(3008, 3008, 32, 4), ints<char>(N, 2), output<char>(N), 3008);
    CASE(max_pool, "", plane(SIDE / 2, SIDE / 2, 16, 16), reals(N), output(M));
    CASE(enlarge_smoothly, "", image, reals(M), output(N));
    CASE(laplace_cube, "", {dim3(8, 32, 254), dim3(32, 8)}, reals(N), output(N));
    CASE(march_through_cube, "", plane(256, 256, 32, 8), reals(N), output(N));
    CASE(diffuse_in_shared, "", each(M, 512), reals(M), 32);
    CASE(convolve_channels, "", {dim3(8, 8, 64), dim3(16, 16)}, reals(32 * 130 * 130),
         reals(64 * 32 * 9), output(64 * 128 * 128), 32);
    CASE(solve_tridiagonal, "", each(2 * M / 128), reals(2 * M), output(2 * M), 128);
}
