// expect: clean
// Variables in every space, calls of every kind, a large switch and a struct passed by value.
#include <assert.h>

#include "expect.cuh"

struct shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~shape()
    {
    }
};
struct square : shape {
    int side;
    __device__ explicit square(int s) : side(s)
    {
    }
    __device__ int area() const override
    {
        return side * side;
    }
};
struct line : shape {
    __device__ int area() const override
    {
        return 0;
    }
};
struct lookup {
    char tag;
    short values[8];
    double scale;
};

__device__ int twice(int x)
{
    return 2 * x;
}
__device__ int negated(int x)
{
    return -x;
}
__device__ int (*operations[2])(int) = {twice, negated};
__device__ int primes[4] = {2, 3, 5, 7};
__device__ int *third_prime = &primes[2];
__constant__ float weights[4];

__device__ __attribute__((noinline)) lookup doubled(lookup table)
{
    for (short &value : table.values) value *= 2;
    return table;
}

__device__ int is_odd(int n);
__device__ __attribute__((noinline)) int is_even(int n)
{
    return n == 0 ? 1 : is_odd(n - 1);
}
__device__ __attribute__((noinline)) int is_odd(int n)
{
    return n == 0 ? 0 : is_even(n - 1);
}
__host__ __device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__host__ __device__ int pick(int t)
{
    int x = t;
    switch (t % 12) {
    case 0: x += 7; break;
    case 1: x *= x; break;
    case 2: x -= 3; // fall through
    case 3: x ^= 5; break;
    case 4: x /= 3; break;
    case 5: x <<= 2; break;
    case 6: x %= 5; break;
    case 7: x = -x; break;
    case 8: x |= 64; break;
    default: break;
    }
    return x;
}

__global__ void use_everything(lookup table, int *out)
{
    const int t = threadIdx.x;
    assert(t < 64);
    assert(__isConstant(t % 2 ? (const void *)weights : out) == t % 2);
    shape *s = t % 2 ? (shape *)new square(t) : new line;
    out += 6 * t;
    out[0] = s->area();
    delete s;
    out[1] = operations[t % 2](*third_prime);
    out[2] = (int)(doubled(table).values[t % 8] * table.scale * weights[t % 4]);
    out[3] = is_even(t % 9) + 10 * fibonacci(t % 10);
    out[4] = pick(t);
    out[5] = (int)((0x123456789abULL + t) / (t + 1) % 1000);
    if (t == 0) primes[0] = 11;
}

int main()
{
    const float on_host[4] = {1, 2, 3, 4};
    cudaMemcpyToSymbol(weights, on_host, sizeof on_host);
    array<int> out(6 * 64);
    use_everything<<<1, 64>>>({'x', {1, 2, 3, 4, 5, 6, 7, 8}, 1.5}, out.data);
    for (int t = 0; t < 64; t++) {
        EXPECT(out[6 * t] == t % 2 * t * t && out[6 * t + 1] == (t % 2 ? -5 : 10));
        EXPECT(out[6 * t + 2] == 3 * (t % 8 + 1) * (t % 4 + 1));
        EXPECT(out[6 * t + 3] == (t % 9 % 2 == 0) + 10 * fibonacci(t % 10) &&
               out[6 * t + 4] == pick(t));
        EXPECT(out[6 * t + 5] == (int)((0x123456789abULL + t) / (t + 1) % 1000));
    }
    int first = 0;
    cudaMemcpyFromSymbol(&first, primes, sizeof first);
    EXPECT(first == 11);
    return verdict();
}
