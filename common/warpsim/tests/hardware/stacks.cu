// Recursive functions of several shapes, to find how deep each can go before its stack is full.
//
//   stacks SHAPE DEPTH [LIMIT]   recurses so deep, and prints the deepest level that it reached
//
// LIMIT is for cudaDeviceSetLimit(). A LIMIT of 0 first runs a kernel with a large stack instead.
// Each line of stacks.h100.txt is a shape, a limit or -1, and what an H100 reached of 100000
// levels.
#include <stdio.h>
#include <stdlib.h>

__device__ volatile int *deepest;
__device__ int wanted, result;

/// Whether the recursion ends here. A fault does not lose what has been written to the host.
static __device__ __forceinline__ bool is_bottom(int level)
{
    *deepest = level;
    return level >= wanted;
}

// NOLINTBEGIN(misc-no-recursion)
__device__ int keeps_nothing(int level)
{
    return is_bottom(level) ? result : __popc(keeps_nothing(level + 1)) + 5;
}

__device__ int keeps_one(int level)
{
    return is_bottom(level) ? result : keeps_one(level + 1) / level;
}

__device__ int calls_twice(int level, int step)
{
    if (step == 0 || is_bottom(level)) return 1;
    return calls_twice(level + 1, step) / calls_twice(level, step - 1);
}

__device__ double keeps_doubles(int level, double a, double b, double c)
{
    return is_bottom(level) ? a : keeps_doubles(level + 1, a * b, b + c, c - a) * a / b + c;
}

__device__ int keeps_derived(int level)
{
    const int a = level * 3, b = level + 7, c = level ^ 9, d = level << 2, e = level * level;
    return is_bottom(level) ? a + b + c + d + e
                            : (((keeps_derived(level + 1) ^ a) * b ^ c) * d) ^ e;
}

template <int N> __device__ int keeps_array(int level)
{
    int values[N];
    for (int i = 0; i < N; i++) values[i] = level + i;
    return is_bottom(level) ? 0 : values[(unsigned)keeps_array<N>(level + 1) % N];
}

__device__ int keeps_loads(int level, const volatile int *from)
{
    const int a = *from, b = *from, c = *from, d = *from, e = *from, f = *from;
    return is_bottom(level) ? 0 : ((keeps_loads(level + 1, from) * a + b) * c + d) * e + f;
}

__device__ __attribute__((noinline)) int odd(int level);

__device__ __attribute__((noinline)) int even(int level)
{
    return is_bottom(level) ? 1 : odd(level + 1) ^ level;
}

__device__ __attribute__((noinline)) int odd(int level)
{
    return is_bottom(level) ? 0 : even(level + 1) * level;
}

__device__ __attribute__((noinline)) void tail_b(int level);

__device__ __attribute__((noinline)) void tail_a(int level)
{
    if (!is_bottom(level)) tail_b(level + 1);
}

__device__ __attribute__((noinline)) void tail_b(int level)
{
    if (!is_bottom(level)) tail_a(level + 1);
}
// NOLINTEND(misc-no-recursion)

template <int Shape> __global__ void recurse(int one)
{
    if (Shape == 0) result = keeps_nothing(one);
    if (Shape == 1) result = keeps_one(one);
    if (Shape == 2) result = calls_twice(one, one);
    if (Shape == 3) result = (int)keeps_doubles(one, one, one, one);
    if (Shape == 4) result = keeps_derived(one);
    if (Shape == 5) result = keeps_array<16>(one);
    if (Shape == 6) result = keeps_array<400>(one);
    if (Shape == 7) result = keeps_loads(one, &result);
    if (Shape == 8) result = even(one);
    if (Shape == 9) tail_a(one);
    if (Shape == 10 && keeps_one(one) < 0) printf("never\n");
    if (Shape == 11) free(malloc(keeps_one(one) + 1));
    if (Shape == 12) {
        volatile int own[500];
        own[one] = one;
        result = keeps_one(own[one]);
    }
}

__global__ void large_stack(int one)
{
    volatile int values[1000];
    values[one] = 0;
    result = values[one];
}

int main(int argc, char **argv)
{
    void (*const shapes[])(int) = {recurse<0>,  recurse<1>,  recurse<2>, recurse<3>, recurse<4>,
                                   recurse<5>,  recurse<6>,  recurse<7>, recurse<8>, recurse<9>,
                                   recurse<10>, recurse<11>, recurse<12>};
    if (argc < 3) return 2;
    const int depth = atoi(argv[2]), limit = argc > 3 ? atoi(argv[3]) : -1;
    int *level = NULL;
    cudaMallocHost(&level, sizeof *level);
    cudaMemcpyToSymbol(deepest, &level, sizeof level);
    cudaMemcpyToSymbol(wanted, &depth, sizeof depth);
    if (limit == 0) large_stack<<<1, 1>>>(1);
    if (limit > 0) cudaDeviceSetLimit(cudaLimitStackSize, limit);
    shapes[atoi(argv[1])]<<<1, 1>>>(1);
    const cudaError_t error = cudaDeviceSynchronize();
    printf("%d %d\n", *level, error);
    cudaFreeHost(level);
    return 0;
}
