// Twin of samples/reduce.gir.
static __device__ __forceinline__ float warp_sum(float value)
{
#pragma unroll
    for (unsigned step = 0; step < 5; step++)
        value += __shfl_down_sync(0xffffffff, value, 16u >> step);
    return value;
}

extern "C" __global__ void __launch_bounds__(256)
reduce(const float *__restrict__ x, float *total, unsigned n)
{
    __shared__ float warp_sums[8];
    float own = 0.0f;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * 256)
        own += x[i];

    unsigned lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
    float of_warp = warp_sum(own);
    if (lane == 0)
        warp_sums[warp] = of_warp;
    __syncthreads();

    if (warp == 0) {
        float of_block = warp_sum(lane < 8 ? warp_sums[lane] : 0.0f);
        if (lane == 0)
            atomicAdd(total, of_block);
    }
}
