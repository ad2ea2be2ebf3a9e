// Twin of samples/nbody.gir.
extern "C" __global__ void __launch_bounds__(256)
nbody(const float4 *__restrict__ bodies, float4 *__restrict__ accelerations, unsigned n,
      float softening)
{
    __shared__ float4 tile[256];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i];
    float sum_x = 0.0f, sum_y = 0.0f, sum_z = 0.0f;

    for (unsigned start = 0; start < n; start += 256) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (unsigned slot = 0; slot < 256; slot++) {
            float4 other = tile[slot];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = rsqrtf(softening + dx * dx + dy * dy + dz * dz);
            float pull = (other.w * inverse) * (inverse * inverse);
            sum_x += dx * pull;
            sum_y += dy * pull;
            sum_z += dz * pull;
        }
        __syncthreads();
    }

    accelerations[i] = float4{sum_x, sum_y, sum_z, 0.0f};
}
