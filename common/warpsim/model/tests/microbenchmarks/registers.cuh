// A kernel that does nothing, but holds a chosen number of registers.
#ifndef MODEL_REGISTERS_CUH
#define MODEL_REGISTERS_CUH

/// Call it with NULL. The branch that is not taken wants more registers than the kernel may have.
template <int REGISTERS> __global__ void __maxnreg__(REGISTERS) hold_registers(volatile int *data)
{
    if (!data) return;
    int held[REGISTERS];
#pragma unroll
    for (int k = 0; k < REGISTERS; k++) held[k] = data[k];
#pragma unroll
    for (int k = 0; k < REGISTERS; k++) data[k] = held[k];
}

#endif
