/**
 * @file 13-sparse/lab.h
 * @brief Lab 13, sparse matrices and graphs: what each function in lab13.cu must do.
 *
 * Unless a function says otherwise: pointers are device pointers from cudaMalloc(), a size may be
 * 0, outputs hold garbage on entry and inputs stay unchanged. A function may be called many times,
 * may return with work pending on the default stream, and frees what it allocates.
 *
 * A matrix has at most 2^22 + 3 rows and 2^26 nonzeros. A graph has at most 2^20 + 3 vertices and
 * 2^24 edges.
 */
#ifndef LAB13_H
#define LAB13_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Sets `y = A x` for a square matrix `A` in CSR form, with one thread for each row.
 * @param starts `rows + 1` ints that rise from 0 to @p nonzeros. Row `r` has the nonzeros from
 *     `starts[r]` up to, but not including, `starts[r + 1]`. A row may be empty, or very long.
 * @param columns Each nonzero's column. Within a row they come in any order, and may repeat.
 * @param values Each nonzero's value.
 * @param x The vector, @p rows floats.
 * @param[out] y The product, @p rows floats. An empty row gives 0.
 * @param rows The number of rows, and of columns.
 * @param nonzeros The length of @p columns and of @p values.
 */
void spmv_rows(const int *starts, const int *columns, const float *values, const float *x, float *y,
               size_t rows, size_t nonzeros);

/** @brief As spmv_rows(), with equal work for each warp, however long the rows are. */
void spmv_fast(const int *starts, const int *columns, const float *values, const float *x, float *y,
               size_t rows, size_t nonzeros);

/**
 * @brief Finds each vertex's distance from @p source: the fewest edges on a path that leads to it.
 * @param starts `vertices + 1` ints, as for a matrix. Row `v` holds the edges that leave `v`.
 * @param columns The vertex that each edge leads to. An edge may repeat, or lead to its own start.
 * @param vertices The number of vertices. If it is 0, there is no source and nothing to do.
 * @param edges The length of @p columns.
 * @param source The vertex at which the search starts. Its distance is 0.
 * @param[out] levels Each vertex's distance, or -1 if no path leads to it.
 */
void bfs_levels(const int *starts, const int *columns, size_t vertices, size_t edges, int source,
                int *levels);

#ifdef __cplusplus
}
#endif

#endif
