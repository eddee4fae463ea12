// What the card says about itself. With an argument, it prints the table of occupancy instead.
#include "../measuring.cuh"
#include "registers.cuh"

const int BLOCK_SIZES[] = {1,   32,  33,  64,  96,  128, 160, 192, 256, 288, 320,  384,
                           416, 512, 544, 576, 640, 672, 768, 800, 896, 928, 1024, 1025};

/// A cell is the blocks that fit on a multiprocessor, and after a "!" the error of such a launch.
template <int REGISTERS> void occupancy_row(int shared_bytes, bool opted_in)
{
    const auto kernel = hold_registers<REGISTERS>;
    cudaFuncAttributes attributes;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               (opted_in ? 227 : 48) * KIB));
    check(cudaFuncGetAttributes(&attributes, kernel));
    printf("%d\t%d\t%d\t%d", attributes.numRegs, shared_bytes, opted_in,
           attributes.maxThreadsPerBlock);
    for (int threads : BLOCK_SIZES) {
        int blocks;
        check(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
        printf("\t%d", blocks);
        kernel<<<1, threads, shared_bytes>>>(NULL);
        if (const cudaError_t error = cudaGetLastError()) printf("!%d", error);
    }
    printf("\n");
}

template <int... REGISTERS> void occupancy_table()
{
    printf("registers\tshared_bytes\topted_in\tmax_threads");
    for (int threads : BLOCK_SIZES) printf("\t%d", threads);
    printf("\n");
    for (int bytes : {0, 12 * KIB, 40 * KIB}) (occupancy_row<REGISTERS>(bytes, false), ...);
    for (int bytes :
         {1, 6272, 6273, 8192, 13568, 13569, 28160, 28161, 32768, 45568, 45569, 49152, 49153})
        occupancy_row<24>(bytes, false);
    for (int bytes : {49153, 57344, 57345, 76800, 76801, 115712, 115713, 232448, 232449})
        occupancy_row<24>(bytes, true);
}

#define SHOW(field) printf(#field "\t%lld\n", (long long)p.field)

void properties()
{
    cudaDeviceProp p;
    check(cudaGetDeviceProperties(&p, 0));
    printf("fact\tvalue\nname\t%s\n", p.name);
    SHOW(major), SHOW(minor), SHOW(multiProcessorCount), SHOW(warpSize), SHOW(totalGlobalMem);
    SHOW(totalConstMem), SHOW(l2CacheSize), SHOW(persistingL2CacheMaxSize), SHOW(memoryBusWidth);
    SHOW(sharedMemPerBlock), SHOW(sharedMemPerBlockOptin), SHOW(sharedMemPerMultiprocessor);
    SHOW(reservedSharedMemPerBlock), SHOW(regsPerBlock), SHOW(regsPerMultiprocessor);
    SHOW(maxThreadsPerBlock), SHOW(maxThreadsPerMultiProcessor), SHOW(maxBlocksPerMultiProcessor);
    SHOW(maxThreadsDim[0]), SHOW(maxThreadsDim[1]), SHOW(maxThreadsDim[2]), SHOW(memPitch);
    SHOW(maxGridSize[0]), SHOW(maxGridSize[1]), SHOW(maxGridSize[2]), SHOW(textureAlignment);
    SHOW(texturePitchAlignment), SHOW(asyncEngineCount), SHOW(concurrentKernels), SHOW(ECCEnabled);
    SHOW(integrated), SHOW(canMapHostMemory), SHOW(unifiedAddressing), SHOW(managedMemory);
    SHOW(concurrentManagedAccess), SHOW(pageableMemoryAccess), SHOW(cooperativeLaunch);
    SHOW(streamPrioritiesSupported), SHOW(globalL1CacheSupported), SHOW(localL1CacheSupported);
    SHOW(memoryPoolsSupported), SHOW(clusterLaunch), SHOW(accessPolicyMaxWindowSize);
    for (int attribute = 1, value; attribute < cudaDevAttrMax; attribute++)
        if (cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0) == cudaSuccess)
            printf("attribute %d\t%d\n", attribute, value);
    cudaGetLastError();
}

__global__ void note_multiprocessor(int *where)
{
    asm("mov.u32 %0, %%smid;" : "=r"(where[blockIdx.x]));
    __nanosleep(100000);
}

/// Which multiprocessor each of a grid's first blocks goes to.
void placement(int blocks, int threads)
{
    int where[2 * SMS], *on_card = allocate<int>(2 * SMS);
    note_multiprocessor<<<blocks, threads>>>(on_card);
    check(cudaMemcpy(where, on_card, blocks * sizeof(int), cudaMemcpyDeviceToHost));
    printf("placement of %d blocks of %d", blocks, threads);
    for (int block = 0; block < blocks; block++) printf("%c%d", block ? ' ' : '\t', where[block]);
    printf("\n");
}

int main(int argc, char **)
{
    if (argc > 1)
        occupancy_table<24, 32, 33, 40, 41, 48, 56, 64, 65, 72, 80, 88, 96, 104, 128, 129, 168, 169,
                        255>();
    else
        properties(), placement(SMS, 128), placement(2 * SMS, 128), placement(2 * SMS, 1024);
}
