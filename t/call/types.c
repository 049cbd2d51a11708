/* Describing types: what the device makes of them, and what happens when host and device disagree. */
#include "t/harness/harness.h"

#define LABEL_LENGTH 3
JP_STRUCT(point, { float x, y; });
static const jp_type *const uses_point[] = {&point_type, NULL};
JP_STRUCT_USING(segment, uses_point, {
    point from, to;
    char label[LABEL_LENGTH];
    bool closed;
});
static const jp_type *const uses_both[] = {&segment_type, &point_type, NULL};
JP_STRUCT_USING(figure, uses_both, {
    segment side;
    point centre;
});

TEST(structs_nest, SPREAD)
{
    jp_view in = INPUT(&figure_type, figure, {{{1, 2}, {4, 6}, "ab", true}, {10, 20}}),
            out = output(&point_type, 1);
    jp_op f = jp_expr("(point){a.side.to.y - a.side.from.y + a.centre.x, a.side.label[1] + a.side.closed}");
    MUST(jp_transform(ctx, in, out, 1, f));
    EXPECT_ITEMS(out, point, {14, 'c'});
}

/* Each is declared once, for the host and for the device. `weigh` reads every member. */
#define DECLARED(name, ...) \
    __VA_ARGS__; \
    static const char name##_source[] = #__VA_ARGS__ ";"
DECLARED(
    tagged, struct tagged {
        char tag;
        double value;
    });
DECLARED(
    overlay, typedef union {
        uint32_t word;
        uint8_t bytes[4];
    } overlay);
DECLARED(
    bits, typedef struct {
        unsigned low : 3;
        int middle : 7;
        uint64_t high : 40;
    } bits);
DECLARED(
    packed, typedef struct __attribute__((packed)) {
        uint8_t tag;
        uint32_t value;
    } packed);
DECLARED(colour, typedef enum {RED, GREEN = 5, BLUE} colour);
DECLARED(metres, typedef double metres);
DECLARED(
    matrix, typedef struct {
        _Alignas(32) short cells[2][3];
        struct {
            long inner;
        };
    } matrix);

#define LAYOUT(name, T, weigh, weight, ...) \
    { \
#T, {#T, name##_source, sizeof(T), _Alignof(T), NULL, {0 } }, &(T){__VA_ARGS__ }, weigh, weight \
    }
static const struct {
    const char *name;
    jp_type type;
    const void *item;
    const char *weigh;
    double weight;
} layouts[] = {
    LAYOUT(tagged, struct tagged, "a.tag + a.value", 3.5, 3, 0.5),
    LAYOUT(overlay, overlay, "a.bytes[1] + a.word", 0x203, 0x201),
    LAYOUT(bits, bits, "(double)a.high + 10 * a.middle + a.low", 0x1p39 - 25, 5, -3, 1ul << 39),
    LAYOUT(packed, packed, "a.tag + a.value", 70001, 1, 70000),
    LAYOUT(colour, colour, "a + GREEN", 11, BLUE),
    LAYOUT(metres, metres, "a / 2", 1.25, 2.5),
    LAYOUT(matrix, matrix, "a.cells[1][2] + a.inner", 106, {{1, 2, 3}, {4, 5, 6}}, {100}),
};

TEST_EACH(the_device_lays_out_c_as_the_host_does, SPREAD | ON_COMPILERS, layouts)
{
    size_t n = 301;
    jp_view out = output(JP_F64, n);
    MUST(jp_transform(ctx, input(&row->type, repeated(&row->type, row->item, n), n), out, n,
                      jp_expr(row->weigh)));
    EXPECT(out, repeated(JP_F64, &row->weight, n));
}

static jp_status copy_one(jp_type type)
{
    return jp_copy(ctx, jp_array(address(output(JP_U128, 8)), &type), jp_discard(&type), 1);
}

TEST(a_wrong_layout_is_an_error_that_gives_both, EVERYWHERE | ON_COMPILERS)
{
    jp_type type = {.name = "struct tagged", .source = tagged_source, .size = 9, .align = 1};
    FAILS(JP_ERROR_TYPE, copy_one(type), "struct tagged", " 9", " 1", " 16", " 8");
    type.size = 16;
    FAILS(JP_ERROR_TYPE, copy_one(type), "struct tagged", " 16", " 8");
    type.align = 8;
    MUST(copy_one(type));
}

TEST(the_layout_of_a_nested_type_is_checked_too, SPREAD)
{
    jp_type inner = point_type, outer = segment_type;
    inner.size = 12;
    outer.uses = (const jp_type *[]){&inner, NULL};
    FAILS(JP_ERROR_TYPE, copy_one(outer), "point", " 12", " 8");
}

TEST(a_type_is_known_by_its_content_not_its_address, SPREAD)
{
    char source[] = "typedef struct { int32_t x, y; } pair;";
    jp_type type = {.name = "pair", .source = source, .size = 8, .align = 4}, twin = type;
    jp_view in = input(&type, counted(1, 2), 1), out = output(JP_I32, 1);
    MUST(jp_transform(ctx, in, out, 1, jp_expr("a.x")));
    EXPECT_ITEMS(out, int32_t, 1);
    uint64_t modules = modules_fetched();
    twin.source = text("%s", source);
    MUST(jp_transform(ctx, jp_array(address(in), &twin), out, 1, jp_expr(text("a.x"))));
    SAME(modules_fetched(), modules);
    memcpy(strstr(source, "x, y"), (char[]){'y', ',', ' ', 'x'}, 4);
    MUST(jp_transform(ctx, in, out, 1, jp_expr("a.x")));
    EXPECT_ITEMS(out, int32_t, 2);
}

TEST(different_types_do_not_convert, SPREAD)
{
    jp_view points = output(&point_type, 1);
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, points, output(blob_type(8, 4), 1), 1), "point", "blob");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, output(JP_F32, 1), points, 1), "f32", "point");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, output(JP_U64, 1), output(JP_POINTER, 1), 1), "u64", "pointer");
}

static const jp_type circular = {
    "point", "typedef int point;", 4, 4, (const jp_type *const[]){&circular, NULL}, {0}};

static const struct {
    const char *name;
    jp_type type;
    jp_status status;
    const char *word;
} bad_types[] = {
    {"all zeros", {0}, JP_ERROR_ARGUMENT, "jp_copy: in"},
    {"a name that is no identifier", {"int; int x", "", 4, 4, NULL, {0}}, JP_ERROR_ARGUMENT, "int; int x"},
    {"a reserved field", {"T", "typedef int T;", 4, 4, NULL, {0, 0, 0, 1}}, JP_ERROR_ARGUMENT, "reserved"},
    {"no size", {"T", "typedef int T;", 0, 4, NULL, {0}}, JP_ERROR_TYPE, "size"},
    {"an alignment of 3", {"T", "typedef int T;", 12, 3, NULL, {0}}, JP_ERROR_TYPE, "align"},
    {"over 64 KiB",
     {"T", "typedef struct { char c[65537]; } T;", 65537, 1, NULL, {0}},
     JP_ERROR_LIMIT,
     "65537"},
    {"a syntax error",
     {"gadget", "typedef struct {\n  int x y;\n} gadget;", 8, 4, NULL, {0}},
     JP_ERROR_COMPILE,
     "line 2"},
    {"a source without it", {"gadget", "typedef int other;", 4, 4, NULL, {0}}, JP_ERROR_COMPILE, "gadget"},
};

TEST_EACH(a_bad_type_is_refused, SPREAD, bad_types)
{
    FAILS(row->status, copy_one(row->type), row->word);
}

TEST(a_type_that_uses_itself_is_no_endless_loop, SPREAD)
{
    jp_status status = copy_one(circular);
    CHECK(status == JP_OK || strstr(jp_last_error(), "uses"));
    check_context_works();
}

TEST(builtin_types_have_names_too, ON_CPU)
{
    for (size_t i = 0; i < COUNT(numbers); i++) {
        CHECK(jp_builtin_type(numbers[i].name) == numbers[i].type);
        size_t bits = strtoul(numbers[i].name + strcspn(numbers[i].name, "13568"), NULL, 10);
        SAME(numbers[i].type->size, bits ? bits / 8 : 1);
        SAME(numbers[i].type->align, numbers[i].type->size);
    }
    CHECK(jp_builtin_type("pointer") == JP_POINTER && !jp_builtin_type("float") && !jp_builtin_type(NULL));
}
