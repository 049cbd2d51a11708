/* For t/command/record.sh: calls every algorithm of the table on a "compile:" device, with arguments that
 * follow from their kinds. Each must succeed, and name itself when it refuses. */
#include <stdio.h>
#include <string.h>

#include "lib/api/functions.h"

static jp_context *ctx;
static int failures;

static jp_view view_for(const char *name)
{
    bool holds_pointers = strcmp(name, "sources") == 0 || strcmp(name, "destinations") == 0;
    void *device = NULL;
    jp_malloc(ctx, &device, 1 << 20);
    return jp_array(device, holds_pointers ? JP_POINTER : JP_U32);
}

#define A_view(name) view_for(name)
#define A_views(name) ((const jp_view[]){view_for(name)})
#define A_view_pair(name) ((const jp_view[]){view_for(name), view_for(name)})
#define A_optional_view_pair(name) NULL
#define A_op(name) jp_expr("1")
#define A_type(name) JP_U32
#define A_segments(name) jp_fixed(10, 9)
#define A_radix_options(name) NULL
#define A_image(name) (&(jp_image){.width = 30, .height = 20, .channels = 1})
#define A_kernel(name) (&(jp_kernel){"idle", "void idle(int *p) {}", .block = {64, 0, 0}})
#define A_kernel_arguments(name) ((const jp_argument[]){jp_pointer(NULL, JP_I32)})
#define A_size(name) (strcmp(name, "n") == 0 ? 1000 : 7)
#define A_count(name) 1
#define A_current(name) (&(int){0})
#define A_grid(name) ((jp_dim){1, 0, 0})
#define A_set_kind(name) JP_DIFFERENCE
#define A_bins(name) 100
#define A_bins_list(name) ((const size_t[]){100})
#define ARGUMENT(kind, name) A_##kind(#name)

static void expect(const char *function, bool is_right)
{
    if (!is_right) {
        printf("%s went wrong. The latest error: %s\n", function, jp_last_error());
        failures++;
    }
}

int main(void)
{
    if (jp_context_create(&ctx, NULL)) {
        puts(jp_last_error());
        return 1;
    }
#define ALGORITHM(name, ...) \
    expect("jp_" #name, jp_##name(ctx, JPI_EACH(ARGUMENT, __VA_ARGS__)) == JP_OK); \
    expect("jp_" #name, jp_##name(NULL, JPI_EACH(ARGUMENT, __VA_ARGS__)) == JP_ERROR_ARGUMENT && \
                            strcmp(jp_last_error(), "jp_" #name ": ctx is NULL") == 0);
#include "lib/api/functions.def"
    jp_context_destroy(ctx);
    return failures != 0;
}
