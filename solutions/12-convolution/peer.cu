// Times lab 12 against a copy of the image, and NPP if the toolkit has it. A case's variant is its
// radius.

#include "bench/bench.h"
#include "bench/library_copy.cuh"

static void copy_image(const float *image, const float *, float *out, size_t rows, size_t columns,
                       int)
{
    library_copy(image, out, rows, columns);
}

#if __has_include(<nppi_filtering_functions.h>)
#include <nppi_filtering_functions.h>

static NppStreamContext default_stream(void)
{
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    return {.nMultiProcessorCount = card.multiProcessorCount,
            .nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor,
            .nMaxThreadsPerBlock = card.maxThreadsPerBlock,
            .nSharedMemPerBlock = card.sharedMemPerBlock,
            .nCudaDevAttrComputeCapabilityMajor = card.major,
            .nCudaDevAttrComputeCapabilityMinor = card.minor};
}

/** NPP flips the mask, and repeats the edge where we take zeros. The work is the same. */
static void library_filter(const float *image, const float *mask, float *out, size_t rows,
                           size_t columns, int radius)
{
    static const NppStreamContext stream = default_stream();
    const NppiSize size = {(int)columns, (int)rows}, mask_size = {2 * radius + 1, 2 * radius + 1};
    const int pitch = columns * sizeof *image;
    const NppStatus status =
        nppiFilterBorder_32f_C1R_Ctx(image, pitch, size, {0, 0}, out, pitch, size, mask, mask_size,
                                     {radius, radius}, NPP_BORDER_REPLICATE, stream);
    if (status == NPP_SUCCESS) return;
    fprintf(stderr, "NPP failed with status %d\n", status);
    exit(EXIT_FAILURE);
}
#define NPP_FILTER                                           \
    {                                                        \
        "nppiFilterBorder", ROLE_ASIDE,                      \
        {                                                    \
            (void *)library_filter, "convolve_fast", 0, true \
        }                                                    \
    }
#else
#define NPP_FILTER \
    {              \
    }
#endif

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 12,
        .contestants =
            {
                {"convolve_direct", ROLE_NAIVE},
                {"convolve_tiled", ROLE_BETTER},
                {"convolve_fast", ROLE_FAST},
                {LIBRARY_COPY_NAME, ROLE_LIBRARY, {(void *)copy_image, "convolve_fast", 0, true}},
                NPP_FILTER,
            },
        .cases = {{1 << 26, RANDOM, 1, "radius 1"},
                  {1 << 26, RANDOM, 3, "radius 3"},
                  {1 << 26, RANDOM, 7, "radius 7"},
                  {8191 * 8191, RANDOM, 1, "radius 1 with odd sides"}},
    };
    return bench_main(&contest, argc, argv);
}
