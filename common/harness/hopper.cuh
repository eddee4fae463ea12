/**
 * @file hopper.cuh
 * @brief Names for barriers in memory, tensor maps and `wgmma`. They need the target `sm_90a`.
 *
 * Every tile in shared memory has rows of 128 bytes, and starts at a multiple of TILE_ALIGNMENT.
 * It is swizzled: the 16-byte part p of row r lies at place `p ^ (r % 8)` of that row. The grader
 * always uses its own copy of this header.
 */
#ifndef HARNESS_HOPPER_CUH
#define HARNESS_HOPPER_CUH

#include <cuda.h>
#include <stdint.h>

#include "ampere.cuh"
#include "cuda_check.h"

enum { TILE_ROW_BYTES = 128, TILE_ALIGNMENT = 8 * TILE_ROW_BYTES };

/**
 * @brief A barrier in shared memory. It counts in phases, from 0. A phase ends when enough threads
 * have arrived, and so have all the bytes that they said to expect.
 */
typedef uint64_t mbarrier;

/** @brief One thread calls this. A `__syncthreads()` must follow before others use the barrier. */
__device__ __forceinline__ void mbarrier_init(mbarrier *barrier, unsigned arrivals)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals)
                 : "memory");
    // The copy engine and the cluster's other blocks must see it too.
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/** @brief Counts one arrival, and does not wait. */
__device__ __forceinline__ void mbarrier_arrive(mbarrier *barrier)
{
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}

/** @brief Counts one arrival, and makes the present phase wait for @p bytes more. */
__device__ __forceinline__ void mbarrier_arrive_expecting(mbarrier *barrier, unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
                 "r"(bytes)
                 : "memory");
}

/** @brief Arrives at the barrier that has the same place in block @p rank of the cluster. */
__device__ __forceinline__ void mbarrier_arrive_in_block(mbarrier *barrier, unsigned rank)
{
    asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(barrier)),
                 "r"(rank)
                 : "memory");
}

/** @brief Whether phase number @p phase has ended. It must be the present or the previous one. */
__device__ __forceinline__ bool mbarrier_has_ended(mbarrier *barrier, unsigned phase)
{
    unsigned has_ended = 0;
    asm volatile("{ .reg .pred ended; mbarrier.try_wait.parity.shared.b64 ended, [%1], %2;"
                 "selp.u32 %0, 1, 0, ended; }"
                 : "=r"(has_ended)
                 : "r"(shared_address(barrier)), "r"(phase % 2)
                 : "memory");
    return has_ended;
}

/** @brief Waits until mbarrier_has_ended(). */
__device__ __forceinline__ void mbarrier_wait(mbarrier *barrier, unsigned phase)
{
    while (!mbarrier_has_ended(barrier, phase)) continue;
}

/** @brief As `__syncthreads()`, for all the blocks of a cluster. */
__device__ __forceinline__ void sync_cluster(void)
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/** @brief The driver's function that makes a tensor map. Asking for it saves linking the driver. */
inline decltype(cuTensorMapEncodeTiled) *find_map_encoder(void)
{
    void *found = NULL;
#if CUDART_VERSION >= 12050
    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000,
                                                cudaEnableDefault));
#else
    CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault));
#endif
    return (decltype(cuTensorMapEncodeTiled) *)found;
}

/**
 * @brief On the host: describes @p layers matrices of halves or floats to the copy engine.
 *
 * No size may be 0, and a row must be a multiple of 16 bytes long. Pass the result to a kernel as a
 * `const __grid_constant__ CUtensorMap`.
 *
 * @param tile_rows The height of the tiles that will be copied: 256 at most.
 */
template <typename element>
CUtensorMap make_tile_map(const element *first, size_t layers, size_t rows, size_t columns,
                          unsigned tile_rows)
{
    static const auto encode = find_map_encoder();
    const size_t pitch = columns * sizeof(element);
    const cuuint64_t sizes[] = {columns, rows, layers}, pitches[] = {pitch, rows * pitch};
    const cuuint32_t tile[] = {TILE_ROW_BYTES / sizeof(element), tile_rows, 1}, steps[] = {1, 1, 1};
    const CUtensorMapDataType type = sizeof(element) == sizeof(__half)
                                         ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16
                                         : CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    CUtensorMap map;
    if (encode(&map, type, 3, (void *)first, sizes, pitches, tile, steps,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
               CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
               CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS)
        return map;
    fprintf(stderr, "error: no tensor map can describe %zu by %zu by %zu, in tiles of %u rows\n",
            layers, rows, columns, tile_rows);
    exit(EXIT_FAILURE);
}

/** @brief Where a tile starts among a map's matrices. */
typedef struct {
    unsigned layer, row, column;
} tile_place;

/**
 * @brief One thread starts the copy of a whole tile. What lies outside the matrix becomes zeros.
 * @param done Is told of every byte of the tile when it arrives, the zeros too.
 */
__device__ __forceinline__ void start_tile_load(void *to, const CUtensorMap *map, tile_place from,
                                                mbarrier *done)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
                 "l"(map), "r"(from.column), "r"(from.row), "r"(from.layer),
                 "r"(shared_address(done))
                 : "memory");
}

/** @brief As start_tile_load(), to the same place and barrier in each of a cluster's @p blocks. */
__device__ __forceinline__ void start_tile_broadcast(void *to, const CUtensorMap *map,
                                                     tile_place from, mbarrier *done,
                                                     unsigned blocks)
{
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
        "l"(map), "r"(from.column), "r"(from.row), "r"(from.layer), "r"(shared_address(done)),
        "h"((uint16_t)((1 << blocks) - 1))
        : "memory");
}

/** @brief Lets the copy engine and `wgmma` see what this thread has stored in shared memory. */
__device__ __forceinline__ void publish_stores(void)
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/** @brief One thread starts to copy a tile out. What lies outside the matrix is left out. */
__device__ __forceinline__ void start_tile_store(const CUtensorMap *map, tile_place to,
                                                 const void *from)
{
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(to.column), "r"(to.row), "r"(to.layer), "r"(shared_address(from))
                 : "memory");
}

/** @brief Waits until this thread's stores have read their tiles, but for the @p pending latest. */
template <int pending> __device__ __forceinline__ void wait_for_tile_stores(void)
{
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

/**
 * @brief Tells `wgmma` where a factor starts.
 * @param start Where it would start with no swizzle: in a row that is a multiple of 8, and a column
 * that is a multiple of 16.
 */
__device__ __forceinline__ uint64_t describe_factor(const __half *start)
{
    // Addresses and distances are in units of 16 bytes.
    constexpr uint64_t swizzled = 1ULL << 62, eight_rows = TILE_ALIGNMENT / 16;
    return swizzled | eight_rows << 32 | eight_rows << 16 | (shared_address(start) & 0x3ffff) / 16;
}

/** @brief Add one of these to a description, to move it 16 columns right or 16 rows down. */
enum { NEXT_16_COLUMNS = 16 * sizeof(__half) / 16, NEXT_16_ROWS = 16 * TILE_ROW_BYTES / 16 };

/** @brief Keeps the compiler from moving any use of @p sums across this place. */
template <int count> __device__ __forceinline__ void pin_sums(float (&sums)[count])
{
#pragma unroll
    for (float &sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

/** @brief Hands @p sums to the tensor cores. It comes before each batch of products. */
template <int count> __device__ __forceinline__ void begin_products(float (&sums)[count])
{
    pin_sums(sums);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/** @brief Makes one batch of the products that the group has started since its last batch. */
__device__ __forceinline__ void commit_products(void)
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/** @brief Waits for all batches but the @p pending latest. Their tiles may then be overwritten. */
template <int pending> __device__ __forceinline__ void wait_for_products(void)
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

/** @brief As wait_for_products(), and takes back @p sums, so that the thread may use them. */
template <int pending = 0, int count>
__device__ __forceinline__ void finish_products(float (&sums)[count])
{
    wait_for_products<pending>();
    pin_sums(sums);
}

// An asm statement must list each register.
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16((i) + 16)
#define FIVE(t, a, b, c, d, e) "%" #t #a ",%" #t #b ",%" #t #c ",%" #t #d ",%" #t #e ","
#define TEN(t) FIVE(t, 0, 1, 2, 3, 4) FIVE(t, 5, 6, 7, 8, 9)
#define FIRST_30 TEN() TEN(1) TEN(2)
#define FIRST_60 FIRST_30 TEN(3) TEN(4) TEN(5)
#define FIRST_120 FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
#define WGMMA(n, adds)                                \
    "{ .reg .pred add; setp.ne.b32 add, " adds ", 0;" \
    "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 "

/**
 * @brief A group of four warps starts `sums += a * transpose(bt)`, with a 64 by 16 and bt 64 by 16.
 *
 * Warp w of the group holds rows 16 w to 16 w + 15. Its `sums[4 * j]` and the next three are the
 * piece that starts at column 8 j, and lie in the lanes as for warp_multiply().
 *
 * @param a, bt From describe_factor().
 * @param adds If it is false, the product replaces the sums.
 */
__device__ __forceinline__ void group_multiply(float (&sums)[32], uint64_t a, uint64_t bt,
                                               bool adds)
{
    asm volatile(WGMMA(64, "%34") "{" FIRST_30 "%30,%31}, %32, %33, add, 1, 1, 0, 0; }"
                 : SUMS_32(0)
                 : "l"(a), "l"(bt), "r"((int)adds));
}

/** @brief The same for 128 rows of bt. */
__device__ __forceinline__ void group_multiply(float (&sums)[64], uint64_t a, uint64_t bt,
                                               bool adds)
{
    asm volatile(WGMMA(128, "%66") "{" FIRST_60 "%60,%61,%62,%63}, %64, %65, add, 1, 1, 0, 0; }"
                 : SUMS_32(0), SUMS_32(32)
                 : "l"(a), "l"(bt), "r"((int)adds));
}

/** @brief The same for 256 rows of bt. */
__device__ __forceinline__ void group_multiply(float (&sums)[128], uint64_t a, uint64_t bt,
                                               bool adds)
{
    asm volatile(WGMMA(256, "%130") "{" FIRST_120 "%120,%121,%122,%123,%124,%125,%126,%127}, "
                                    "%128, %129, add, 1, 1, 0, 0; }"
                 : SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96)
                 : "l"(a), "l"(bt), "r"((int)adds));
}

/**
 * @brief A group starts `sums += a * b`, where b is 16 by 64 and is not transposed.
 * @param a Each warp's 16 by 16 halves, in registers as for warp_multiply().
 */
__device__ __forceinline__ void group_multiply_registers(float (&sums)[32], const unsigned a[4],
                                                         uint64_t b)
{
    asm volatile(WGMMA(64, "1") "{" FIRST_30 "%30,%31}, {%32,%33,%34,%35}, %36, add, 1, 1, 1; }"
                 : SUMS_32(0)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

#undef SUMS_4
#undef SUMS_16
#undef SUMS_32
#undef FIVE
#undef TEN
#undef FIRST_30
#undef FIRST_60
#undef FIRST_120
#undef WGMMA

#endif
