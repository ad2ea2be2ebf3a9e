// Twin of samples/histogram.gir.
extern "C" __global__ void __launch_bounds__(256)
histogram(const unsigned char *__restrict__ data, unsigned *bins, unsigned n)
{
    __shared__ unsigned counts[256];
    unsigned bin = threadIdx.x;
    counts[bin] = 0;
    __syncthreads();

    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&counts[data[i]], 1u);
    __syncthreads();

    unsigned count = counts[bin];
    if (count != 0)
        atomicAdd(&bins[bin], count);
}
