/* Runs one of the manual's fragments of code, which t/manual/manual.sh gathers, and fails if any call in it
 * did. */
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the fragments take as given. They run on the CPU, where any array is a device's. */
JP_STRUCT(point, { float x, y; });
JP_STRUCT(person, { int age; });
JP_STRUCT(sale, {
    int16_t day;
    float price;
});

enum { ROOM = 2048 };
jp_context *ctx;
int n = 1024, count = 4;
uint8_t d_bytes[ROOM], d_rgba[(2560 + 512) * 480];
int32_t d_lengths[ROOM];
uint32_t d_counts[ROOM], d_ids[ROOM], d_order[ROOM], d_sizes[ROOM], d_where[ROOM];
int64_t d_offsets[ROOM];
float d_best[ROOM], d_scores[ROOM], d_sums[ROOM], d_values[ROOM];
double d_totals[ROOM];
void *d_from[ROOM], *d_to[ROOM];
point d_points[ROOM];
person d_people[ROOM];
sale d_sales[ROOM];

void launch_cplusplus(const char *statements)
{
    char source[4096];
    snprintf(source, sizeof source, "void fragment() { float items[4] = {}; %s }", statements);
    jp_kernel kernel = {.name = "fragment", .source = source, .block = {.x = 256}, .cplusplus = true};
    jp_launch(ctx, &kernel, (jp_dim){.x = 1}, NULL, 0);
}

const char *chosen;
bool found;
#define FRAGMENT(name) if (strcmp(chosen, name) == 0 && (found = true))

int main(int argc, char **argv)
{
    if (argc != 2 || jp_context_create(&ctx, "cpu"))
        return EXIT_FAILURE;
    chosen = argv[1];
#ifdef FRAGMENTS
#include FRAGMENTS
#endif
    bool failed = !found || *jp_last_error();
    puts(jp_last_error());
    jp_context_destroy(ctx);
    return failed;
}
