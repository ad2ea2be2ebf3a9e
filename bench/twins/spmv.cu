// Twin of samples/spmv.gir.
extern "C" __global__ void __launch_bounds__(256)
spmv(const int *__restrict__ offsets, const int *__restrict__ columns,
     const float *__restrict__ values, const float *__restrict__ x, float *__restrict__ y, int rows)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread >> 3, member = thread & 7;

    float sum = 0.0f;
    if (row < rows) {
        int end = offsets[row + 1];
        for (int entry = offsets[row] + member; entry < end; entry += 8)
            sum += values[entry] * x[columns[entry]];
    }

#pragma unroll
    for (unsigned step = 0; step < 3; step++)
        sum += __shfl_down_sync(0xffffffff, sum, 4u >> step, 8);
    if (row < rows && member == 0)
        y[row] = sum;
}
