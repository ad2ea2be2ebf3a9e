// Twin of samples/softmax.gir.
extern "C" __global__ void __launch_bounds__(128)
softmax(const float *__restrict__ x, float *__restrict__ y, int rows, int columns)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread >> 5, lane = thread & 31;
    if (row >= rows)
        return;
    const float *source = x + row * columns;
    float *target = y + row * columns;

    float peak = __uint_as_float(0xff800000); // -INFINITY, which would need a header
    for (int column = lane; column < columns; column += 32)
        peak = fmaxf(peak, source[column]);
#pragma unroll
    for (unsigned step = 0; step < 5; step++)
        peak = fmaxf(peak, __shfl_xor_sync(0xffffffff, peak, 1u << step));

    float sum = 0.0f;
    for (int column = lane; column < columns; column += 32)
        sum += expf(source[column] - peak);
#pragma unroll
    for (unsigned step = 0; step < 5; step++)
        sum += __shfl_xor_sync(0xffffffff, sum, 1u << step);

    float scale = 1.0f / sum;
    for (int column = lane; column < columns; column += 32)
        target[column] = expf(source[column] - peak) * scale;
}
