// Twin of samples/half_axpy.gir. The two helpers stand for __float2half2_rn and __hfma2, which are
// inline PTX too; parsing cuda_fp16.h would handicap the peers.
static __device__ __forceinline__ unsigned pair_of_halves(float value)
{
    unsigned pair;
    asm("{ .reg .f16 low; cvt.rn.f16.f32 low, %1; mov.b32 %0, {low, low}; }"
        : "=r"(pair)
        : "f"(value));
    return pair;
}

static __device__ __forceinline__ unsigned pair_fma(unsigned a, unsigned b, unsigned c)
{
    unsigned result;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

extern "C" __global__ void __launch_bounds__(256)
half_axpy(float a, const uint4 *__restrict__ x, uint4 *y, unsigned count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        unsigned factor = pair_of_halves(a);
        uint4 xs = x[i], ys = y[i];
        y[i] = uint4{pair_fma(factor, xs.x, ys.x), pair_fma(factor, xs.y, ys.y),
                     pair_fma(factor, xs.z, ys.z), pair_fma(factor, xs.w, ys.w)};
    }
}
