// Lab 16: tensor cores. lab.h says what each function must do.
// Read the handout with: make read LAB=16
// Check your work with: make lab16 && make grade
//
// The helpers are steps on the way. You may change or ignore them. To try each one alone:
// build/bin/warpsim labs/16-tensor-cores/steps.cu

#include <mma.h>

#include "../../common/harness/hopper.cuh"
#include "lab.h"

using namespace nvcuda;

// A block of THREADS makes TILE rows of c. It walks along a and bt in slices of DEPTH columns.
enum { WARP = 32, THREADS = 256, TILE = 128, DEPTH = 64 };

// ---- 1. A warp for each square ----

void hgemm_wmma(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    // TODO(hgemm_wmma): a warp for each square of 16 by 16 of c, straight from global memory.
}

// ---- 2. Tiles that are copied ahead of time ----

/**
 * @brief Where an element lies in a swizzled tile, whose rows have DEPTH halves.
 *
 * A row is 8 parts of 8 halves. Part p of row r lies at place `p ^ (r % 8)` of that row.
 *
 * @return The number of halves from the tile's start.
 */
__device__ unsigned swizzled(unsigned row, unsigned column)
{
    // TODO(hgemm_pipelined): find the part, move it, and keep the place within it.
    return 0;
}

/**
 * @brief Starts to copy TILE rows and DEPTH columns of a matrix into a swizzled tile.
 *
 * What lies outside the matrix becomes zeros. It neither commits the copies nor waits for them.
 *
 * @param matrix Has @p rows rows of @p k halves.
 * @param top, left Where the tile starts in the matrix.
 * @pre All THREADS threads of the block call this.
 */
__device__ void start_tile(__half *tile, const __half *matrix, unsigned rows, unsigned k,
                           unsigned top, unsigned left)
{
    // TODO(hgemm_pipelined): give each thread some parts of 8 halves, and call start_copy() for
    // each.
}

/**
 * @brief Adds the product of 64 rows of a's tile and 32 rows of bt's tile to a warp's sums.
 * @param sums `sums[i][j]` is the piece of 16 by 8 that starts in row 16 i and column 8 j.
 * @param a_rows, bt_rows The first of those rows. Its number in its tile is a multiple of 8.
 * @pre The whole warp calls this.
 */
__device__ void multiply_tiles(float sums[4][4][4], const __half *a_rows, const __half *bt_rows)
{
    // TODO(hgemm_pipelined): for each 16 columns, call load_matrices() 6 times and warp_multiply()
    // 16 times.
}

/**
 * @brief Stores a warp's piece of 16 by 8 sums, if it lies inside @p c, which is @p m by @p n.
 * @param top, left Where the piece starts: multiples of 16 and of 8.
 */
__device__ void store_piece(const float sums[4], float *c, unsigned m, unsigned n, unsigned top,
                            unsigned left)
{
    // TODO(hgemm_pipelined): the handout's figure shows which four sums a lane holds.
}

void hgemm_pipelined(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    // TODO(hgemm_pipelined): while the block multiplies one slice, the next ones are on their way.
}

// ---- 3. The copy engine, and groups of four warps ----

/**
 * @brief Starts the product of 64 rows of a's tile and 256 rows of bt's tile, as one batch.
 *
 * It commits the batch, and does not wait for it.
 *
 * @param adds If it is false, the product replaces the sums.
 * @pre A whole group of four warps calls this.
 */
__device__ void start_slice(float (&sums)[128], const __half *a_rows, const __half *bt_rows,
                            bool adds)
{
    // TODO(hgemm_fast): begin_products(), a group_multiply() for each 16 columns, and
    // commit_products().
}

void hgemm_fast(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    // TODO(hgemm_fast): one thread asks the copy engine for the slices, and two groups multiply.
}
