// Twin of samples/gemm.gir.
extern "C" __global__ void __launch_bounds__(256)
gemm(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n, int k)
{
    __shared__ __align__(16) float a_tile[8][128];
    __shared__ __align__(16) float b_tile[8][128];
    float sums[8][8] = {}, a_fragment[8], b_fragment[8];

    int thread = threadIdx.x, top = (int)blockIdx.y * 128, left = (int)blockIdx.x * 128;
    int a_row = thread >> 1, a_column = (thread & 1) * 4, a_start = (top + a_row) * k + a_column;
    int b_row = thread >> 5, b_column = (thread & 31) * 4, b_start = left + b_column;
    int own_row = (thread >> 4) * 8, own_column = (thread & 15) * 8;

    for (int depth = 0; depth < k; depth += 8) {
        float4 a_values = *(const float4 *)&a[a_start + depth];
        a_tile[a_column + 0][a_row] = a_values.x;
        a_tile[a_column + 1][a_row] = a_values.y;
        a_tile[a_column + 2][a_row] = a_values.z;
        a_tile[a_column + 3][a_row] = a_values.w;
        *(float4 *)&b_tile[b_row][b_column] = *(const float4 *)&b[(depth + b_row) * n + b_start];
        __syncthreads();

#pragma unroll
        for (int step = 0; step < 8; step++) {
#pragma unroll
            for (int i = 0; i < 8; i++) {
                a_fragment[i] = a_tile[step][own_row + i];
                b_fragment[i] = b_tile[step][own_column + i];
            }
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < 8; j++)
                    sums[i][j] += a_fragment[i] * b_fragment[j];
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < 8; i++) {
        float *target = &c[(top + own_row + i) * n + (left + own_column)];
#pragma unroll
        for (int j = 0; j < 8; j += 4) {
            const float *quad = &sums[i][j];
            *(float4 *)&target[j] = float4{quad[0], quad[1], quad[2], quad[3]};
        }
    }
}
