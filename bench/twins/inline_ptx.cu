// Twin of samples/inline_ptx.gir.
extern "C" __global__ void __launch_bounds__(128)
inline_ptx(const unsigned *__restrict__ weights, const uint2 *__restrict__ x, int *y, unsigned rows,
           unsigned groups)
{
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;

    int dot = 0;
#pragma unroll 4
    for (unsigned group = 0; group < groups; group++) {
        unsigned packed = weights[group * rows + row], front, back;
        asm("prmt.b32 %0, %2, %3, 0x5140; prmt.b32 %1, %2, %3, 0x7362;"
            : "=&r"(front), "=&r"(back)
            : "r"(packed & 0x0f0f0f0f), "r"(packed >> 4 & 0x0f0f0f0f));
        uint2 bytes = x[group];
        asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(dot) : "r"(front), "r"(bytes.x), "r"(dot));
        asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(dot) : "r"(back), "r"(bytes.y), "r"(dot));
    }

    int result;
    asm("add.sat.s32 %0, %1, %2;" : "=r"(result) : "r"(y[row]), "r"(dot));
    y[row] = result;
}
