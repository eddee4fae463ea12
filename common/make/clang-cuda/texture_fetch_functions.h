// Lets clang-tidy 14 parse CUDA 13 code. clang's own CUDA wrapper includes this header, which the
// toolkit has dropped, so it is also the place to declare what nvcc provides and clang does not.

#define NVCC_MIN_AND_MAX(type)     \
    __host__ type min(type, type); \
    __host__ type max(type, type);
NVCC_MIN_AND_MAX(int)
NVCC_MIN_AND_MAX(unsigned)
NVCC_MIN_AND_MAX(unsigned long)
NVCC_MIN_AND_MAX(long long)

#define NVCC_WARP_REDUCTION(name)                    \
    __attribute__((device)) int name(unsigned, int); \
    __attribute__((device)) unsigned name(unsigned, unsigned);
NVCC_WARP_REDUCTION(__reduce_add_sync)
NVCC_WARP_REDUCTION(__reduce_min_sync)
NVCC_WARP_REDUCTION(__reduce_max_sync)

template <class type> __attribute__((device)) type __ldcs(const type *);
__attribute__((device)) float __ldcg(const float *);
__attribute__((device)) void __stcs(float *, float);

template <class... types>
__attribute__((device)) void __nv_tex_surf_handler(const char *, types...);
#include <surface_indirect_functions.h>

__attribute__((device)) unsigned __clusterRelativeBlockRank(), __clusterSizeInBlocks();
__attribute__((device)) float4 atomicAdd(float4 *, float4);
