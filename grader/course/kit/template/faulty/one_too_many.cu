// expect: out-of-bounds

//! [the-puzzle]
__global__ void clear(float *y, int n)
{
    if (threadIdx.x <= n) y[threadIdx.x] = 0;
}
//! [the-puzzle]

int main(void)
{
    float *y;
    cudaMalloc(&y, 20 * sizeof(float));
    clear<<<1, 32>>>(y, 20);
    cudaFree(y);
}
