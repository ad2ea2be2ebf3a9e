// Twin of samples/gelu.gir.
static __device__ __forceinline__ float activate(float v)
{
    float gate = tanhf(v * (v * v * 0.0356774081f + 0.7978845608f));
    float half = v * 0.5f;
    return half * gate + half;
}

extern "C" __global__ void __launch_bounds__(256)
gelu(const float4 *__restrict__ x, float4 *__restrict__ y, unsigned count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float4 v = x[i];
        y[i] = float4{activate(v.x), activate(v.y), activate(v.z), activate(v.w)};
    }
}
