// One warp makes one access in each launch: 1 to 16 bytes a lane, whole and partial warps, regular
// and seeded random addresses. Each launch loads and stores in global and in shared memory.
//
// On the simulator (-DSIMULATED) it prints each launch's counts. On a card, `make records` takes
// the same counts from Nsight Compute.
#include <stdio.h>

#include "random.h"

#ifdef SIMULATED
extern "C" {
#include "warpsim/runtime/warpsim_runtime.h"
}
#endif

enum { LANES = 32, ELEMENTS = 512, ADDRESS_RULES = 16, MASK_RULES = 8 };

struct pattern {
    unsigned short element[LANES];
    unsigned mask;
};

template <typename T>
__global__ void touch(const __grid_constant__ pattern p, const T *in, T *out, unsigned zero)
{
    __shared__ T tile[ELEMENTS];
    if (!(p.mask >> threadIdx.x & 1)) return;
    const unsigned i = p.element[threadIdx.x];
    tile[i] = in[i];
    __syncwarp(p.mask);
    out[i] = tile[i + zero]; // The compiler cannot know that this is the value just stored.
}

static unsigned element_for(int rule, unsigned lane, unsigned row)
{
    const unsigned regular[] = {lane,
                                lane + 1,
                                lane * 2,
                                lane * 3,
                                lane % 16 * row,
                                5,
                                lane / 2,
                                lane / 4 * 2 + lane % 2,
                                lane % 8,
                                lane / 4 * row,
                                31 - lane,
                                lane < 16 ? lane / 2 : lane};
    const unsigned spans[] = {4, 24, 96, ELEMENTS};
    const int regulars = sizeof regular / sizeof regular[0];
    return (rule < regulars ? regular[rule] : next_random() % spans[rule - regulars]) % ELEMENTS;
}

static unsigned mask_for(int rule)
{
    const unsigned masks[MASK_RULES - 2] = {~0U, 0xffff, 0xff, 0x55555555, 0x00ffff00, 0x80000001};
    if (rule < MASK_RULES - 2) return masks[rule];
    const uint64_t random = next_random();
    return (rule % 2 ? random : random & random >> 32) | 1U << 9;
}

static void print_counts(size_t size, int address_rule, int mask_rule)
{
    printf("%zu %d %d", size, address_rule, mask_rule);
#ifdef SIMULATED
    static warpsim_counts before;
    const warpsim_counts now = warpsim_counts_so_far();
#define SHOW(count) printf(" %d", (int)(now.count - before.count))
    SHOW(global_load_sectors), SHOW(global_store_sectors);
    SHOW(shared_load_wavefronts), SHOW(shared_store_wavefronts);
    before = now;
#endif
    putchar('\n');
}

template <typename T> static void run_patterns(const void *in, void *out)
{
    for (int address_rule = 0; address_rule < ADDRESS_RULES; address_rule++) {
        for (int mask_rule = 0; mask_rule < MASK_RULES; mask_rule++) {
            pattern p = {{}, mask_for(mask_rule)};
            for (unsigned lane = 0; lane < LANES; lane++)
                p.element[lane] = element_for(address_rule, lane, 128 / sizeof(T));
            touch<<<1, LANES>>>(p, (const T *)in, (T *)out, 0);
            print_counts(sizeof(T), address_rule, mask_rule);
        }
    }
}

int main(void)
{
    void *in = NULL, *out = NULL;
    cudaMalloc(&in, ELEMENTS * sizeof(uint4));
    cudaMalloc(&out, ELEMENTS * sizeof(uint4));
    cudaMemset(in, 1, ELEMENTS * sizeof(uint4));
    run_patterns<uint8_t>(in, out);
    run_patterns<uint16_t>(in, out);
    run_patterns<uint32_t>(in, out);
    run_patterns<uint64_t>(in, out);
    run_patterns<uint4>(in, out);
    cudaFree(in);
    return cudaFree(out);
}
