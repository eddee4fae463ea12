// Kernels that compute far more than they load, with lanes that agree and lanes that diverge.
#include "cases.cuh"

template <class T> __global__ void mandelbrot(int *counts, int limit)
{
    const T re = T(3) * thread_index() / thread_count() - 2,
            im = T(3) * thread_row() / thread_count() - T(1.5);
    T x = 0, y = 0;
    int n = 0;
    for (; n < limit && x * x + y * y < 4; n++) {
        const T next = x * x - y * y + re;
        y = 2 * x * y + im, x = next;
    }
    counts[thread_row() * thread_count() + thread_index()] = n;
}

__global__ void price_options(const float *spots, float *prices)
{
    const float spot = 50 + 100 * spots[thread_index()], years = 0.5f + threadIdx.x * 0.01f;
    const float spread = 0.3f * sqrtf(years), d = (logf(spot / 100) + 0.065f * years) / spread;
    prices[thread_index()] = spot * normcdff(d) - 100 * expf(-0.02f * years) * normcdff(d - spread);
}

__global__ void gelu_with_double_literals(float *x)
{
    const double v = x[thread_index()];
    x[thread_index()] = 0.5 * v * (1 + tanh(0.79788456 * (v + 0.044715 * v * v * v)));
}

__global__ void gamma_curve(float *x, float power)
{
    x[thread_index()] = powf(x[thread_index()], power);
}

template <bool FAST> __global__ void fourier_series(float *x, int terms)
{
    const float v = x[thread_index()];
    float sum = 0;
    for (int k = 1; k <= terms; k++) sum += FAST ? __fdividef(__sinf(k * v), k) : sinf(k * v) / k;
    x[thread_index()] = sum;
}

__constant__ float COEFFICIENTS[256] = {1, 0.5f, 0.25f};

__global__ void horner(float *x, int degree)
{
    const float v = x[thread_index()];
    float sum = 0;
    for (int k = degree; k >= 0; k--) sum = sum * v + COEFFICIENTS[k];
    x[thread_index()] = sum;
}

__global__ void integrate_pi(double *total, int n)
{
    double sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) {
        const double x = (i + 0.5) / n;
        sum += 4 / (1 + x * x);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void throw_darts(int *hits, int throws)
{
    unsigned long long state = mix(thread_index());
    int inside = 0;
    for (int k = 0; k < throws; k++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        const float x = (unsigned)(state >> 40) * 0x1p-24f,
                    y = (unsigned)(state >> 16 & 0xffffff) * 0x1p-24f;
        inside += x * x + y * y < 1;
    }
    hits[thread_index()] = inside;
}

__global__ void stir_bits(unsigned *x, int turns)
{
    unsigned a = x[thread_index()], b = threadIdx.x;
    for (int k = 0; k < turns; k++) a += b, b = (b << 13 | b >> 19) ^ a, a ^= a >> 7;
    x[thread_index()] = a;
}

template <class T> __global__ void power_modulo(T *x, T modulus)
{
    T base = x[thread_index()], result = 1;
    for (unsigned exponent = 1000 + threadIdx.x; exponent;
         exponent /= 2, base = base * base % modulus)
        if (exponent % 2) result = result * base % modulus;
    x[thread_index()] = result;
}

__global__ void common_divisors(int *x)
{
    int a = x[thread_index()], b = thread_index() + 1;
    for (int rest; b; a = b, b = rest) rest = a % b;
    x[thread_index()] = a;
}

__global__ void collatz(int *lengths)
{
    int steps = 0;
    for (long long v = thread_index() + 1; v != 1; steps++) v = v % 2 ? 3 * v + 1 : v / 2;
    lengths[thread_index()] = steps;
}

__global__ void trial_division(char *prime)
{
    const unsigned v = 2 * thread_index() + 3;
    unsigned d = 3;
    while (d * d <= v && v % d) d += 2;
    prime[thread_index()] = d * d > v;
}

__global__ void four_ways(const int *kinds, float *x)
{
    float v = x[thread_index()];
    switch (kinds[thread_index()]) {
    case 0:
        for (int k = 0; k < 40; k++) v = v * v * 0.5f + 0.1f;
        break;
    case 1:
        for (int k = 0; k < 10; k++) v = sqrtf(v + 1);
        break;
    case 2:
        for (int k = 0; k < 10; k++) v = expf(-v);
        break;
    default:
        for (int k = 0; k < 10; k++) v = 1 / (v + 1);
    }
    x[thread_index()] = v;
}

__global__ void newton_until_close(double *x)
{
    const double v = 1 + 1e6 * x[thread_index()];
    double root = v;
    while (fabs(root * root - v) > 1e-9 * v) root = (root + v / root) / 2;
    x[thread_index()] = root;
}

__global__ void nearest_centre(const float4 *points, const float4 *centres, int *nearest, int count)
{
    const float4 p = points[thread_index()];
    float least = INFINITY;
    int best = 0;
    for (int k = 0; k < count; k++) {
        const float x = p.x - centres[k].x, y = p.y - centres[k].y, z = p.z - centres[k].z;
        if (x * x + y * y + z * z < least) least = x * x + y * y + z * z, best = k;
    }
    nearest[thread_index()] = best;
}

__global__ void hamming_neighbours(const unsigned long long *codes, int *near, int count)
{
    const unsigned long long mine = codes[thread_index()];
    int found = 0;
    for (int k = 0; k < count; k++) found += __popcll(mine ^ codes[k]) < 24;
    near[thread_index()] = found;
}

/// Holds a ring of values in registers. With too few of those, part of it spills to local memory.
template <int SIZE> __global__ void __launch_bounds__(512) ring_of_springs(float *x, int steps)
{
    float v[SIZE];
    x += blockIdx.x * SIZE * 512 + threadIdx.x;
#pragma unroll
    for (int k = 0; k < SIZE; k++) v[k] = x[k * 512];
    for (int s = 0; s < steps; s++) {
#pragma unroll
        for (int k = 0; k < SIZE; k++) v[k] = 0.5f * v[k] + 0.4f * v[(k + 7) % SIZE];
    }
#pragma unroll
    for (int k = 0; k < SIZE; k++) x[k * 512] = v[k];
}

__global__ void edit_distance(const char *text, int *distances, int length)
{
    const char *word = text + thread_index() * length;
    int row[65];
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 0; i < length; i++)
        for (int j = 1, diagonal = row[0]++; j <= length; j++) {
            const int best = min(min(row[j], row[j - 1]) + 1, diagonal + (word[i] != text[j - 1]));
            diagonal = row[j], row[j] = best;
        }
    distances[thread_index()] = row[length];
}

__device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(int *x)
{
    x[thread_index()] = fibonacci(6 + x[thread_index()]);
}

__global__ void fourier_in_shared(float2 *x)
{
    __shared__ float2 tile[512];
    const int t = threadIdx.x;
    x += blockIdx.x * 512;
    tile[t] = x[t], tile[t + 256] = x[t + 256];
    for (int half = 256; half > 0; half /= 2) {
        __syncthreads();
        const int k = t & (half - 1), i = 2 * t - k;
        const float2 a = tile[i], b = tile[i + half];
        const float c = __cosf(-3.14159265f * k / half), s = __sinf(-3.14159265f * k / half);
        tile[i] = {a.x + b.x, a.y + b.y};
        tile[i + half] = {(a.x - b.x) * c - (a.y - b.y) * s, (a.x - b.x) * s + (a.y - b.y) * c};
    }
    __syncthreads();
    x[t] = tile[t], x[t + 256] = tile[t + 256];
}

void cases()
{
    const int R = 1 << 20;
    CASE(mandelbrot<float>, "float", plane(2048, 2048, 16, 16), output<int>(M), 256);
    CASE(mandelbrot<double>, "double", plane(1024, 1024, 256, 1), output<int>(R), 1000);
    CASE(price_options, "", each(N), reals(N), output(N));
    CASE(gelu_with_double_literals, "", each(N), reals(N));
    CASE(gamma_curve, "", each(N), reals(N), 2.2f);
    CASE(fourier_series<false>, "exact", each(R), reals(R), 64);
    CASE(fourier_series<true>, "fast", each(M), reals(M), 64);
    for (int d : {15, 255}) CASE(horner, label("degree", d), each(M), reals(M), d);
    for (int g : {32, 1024})
        CASE(integrate_pi, label("grid", g), {g, 256}, zeros<double>(1), 2 * N);
    for (int g : {66, 2048})
        CASE(throw_darts, label("grid", g), {g, 128}, output<int>(128 * g), 1000);
    CASE(stir_bits, "", each(M), ints<unsigned>(M, N), 100);
    CASE(power_modulo<unsigned>, "32", each(M), ints<unsigned>(M, 60000), 65521);
    CASE(power_modulo<size_t>, "64", each(M), ints<size_t>(M, N), 4294967291);
    CASE(common_divisors, "", each(M), ints(M, 1 << 30));
    CASE(collatz, "", each(R), output<int>(R));
    CASE(trial_division, "", each(R / 2), output<char>(R));
    for (int k : {1, 4})
        CASE(four_ways, label("kinds", k), each(2 * M), ints(2 * M, k), reals(2 * M));
    CASE(newton_until_close, "", each(M), reals<double>(M));
    CASE(nearest_centre, "", each(R), (float4 *)reals(M), (float4 *)reals(512), output<int>(R),
         128);
    CASE(hamming_neighbours, "", each(R / 4), (unsigned long long *)ints<unsigned>(R, 1ULL << 32),
         output<int>(R), 512);
    CASE(ring_of_springs<96>, "96", each(R / 8, 512), reals(12 * R), 50);
    CASE(ring_of_springs<160>, "spilling", each(R / 16, 512), reals(10 * R), 50);
    CASE(edit_distance, "", each(R / 8), ints<char>(M, 4), output<int>(R), 32);
    CASE(recurse, "", each(R / 4), ints(R / 4, 5));
    CASE(fourier_in_shared, "", each(M), (float2 *)reals(N));
}
