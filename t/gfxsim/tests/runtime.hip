// Appends a digit, so that the result shows which launches ran, and in what order.
extern "C" __global__ __launch_bounds__(256) void append(unsigned *number, unsigned digit)
{
    if (threadIdx.x == 0 && blockIdx.x == 0)
        *number = *number * 10 + digit;
}
