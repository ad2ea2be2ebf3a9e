// Twin of samples/layer_norm.gir.
static __device__ __forceinline__ float block_sum(float value, float *scratch)
{
#pragma unroll
    for (unsigned level = 0; level < 5; level++)
        value += __shfl_xor_sync(0xffffffff, value, 16u >> level);
    if ((threadIdx.x & 31) == 0)
        scratch[threadIdx.x >> 5] = value;
    __syncthreads();
    float of_block = 0.0f;
#pragma unroll
    for (unsigned warp = 0; warp < 8; warp++)
        of_block += scratch[warp];
    return of_block;
}

extern "C" __global__ void __launch_bounds__(256)
layer_norm(const float *__restrict__ x, const float *__restrict__ gamma,
           const float *__restrict__ beta, float *__restrict__ y, int columns, float epsilon)
{
    __shared__ float mean_scratch[8], variance_scratch[8];
    int row = blockIdx.x, first = threadIdx.x;
    const float *source = x + row * columns;
    float *target = y + row * columns;

    float sum = 0.0f;
    for (int column = first; column < columns; column += 256)
        sum += source[column];
    float mean = block_sum(sum, mean_scratch) / columns;

    float squares = 0.0f;
    for (int column = first; column < columns; column += 256) {
        float centred = source[column] - mean;
        squares += centred * centred;
    }
    float scale = rsqrtf(block_sum(squares, variance_scratch) / columns + epsilon);

    for (int column = first; column < columns; column += 256)
        target[column] = (source[column] - mean) * scale * gamma[column] + beta[column];
}
