/* A softmax over each row of a matrix, in one kernel: a block finds its row's maximum and sum, and then
 * scales it. The input is a view, so the division by a temperature is fused in too.
 *
 * usage: softmax      Runs on $JITPRIM_DEVICE, and checks the result on the host. */
#include <jitprim.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 50, COLUMNS = 1000, ITEMS = ROWS * COLUMNS };

static const char source[] = JP_SOURCE(void softmax(jp_view scores, float *out, int columns) {
    size_t row = (size_t)blockIdx.x * columns;
    float highest = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < columns; i += JP_BLOCK_THREADS)
        highest = fmaxf(highest, scores[row + i]);
    highest = jp_block_reduce(highest, JP_MAX);
    for (int i = threadIdx.x; i < columns; i += JP_BLOCK_THREADS)
        sum += expf(scores[row + i] - highest);
    sum = jp_block_reduce(sum, JP_SUM);
    for (int i = threadIdx.x; i < columns; i += JP_BLOCK_THREADS)
        out[row + i] = expf(scores[row + i] - highest) / sum;
});

static void check(jp_status status)
{
    if (status != JP_OK) {
        fprintf(stderr, "softmax: %s\n", jp_last_error());
        exit(1);
    }
}

static double largest_error(const float *scores, const float *weights, float temperature)
{
    double largest = 0;
    for (size_t row = 0; row < ITEMS; row += COLUMNS) {
        double sum = 0;
        for (size_t i = row; i < row + COLUMNS; i++)
            sum += exp((double)scores[i] / temperature);
        for (size_t i = row; i < row + COLUMNS; i++) {
            double error = fabs(weights[i] * sum / exp((double)scores[i] / temperature) - 1);
            largest = error <= largest ? largest : isnan(error) ? INFINITY : error;
        }
    }
    return largest;
}

int main(void)
{
    /* Without the maximum taken off, these would overflow a float. */
    static float scores[ITEMS], weights[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        scores[i] = 200 + 20 * sinf((float)i);
    float temperature = 2;
    int columns = COLUMNS;

    jp_context *ctx;
    void *in, *out;
    check(jp_context_create(&ctx, NULL));
    check(jp_malloc(ctx, &in, sizeof scores));
    check(jp_malloc(ctx, &out, sizeof weights));
    check(jp_upload(ctx, in, scores, sizeof scores));

    jp_view cooled = jp_map(jp_array(in, JP_F32), jp_bind(jp_expr("a / s"), &temperature, JP_F32), JP_F32);
    jp_kernel kernel = {.name = "softmax", .source = source, .block = {.x = 128}};
    jp_argument arguments[] = {jp_input(cooled, ITEMS), jp_pointer(out, JP_F32), jp_value(&columns, JP_I32)};
    check(jp_launch(ctx, &kernel, (jp_dim){.x = ROWS}, arguments, 3));

    check(jp_download(ctx, weights, out, sizeof weights));
    double error = largest_error(scores, weights, temperature);
    printf("%d rows of %d on %s: the largest relative error is %.1e\n", ROWS, COLUMNS, jp_device_name(ctx),
           error);
    check(jp_free(ctx, in));
    check(jp_free(ctx, out));
    jp_context_destroy(ctx);
    return error > 1e-5;
}
