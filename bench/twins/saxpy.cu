// Twin of samples/saxpy.gir.
extern "C" __global__ void __launch_bounds__(256)
saxpy(float a, const float *__restrict__ x, float *y, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
