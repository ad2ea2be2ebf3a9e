// Twin of samples/transpose.gir.
extern "C" __global__ void __launch_bounds__(256)
transpose(const float *__restrict__ x, float *__restrict__ y, unsigned rows, unsigned columns)
{
    __shared__ float tile[32][33];
    unsigned across = threadIdx.x, down = threadIdx.y;
    unsigned left = blockIdx.x * 32, top = blockIdx.y * 32;

#pragma unroll
    for (unsigned offset = 0; offset < 32; offset += 8) {
        unsigned line = down + offset, row = top + line, column = left + across;
        if (row < rows && column < columns)
            tile[line][across] = x[row * columns + column];
    }
    __syncthreads();

#pragma unroll
    for (unsigned offset = 0; offset < 32; offset += 8) {
        unsigned line = down + offset, column = left + line, row = top + across;
        if (column < columns && row < rows)
            y[column * rows + row] = tile[across][line];
    }
}
