// Twin of samples/block_scan.gir.
static __device__ __forceinline__ unsigned warp_scan(unsigned value, unsigned lane)
{
#pragma unroll
    for (unsigned step = 0; step < 5; step++) {
        unsigned distance = 1u << step;
        unsigned earlier = __shfl_up_sync(0xffffffff, value, distance);
        value = lane >= distance ? value + earlier : value;
    }
    return value;
}

extern "C" __global__ void __launch_bounds__(256)
block_scan(const unsigned *__restrict__ x, unsigned *__restrict__ y, unsigned *__restrict__ totals,
           unsigned n)
{
    __shared__ unsigned warp_totals[8];
    unsigned lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

    unsigned in_warp = warp_scan(i < n ? x[i] : 0, lane);
    if (lane == 31)
        warp_totals[warp] = in_warp;
    __syncthreads();

    unsigned warp_total = warp_totals[lane & 7];
    unsigned before_warp = warp_scan(warp_total, lane) - warp_total;
    unsigned result = __shfl_sync(0xffffffff, before_warp, warp) + in_warp;

    if (i < n)
        y[i] = result;
    if (threadIdx.x == 255)
        totals[blockIdx.x] = result;
}
