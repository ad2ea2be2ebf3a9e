// Twin of samples/mandelbrot.gir.
extern "C" __global__ void __launch_bounds__(256)
mandelbrot(unsigned *image, unsigned width, unsigned height, float left, float top, float spacing,
           unsigned limit)
{
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height) {
        float c_real = column * spacing + left, c_imaginary = row * spacing + top;
        float real = 0.0f, imaginary = 0.0f;
        unsigned count = 0;
        while (real * real + imaginary * imaginary <= 4.0f && count < limit) {
            float next_real = real * real - imaginary * imaginary + c_real;
            imaginary = (real + real) * imaginary + c_imaginary;
            real = next_real;
            count++;
        }
        image[row * width + column] = count;
    }
}
