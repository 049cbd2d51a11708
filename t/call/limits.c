/* Input at a stated limit works, and input past it is refused before any work is done. */
#include "t/harness/harness.h"

enum { LONGEST_SNIPPET = 1 << 20, DEEPEST_VIEW = 32, DEEPEST_TYPE = 64 };

static jp_status apply(jp_op f, jp_view out)
{
    return jp_transform(ctx, jp_counting(1, JP_I32), out, 1, f);
}

/* A table as long as there is room for, and then spaces. */
static char *long_snippet(size_t size)
{
    char *source = memset(room(size), ' ', size), *at = stpcpy(source, "static const char table[] = {\n");
    while (at < source + size - 100)
        at = stpcpy(at, "1, 2, 3, 4, /* and a comment, to keep the compile short */\n");
    *stpcpy(at, "}; int f(int a) { return table[a]; }") = ' ';
    return source;
}

TEST(a_snippet_may_take_a_mebibyte, ON_CPU)
{
    jp_view out = output(JP_I32, 1);
    MUST(apply(jp_function("f", long_snippet(LONGEST_SNIPPET)), out));
    EXPECT_ITEMS(out, int32_t, 2);

    const char *source = long_snippet(LONGEST_SNIPPET + 1);
    uint64_t fetched = modules_fetched();
    GIVES(JP_ERROR_LIMIT, apply(jp_function("f", source), out), "jp_transform: f", "1048576");
    GIVES(JP_ERROR_LIMIT, apply(jp_expr(source), out), "jp_transform: f", "1048576");
    jp_type type = {"T", source, 4, 4, NULL, {0}};
    GIVES(JP_ERROR_LIMIT, apply(JP_IDENTITY, jp_discard(&type)), "jp_transform: out", "1048576");
    SAME(modules_fetched(), fetched);
}

TEST(views_may_nest_32_deep, ON_CPU | ON_GPU)
{
    jp_view in = jp_counting(5, JP_I32), out = output(JP_I32, 1);
    for (int depth = 0; depth < DEEPEST_VIEW; depth++)
        in = depth % 2 ? jp_reverse(in, 1) : depth % 4 ? jp_indexed(in) : jp_zip(&in, 1, NULL);
    MUST(jp_transform(ctx, in, out, 1,
                      jp_expr("a.value.f0.value.f0.value.f0.value.f0.value.f0.value.f0.value.f0.value.f0")));
    EXPECT_ITEMS(out, int32_t, 5);
    FAILS(JP_ERROR_LIMIT, jp_transform(ctx, jp_indexed(in), out, 1, jp_expr("0")), "jp_transform: in",
          "32 deep");
}

/* Each uses the one before it twice, which must not double the work at every level. */
TEST(types_may_nest_64_deep, ON_CPU)
{
    jp_type types[DEEPEST_TYPE + 2] = {{"T0", "typedef int T0;", 4, 4, NULL, {0}}};
    const jp_type *uses[COUNT(types)][3] = {{0}};
    for (size_t i = 1; i < COUNT(types); i++) {
        uses[i][0] = uses[i][1] = &types[i - 1];
        types[i] = (jp_type){text("T%zu", i), text("typedef T%zu T%zu;", i - 1, i), 4, 4, uses[i], {0}};
    }
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, jp_constant(&(int){7}, &types[DEEPEST_TYPE]), out, 1, jp_expr("a")));
    EXPECT_ITEMS(out, int32_t, 7);
    FAILS(JP_ERROR_LIMIT,
          jp_transform(ctx, jp_constant(&(int){7}, &types[DEEPEST_TYPE + 1]), out, 1, jp_expr("a")),
          "jp_transform: in", "64 deep");
}
