// Strided, gathered and scattered access, and transposes.
#include "cases.cuh"

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void move_particles(Particle *particles)
{
    Particle &p = particles[thread_index()];
    p.x += p.vx, p.y += p.vy, p.z += p.vz;
}

__global__ void split_channels(const float *packed, float *planes, int channels)
{
    const int i = thread_index();
    for (int c = 0; c < channels; c++) planes[c * thread_count() + i] = packed[i * channels + c];
}

__global__ void write_spaced(float *y, int spacing)
{
    y[thread_index() * spacing] = thread_index();
}

__global__ void difference_at_lag(const float *x, float *y, int lag)
{
    y[thread_index() + 1] = x[thread_index() + lag] - x[thread_index()];
}

__global__ void reverse_in_place(int *x, int n)
{
    const int i = thread_index(), kept = x[i];
    x[i] = x[n - 1 - i], x[n - 1 - i] = kept;
}

__global__ void look_up(const int *keys, const float *table, float *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) y[i] = table[keys[i]];
}

__global__ void scatter_permuted(const int *x, int *y, unsigned n)
{
    y[thread_index() * 2654435761U % n] = x[thread_index()];
}

__global__ void reverse_bits(const float2 *x, float2 *y, int bits)
{
    y[thread_index()] = x[__brev(thread_index()) >> (32 - bits)];
}

__global__ void embed_rows(const int *ids, const float *table, float *y, int width)
{
    const int i = thread_index();
    y[i] = table[ids[i / width] * width + i % width];
}

__global__ void follow_links(const int *next, int *ends, int hops)
{
    int at = thread_index();
    for (int h = 0; h < hops; h++) at = next[at];
    ends[thread_index()] = at;
}

__global__ void binary_search(const int *sorted, int n, int *keys)
{
    const int key = keys[thread_index()];
    int low = 0;
    for (int high = n; low < high;) {
        const int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    keys[thread_index()] = low;
}

__constant__ int SUBSTITUTION[256] = {3, 1, 4, 1, 5, 9, 2, 6};

__global__ void substitute(int *x)
{
    x[thread_index()] = SUBSTITUTION[x[thread_index()]];
}

__global__ void rotate_image(const float *in, float *out, int side, float sine, float cosine)
{
    const int x = thread_index(), y = thread_row();
    const int u = (int)(x * cosine - y * sine) & (side - 1),
              v = (int)(x * sine + y * cosine) & (side - 1);
    out[y * side + x] = in[v * side + u];
}

__global__ void add_matrices_down(const float *a, float *b, int side)
{
    b[thread_index() * side + thread_row()] += a[thread_index() * side + thread_row()];
}

__global__ void transpose_by_gather(const float *in, float *out, int rows, int columns)
{
    const int r = thread_index(), c = thread_row();
    if (r < rows && c < columns) out[c * rows + r] = in[r * columns + c];
}

__global__ void transpose_flat(const float *in, float *out, int rows, int columns)
{
    for (int i = thread_index(); i < rows * columns; i += thread_count())
        out[i % columns * rows + i / columns] = in[i];
}

template <int PITCH> __global__ void transpose_doubles(const double *in, double *out, int side)
{
    __shared__ double tile[32][PITCH];
    const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) tile[y][x] = in[(top + y) * side + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        out[(left + y) * side + top + x] = tile[x][y];
}

__global__ void transpose_swizzled(const float *in, float *out, int rows, int columns)
{
    __shared__ float tile[32][32];
    const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 4)
        if (top + y < rows && left + x < columns)
            tile[y][x ^ y] = in[(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 4)
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][x ^ y];
}

__global__ void transpose_in_place(float *a, int side)
{
    const int x = thread_index(), y = thread_row();
    if (x >= y) return;
    const float kept = a[y * side + x];
    a[y * side + x] = a[x * side + y], a[x * side + y] = kept;
}

__global__ void transpose_in_registers(const float4 *in, float4 *out, int quads)
{
    const float4 *p = in + 4 * thread_row() * quads + thread_index();
    const float4 a = p[0], b = p[quads], c = p[2 * quads], d = p[3 * quads];
    float4 *q = out + 4 * thread_index() * quads + thread_row();
    q[0] = {a.x, b.x, c.x, d.x}, q[quads] = {a.y, b.y, c.y, d.y};
    q[2 * quads] = {a.z, b.z, c.z, d.z}, q[3 * quads] = {a.w, b.w, c.w, d.w};
}

__global__ void copy_rows_by_block(const float *in, float *out, int columns, int pitch)
{
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        out[blockIdx.x * columns + c] = in[blockIdx.x * pitch + c];
}

void cases()
{
    CASE(move_particles, "", each(M), (Particle *)reals(8 * M));
    for (int c : {4, 32})
        CASE(split_channels, label("channels", c), each(N / c), reals(N), output(N), c);
    for (int s : {3, 8, 32}) CASE(write_spaced, label("spacing", s), each(M), output(M * s), s);
    for (int lag : {3, M + 3})
        CASE(difference_at_lag, label("lag", lag), each(N), reals(N + lag), output(N + 1), lag);
    CASE(reverse_in_place, "", each(N / 2), ints(N), N);
    for (int n : {4096, 1 << 20, 2 * N})
        CASE(look_up, label("table", n), {2048, 256}, ints(2 * M, n), reals(n), output(2 * M),
             2 * M);
    for (int n : {M, N}) CASE(scatter_permuted, label("n", n), each(n), ints(n), output<int>(n), n);
    CASE(reverse_bits, "", each(2 * M), (float2 *)reals(N), output<float2>(2 * M), 23);
    for (int w : {8, 128})
        CASE(embed_rows, label("width", w), each(N), ints(N / w, N / w), reals(N), output(N), w);
    CASE(follow_links, "few_threads", each(2048, 64), ints(N, N), output<int>(2048), 400);
    CASE(follow_links, "many_threads", each(M / 4), ints(M, M), output<int>(M / 4), 8);
    for (int n : {4096, N})
        CASE(binary_search, label("n", n), each(M / 2), made<int>(n, [](int i) { return 2 * i; }),
             n, ints(M / 2, 2 * n));
    for (int span : {2, 256}) CASE(substitute, label("span", span), each(M), ints(M, span));
    CASE(rotate_image, "", plane(4096, 4096, 32, 8), reals(N), output(N), 4096, 0.6f, 0.8f);
    for (int down : {1, 8})
        CASE(add_matrices_down, label("down", down), plane(4096, 4096, 32, down), reals(N),
             reals(N), 4096);
    CASE(transpose_by_gather, "16x16", plane(3000, 5000, 16, 16), reals(N), output(N), 3000, 5000);
    CASE(transpose_by_gather, "256x1", plane(4096, 4096, 256, 1), reals(N), output(N), 4096, 4096);
    for (int c : {12, 3001})
        CASE(transpose_flat, label("columns", c), {4096, 256}, reals(N), output(N), N / c, c);
    CASE(transpose_doubles<32>, "unpadded", {dim3(96, 96), dim3(32, 16)}, reals<double>(N),
         output<double>(N), 3072);
    CASE(transpose_doubles<33>, "padded", {dim3(96, 96), dim3(32, 4)}, reals<double>(N),
         output<double>(N), 3072);
    CASE(transpose_swizzled, "", {dim3(129, 126), dim3(32, 4)}, reals(N), output(N), 4003, 4099);
    CASE(transpose_in_place, "", plane(4096, 4096, 16, 16), reals(N), 4096);
    CASE(transpose_in_registers, "", plane(1024, 1024, 8, 16), (float4 *)reals(N),
         output<float4>(M), 1024);
    for (int c : {21, 3001})
        CASE(copy_rows_by_block, label("columns", c), {2 * M / c, 128}, reals(N), output(N), c,
             2 * c);
}
