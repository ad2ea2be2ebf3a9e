// Twin of samples/bitonic_sort.gir.
extern "C" __global__ void __launch_bounds__(512) bitonic_sort(unsigned *keys)
{
    __shared__ unsigned staged[1024];
    unsigned thread = threadIdx.x, upper = thread + 512;
    unsigned *run = keys + blockIdx.x * 1024;
    staged[thread] = run[thread];
    staged[upper] = run[upper];
    __syncthreads();

    for (unsigned level = 1; level < 11; level++) {
        unsigned size = 1u << level;
        for (unsigned step = 0; step < level; step++) {
            unsigned stride = size >> step >> 1;
            unsigned low = thread * 2 - (thread & (stride - 1)), high = low + stride;
            unsigned a = staged[low], b = staged[high];
            if ((a > b) != ((low & size) != 0)) {
                staged[low] = b;
                staged[high] = a;
            }
            __syncthreads();
        }
    }

    run[thread] = staged[thread];
    run[upper] = staged[upper];
}
