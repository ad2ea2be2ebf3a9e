// Twin of samples/stencil.gir.
extern "C" __global__ void __launch_bounds__(256)
stencil(const float *__restrict__ x, float *__restrict__ y, int width, int height, int depth,
        float centre_weight, float side_weight)
{
    int column = (int)(blockIdx.x * blockDim.x + threadIdx.x) + 1;
    int row = (int)(blockIdx.y * blockDim.y + threadIdx.y) + 1;
    if (column >= width - 1 || row >= height - 1)
        return;

    int plane = width * height, base = row * width + column;
    float below = x[base], centre = x[base + plane];
    for (int layer = 1; layer < depth - 1; layer++) {
        int index = layer * plane + base;
        const float *here = x + index;
        float above = here[plane];
        float sides = (here[-1] + here[1]) + (here[-width] + here[width]) + (below + above);
        y[index] = centre_weight * centre + side_weight * sides;
        below = centre;
        centre = above;
    }
}
