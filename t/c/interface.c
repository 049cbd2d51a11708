/* Headers, layouts, complex numbers, assertions and printf, through the public functions. */
#include <complex.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "t/harness/harness.h"

static size_t size_of(const char *source)
{
    jp_type type = {.name = "T", .source = source};
    MUST(jp_lay_out(ctx, &type));
    return type.size;
}

static void remove_path(void *path)
{
    remove(path);
}

static char *new_file(const char *directory, const char *name, const char *content)
{
    char *path = text("%s/%s", directory, name);
    FILE *file = content ? fopen(path, "w") : NULL;
    CHECK(content ? file && fputs(content, file) >= 0 && fclose(file) == 0 : mkdir(path, 0700) == 0);
    defer(remove_path, path);
    return path;
}

TEST(headers_are_sought_in_order_and_read_once, ON_CPU)
{
    const char *added = new_file(".", text("headers%d", getpid()), NULL),
               *listed = new_file(added, "listed", NULL),
               *source = "#include <n.h>\ntypedef struct { char c[N]; } T;";
    new_file(listed, "n.h", "#define N 1");
    new_file(listed, "outer.h", "\xEF\xBB\xBF#pragma once\r\n#include \"n.h\"\r\nenum { ONCE };");
    GIVES(JP_ERROR_COMPILE, jp_lay_out(ctx, &(jp_type){.name = "T", .source = source}), "no header 'n.h'",
          "jp_add_header");
    set_variable("JITPRIM_INCLUDE_PATH", text(":/nonexistent:%s", listed));
    SAME(size_of(source), 1);
    new_file(added, "n.h", "#define N 2");
    MUST(jp_add_include_directory(ctx, added));
    SAME(size_of(source), 2);
    new_file(added, "n.h", "#define N 7");
    SAME(size_of(source), 2);
    MUST(jp_add_header(ctx, "n.h", "#define N 3"));
    MUST(jp_add_header(ctx, "n.h", "#define N 3"));
    SAME(size_of(source), 3);
    SAME(size_of("#include <outer.h>\n#include <outer.h>\ntypedef struct { char c[N]; } T;"), 1);
    GIVES(JP_ERROR_ARGUMENT, jp_add_header(ctx, "n.h", "#define N 4"), "another text");
    GIVES(JP_ERROR_ARGUMENT, jp_add_header(ctx, "math.h", ""), "standard");
    GIVES(JP_ERROR_ARGUMENT, jp_add_include_directory(ctx, "/nonexistent"), "/nonexistent");
    MUST(jp_add_header(ctx, "a/bad.h", "\nint x y;"));
    MUST(jp_add_header(ctx, "a/b/near.h", "#include \"../bad.h\""));
    GIVES(JP_ERROR_COMPILE, jp_lay_out(ctx, &(jp_type){.name = "T", .source = "#include <a/b/near.h>"}),
          "bad.h, line 2, column 7");
}

TEST(a_header_that_appears_is_a_new_key, ON_CPU)
{
    jp_op op = jp_function(
        "f",
        "#if __has_include(<k.h>)\n#include <k.h>\n#else\n#define K 1\n#endif\nint f(int a) { return K; }");
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 1, op));
    EXPECT_ITEMS(out, int32_t, 1);
    MUST(jp_add_header(ctx, "k.h", "#define K 2"));
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 1, op));
    EXPECT_ITEMS(out, int32_t, 2);
}

TEST(every_standard_header_can_be_included, ON_CPU)
{
    for (const char *const *name =
             WORDS("assert", "complex", "ctype", "errno", "fenv", "float", "inttypes", "iso646", "limits",
                   "locale", "math", "setjmp", "signal", "stdalign", "stdarg", "stdatomic", "stdbool",
                   "stddef", "stdint", "stdio", "stdlib", "stdnoreturn", "string", "tgmath", "threads",
                   "time", "uchar", "wchar", "wctype");
         *name; name++)
        SAME(size_of(text("#include <%s.h>\ntypedef short T;", *name)), 2);
}

TEST(so_can_the_commonest_of_posix, ON_CPU)
{
    for (const char *const *name = WORDS("arpa/inet", "dirent", "fcntl", "features", "pthread", "sys/mman",
                                         "sys/param", "sys/stat", "sys/time", "unistd");
         *name; name++)
        SAME(size_of(text("#include <%s.h>\ntypedef short T;", *name)), 2);
    SAME(size_of("#include <pthread.h>\ntypedef pthread_rwlock_t T;"), sizeof(pthread_rwlock_t));
}

JP_STRUCT(point, { float x, y; });

TEST(layouts_are_the_hosts, ON_CPU)
{
    typedef struct {
        char tag;
        point low, all[3];
        unsigned few : 3;
    } box;
    jp_type type = {
        .name = "box",
        .source = "typedef struct { char tag; point low, all[3]; unsigned few : 3; } box;\n#pragma pack(1)",
        .uses = (const jp_type *[]){&point_type, NULL}};
    size_t offset;
    MUST(jp_lay_out(ctx, &type));
    CHECK(type.size == sizeof(box) && type.align == _Alignof(box));
    MUST(jp_member_offset(ctx, &type, "all[2].y", &offset));
    SAME(offset, offsetof(box, all[2].y));
    GIVES(JP_ERROR_ARGUMENT, jp_member_offset(ctx, &type, "low.z", &offset), "no member 'z'");
    GIVES(JP_ERROR_ARGUMENT, jp_member_offset(ctx, &type, "few", &offset), "bit-field");
    jp_type later = {.name = "T",
                     .source = "typedef struct { char c; int i; } T;",
                     .uses = (const jp_type *[]){&type, NULL}};
    MUST(jp_lay_out(ctx, &later));
    SAME(later.size, 8);
}

TEST(a_packed_struct_may_hold_a_half_and_be_zipped, SPREAD | ON_COMPILERS)
{
    jp_type type = {.name = "T",
                    .source = "typedef struct __attribute__((packed)) { uint8_t tag; jp_f16 h; } T;"};
    MUST(jp_lay_out(ctx, &type));
    jp_view in = input(&type, "\1\0\x3c\2\0\x40", 2), tags = output(JP_U8, 2), halves = output(JP_F16, 2);
    MUST(jp_transform(ctx, in, jp_zip((jp_view[]){tags, halves}, 2, &type), 2,
                      jp_expr("(T){max(a.tag, 2), min(a.h + a.tag, 3)}")));
    EXPECT_ITEMS(tags, uint8_t, 2, 2);
    EXPECT_ITEMS(halves, uint16_t, 0x4000, 0x4200);
}

TEST(complex_numbers_are_items, SPREAD | ON_COMPILERS)
{
    jp_view in = INPUT(JP_C64, float complex, 1 + 2 * I, 3 - I), out = output(JP_C128, 1);
    MUST(jp_reduce(ctx, jp_map(in, jp_expr("a + 1"), JP_C64), out, 2, JP_PRODUCT, JP_NONE));
    EXPECT_ITEMS(out, double complex, 10 + 6 * I);
    FAILS(JP_ERROR_TYPE, jp_sort(ctx, in, in, 2, JP_LESS), "real numbers");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, in, output(JP_F64, 2), 2), "c64");
}

TEST(a_failed_assertion_is_an_error_at_the_next_wait, EVERYWHERE)
{
    jp_op op = jp_function("f", "#include <assert.h>\nint f(int a)\n{\n    assert(a < 3);\n#define "
                                "NDEBUG\n#include <assert.h>\n    assert(a < 0);\n    return a;\n}");
    jp_view out = output(JP_I32, 5);
    jp_status status = jp_transform(ctx, jp_counting(0, JP_I32), out, 5, op);
    GIVES(JP_ERROR_DEVICE, status ? status : jp_synchronize(ctx),
          "f (function 'f'), line 4: assertion 'a < 3' failed");
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 3, op));
    MUST(jp_synchronize(ctx));
    EXPECT_ITEMS(out, int32_t, 0, 1, 2, 0, 0);
}

TEST(abort_is_such_an_error_too, ON_CPU)
{
    jp_op op = jp_function("f", "void abort(void);\nint f(int a) { if (a == 1) abort(); return a; }");
    GIVES(JP_ERROR_DEVICE, jp_transform(ctx, jp_counting(0, JP_I32), jp_discard(JP_I32), 2, op),
          "line 2: abort was called");
}

TEST(printf_prints_or_is_refused, ON_CPU | ON_EMULATOR | ON_GPU)
{
    jp_op op = jp_function(
        "f", "#include <stdio.h>\nint f(int a) { printf(\"%d %.1f %s\\n\", a, a / 2.f, \"x\"); return a; }");
    int item = 0;
    char printed[32] = "";
    FILE *file = tmpfile();
    int saved = dup(STDOUT_FILENO);
    CHECK(file && fflush(stdout) == 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    jp_status status = jp_transform(ctx, jp_counting(3, JP_I32), jp_result(&item, JP_I32), 1, op);
    CHECK(fflush(stdout) == 0 && dup2(saved, STDOUT_FILENO) >= 0 && close(saved) == 0);
    CHECK(pread(fileno(file), printed, sizeof printed - 1, 0) >= 0 && fclose(file) == 0);
    if (strncmp(device.name, "hip", 3) == 0)
        GIVES(JP_ERROR_COMPILE, status, "printf is not available on this device");
    else
        MENTIONS(status ? jp_last_error() : printed, "3 1.5 x\n");
}

TEST(gccs_older_atomics_work_too, ON_CPU)
{
    jp_op op = jp_function("f", "int f(int a) { int x = a, sum = __sync_add_and_fetch(&x, 2);"
                                " int old = __sync_val_compare_and_swap(&x, 2, 7);"
                                " return 100 * sum + 10 * old + __sync_bool_compare_and_swap(&x, 7, 0); }");
    jp_view out = output(JP_I32, 2);
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 2, op));
    EXPECT_ITEMS(out, int32_t, 221, 330);
}

TEST(a_vendors_function_can_be_called_once_it_is_declared, ON_CPU | ON_EMULATOR | ON_GPU)
{
    const char *form = "double %1$s(double); int f(int a) { return lround(%1$s(a)); }",
               *name = strncmp(device.name, "hip", 3) == 0 ? "__ocml_exp10_f64" : "exp10";
    jp_view in = jp_counting(1, JP_I32), out = output(JP_I32, 2);
    MUST(jp_transform(ctx, in, out, 2, jp_function("f", text(form, name))));
    EXPECT_ITEMS(out, int32_t, 10, 100);
    GIVES(JP_ERROR_COMPILE, jp_transform(ctx, in, out, 2, jp_function("f", text(form, "exp11"))),
          "'exp11' is declared but never defined");
}

TEST(atomics_count_every_thread, ON_CPU | ON_GPU | ON_COMPILERS)
{
    jp_op op = jp_function(
        "f", "#include <stdatomic.h>\nint f(int a, int *counts) { atomic_int *all = (atomic_int *)counts;"
             " ++*all; return atomic_fetch_add((atomic_uchar *)&all[1] + 1, a < 5) * 0; }");
    jp_view counts = INPUT(JP_I32, int32_t, 0, 0), out = output(JP_I32, 999);
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 999, jp_bind_array(op, address(counts), JP_I32)));
    EXPECT(out, room(999 * sizeof(int32_t)));
    EXPECT_ITEMS(counts, int32_t, 999, 5 << 8);
}
