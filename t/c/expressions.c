/* A differential test: random expressions must give on a device what the host's C compiler makes of them.
 * $JITPRIM_TEST_ROUNDS is the number of modules for each kind of number. */
#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expressions/generator.h"
#include "t/harness/harness.h"

enum { PER_MODULE = 50, BLOCKS = 8, THREADS = 64, SLOTS = BLOCKS * THREADS };

/* A thread takes one, two or four items from a slot, since compilers pack narrow items that lie side by side.
 */
typedef u128 slot;

struct probe {
    struct expression expression;
    unsigned items, threads;
    bool uniform[OPERANDS]; /* the same for a whole block, which gives it to the scalar unit */
};

static size_t slot_of(const struct probe *probe, size_t operand, size_t thread)
{
    size_t column = probe->expression.operands[operand] * OPERANDS + operand;
    return column * SLOTS + (probe->uniform[operand] ? thread / THREADS : thread);
}

/* A loop has one thread, which takes whole columns. That is what the CPU's compiler vectorizes. */
static struct probe random_probe(enum c_type main, bool is_loop)
{
    size_t mark = deferred_count();
    struct probe probe = {random_expression(main), is_loop ? SLOTS : 1, is_loop ? 1 : SLOTS, {false}};
    char *kept = strdup(probe.expression.text);
    run_deferred(mark);
    defer(free, kept);
    probe.expression.text = kept;
    if (is_loop)
        return probe;

    size_t widest = c_types[probe.expression.result].type->size;
    bool all_uniform = random_below(8) == 0;
    for (size_t i = 0; i < OPERANDS; i++) {
        size_t size = c_types[probe.expression.operands[i]].type->size;
        widest = size > widest ? size : widest;
        probe.uniform[i] = all_uniform || random_below(8) == 0;
    }
    if (widest <= 4 && strlen(kept) < 200)
        probe.items = 1 << random_below(widest == 4 ? 2 : 3);
    return probe;
}

/* The test on `n` keeps each expression in a basic block of its own, which is quicker to compile. */
static void print_probe(FILE *file, const struct probe *probe, size_t index, const char *qualifier)
{
    const struct expression *expression = &probe->expression;
    fprintf(file, "if (n[%zu] > thread) {\n    slot results;\n", index);
    for (size_t i = 0; i < OPERANDS; i++)
        fprintf(file, "    const slot in%zu = in[%zu + %s];\n", i, slot_of(probe, i, 0),
                probe->uniform[i] ? "block" : "thread");
    for (unsigned item = 0; item < probe->items; item++) {
        fprintf(file, "    {");
        for (size_t i = 0; i < OPERANDS; i++)
            fprintf(file, " %5$s%1$s %2$c = in%3$zu.as_%1$s[%4$u];", c_types[expression->operands[i]].name,
                    (int)('a' + i), i, item, qualifier);
        fprintf(file, " results.as_%s[%u] = %s; }\n", c_types[expression->result].name, item,
                expression->text);
    }
    for (unsigned item = 0; item < probe->items; item++)
        fprintf(file, "    out[%1$zu + thread].as_%2$s[%3$u] = results.as_%2$s[%3$u];\n", index * SLOTS,
                c_types[expression->result].name, item);
    fprintf(file, "}\n");
}

static void print_loop(FILE *file, const struct probe *probe, size_t index, const char *qualifier)
{
    const struct expression *expression = &probe->expression;
    fprintf(file, "for (long i = 0; i < %u; i++) {\n   ", probe->items);
    for (size_t i = 0; i < OPERANDS; i++)
        fprintf(file, " %4$s%1$s %2$c = ((const %1$s *)(in + %3$zu))[i];",
                c_types[expression->operands[i]].name, (int)('a' + i), slot_of(probe, i, 0), qualifier);
    fprintf(file, "\n    ((%s *)(out + %zu))[i] = %s;\n}\n", c_types[expression->result].name, index * SLOTS,
            expression->text);
}

/* Defines `evaluate`, which does one thread's part of every probe. The qualifier is the operands'. */
static const char *source_of(const struct probe *probes, const char *qualifier)
{
    char *source;
    size_t size;
    FILE *file = open_memstream(&source, &size);
    CHECK(file);
    fprintf(file, "typedef union {\n");
    for (size_t i = 0; i < C_TYPES; i++)
        fprintf(file, "    %1$s as_%1$s[%2$zu];\n", c_types[i].name, sizeof(slot) / c_types[i].type->size);
    fprintf(
        file,
        "} slot;\n"
        "void evaluate(const slot *in, slot *out, const uint32_t *n, uint32_t block, uint32_t thread)\n{\n");
    for (size_t i = 0; i < PER_MODULE; i++)
        (probes->threads == 1 ? print_loop : print_probe)(file, &probes[i], i, qualifier);
    fprintf(file, "}\n");
    CHECK(fclose(file) == 0);
    defer(free, source);
    return source;
}

static void remove_file(void *path)
{
    remove(path);
}

static void close_library(void *library)
{
    dlclose(library);
}

/* Not optimized, so that the reference is quick to make and plain. Even so gcc rewrites expressions, and gets
 * `(uint16_t)a <= b ? (uint16_t)a : b` and `0.0f - (float)a` wrong. Volatile operands stop the one, and
 * -frounding-math the other. */
static void *compiled_by_host(const struct probe *probes)
{
    char *directory = text("%s/expressions.XXXXXX", setting("TMPDIR", "/tmp"));
    CHECK(mkdtemp(directory));
    defer(remove_file, directory);
    char *path = text("%s/host.c", directory), *object = text("%s/host.so", directory);
    defer(remove_file, path);
    defer(remove_file, object);
    FILE *file = fopen(path, "w");
    CHECK(file);
    fprintf(file,
            "#include <math.h>\n#include <stdint.h>\ntypedef __int128 jp_i128;\n"
            "typedef unsigned __int128 jp_u128;\ntypedef _Float16 jp_f16;\n%s",
            source_of(probes, "volatile "));
    CHECK(fclose(file) == 0);

    char *command[] = {
        "cc",  "-w", "-ffp-contract=off", "-frounding-math", "-shared", "-fPIC", path, "-o", object,
        "-lm", NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, *command, NULL, NULL, command, environ) != 0)
        skip_test("there is no cc");
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    void *library = dlopen(object, RTLD_NOW);
    if (!library)
        fail("%s", dlerror());
    defer(close_library, library);
    return library;
}

static const char *shown(enum c_type type, const slot *items, size_t i)
{
    const jp_type *number = c_types[type].type;
    u128 bits = 0;
    memcpy(&bits, item_at(number, items, i), number->size);
    unsigned long long high = bits >> 64, low = bits;
    return type >= F16 ? text("%a", real_at(number, items, i))
           : high      ? text("%#llx%016llx", high, low)
                       : text("%#llx", low);
}

/* Any NaN is as good as another. */
static bool agree(enum c_type type, const slot *got, const slot *wanted, size_t i)
{
    const jp_type *number = c_types[type].type;
    return memcmp(item_at(number, got, i), item_at(number, wanted, i), number->size) == 0 ||
           (type >= F16 && isnan(real_at(number, got, i)) && isnan(real_at(number, wanted, i)));
}

/* Prints the first operands on which the two differ, if any do. */
static bool check_probe(const struct probe *probe, const slot *in, const slot *got, const slot *wanted)
{
    const struct expression *expression = &probe->expression;
    for (size_t at = 0; at < (size_t)probe->threads * probe->items; at++) {
        size_t thread = at / probe->items, item = at % probe->items;
        if (agree(expression->result, got + thread, wanted + thread, item))
            continue;
        printf("# (%s)%s\n#     with", c_types[expression->result].name, expression->text);
        for (size_t i = 0; i < OPERANDS; i++)
            printf(" %s%s %c = %s,", probe->uniform[i] ? "uniform " : "",
                   c_types[expression->operands[i]].name, (int)('a' + i),
                   shown(expression->operands[i], in + slot_of(probe, i, thread), item));
        printf(" as item %zu of %u\n#     gives %s, not %s\n", item, probe->items,
               shown(expression->result, got + thread, item),
               shown(expression->result, wanted + thread, item));
        return false;
    }
    return true;
}

static void run_as_kernel(const struct probe *probes, void *in, void *out, const uint32_t *n)
{
    jp_kernel kernel = {
        "k",
        text("%svoid k(const void *in, void *out, const uint32_t *n)\n"
             "{ evaluate((const slot *)in, (slot *)out, n, blockIdx.x, blockIdx.x * %d + threadIdx.x); }",
             source_of(probes, ""), THREADS),
        .block = {.x = THREADS}};
    jp_argument arguments[] = {jp_pointer(in, JP_U128), jp_pointer(out, JP_U128),
                               jp_pointer(address(input(JP_U32, n, PER_MODULE)), JP_U32)};
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = BLOCKS}, arguments, COUNT(arguments)));
}

/* Unlike a kernel, it is compiled for the CPU's vector level, and with its algorithms' options. */
static void run_as_operator(const struct probe *probes, void *in, void *out)
{
    jp_op f =
        jp_function("f", text("%svoid f(void *in, jp_u128 *out) { evaluate(in, (slot *)out, 0, 0, 0); }",
                              source_of(probes, "")));
    MUST(jp_for_each(ctx, jp_constant(&in, JP_POINTER), 1, jp_bind_array(f, out, JP_U128)));
}

static size_t count_wrong(const struct probe *probes, const slot *in, jp_view in_on_device)
{
    const uint32_t *n = repeated(JP_U32, &(uint32_t){SLOTS}, PER_MODULE);
    slot *wanted = unwritten(JP_U128, (size_t)PER_MODULE * SLOTS);
    void (*evaluate)(const slot *, slot *, const uint32_t *, uint32_t, uint32_t);
    *(void **)&evaluate = dlsym(compiled_by_host(probes), "evaluate");
    for (uint32_t thread = 0; thread < probes->threads; thread++)
        evaluate(in, wanted, n, thread / THREADS, thread);

    jp_view out = output(JP_U128, (size_t)PER_MODULE * SLOTS);
    if (probes->threads == 1)
        run_as_operator(probes, address(in_on_device), address(out));
    else
        run_as_kernel(probes, address(in_on_device), address(out), n);
    const slot *got = fetch(out);
    size_t wrong = 0;
    for (size_t i = 0; i < PER_MODULE; i++)
        wrong += !check_probe(&probes[i], in, got + i * SLOTS, wanted + i * SLOTS);
    return wrong;
}

/* A column of slots for each type and operand. */
static slot *random_columns(void)
{
    slot *columns = room(sizeof(slot) * C_TYPES * OPERANDS * SLOTS);
    for (enum c_type type = 0; type < C_TYPES; type++) {
        char *column = (char *)(columns + (size_t)type * OPERANDS * SLOTS);
        size_t size = c_types[type].type->size, count = SLOTS * sizeof(slot) / size;
        for (size_t i = 0; i < OPERANDS * count; i++)
            if (i >= count && random_below(16) == 0) /* equal to the operand before */
                memcpy(column + i * size, column + (i - count) * size, size);
            else
                set_edgy(type, column, i);
    }
    return columns;
}

static const struct kind {
    const char *name;
    enum c_type first, last;
} kinds[] = {{"8 bits", I8, U8},
             {"16 bits", I16, U16},
             {"32 bits", I32, U32},
             {"64 and 128 bits", I64, U128},
             {"floats", F16, F64}};

static void check_kind(const struct kind *kind, bool as_loops)
{
#ifndef __FLT16_MAX__
    skip_test("the host's compiler has no _Float16");
#endif
    const slot *in = random_columns();
    jp_view in_on_device = input(JP_U128, in, (size_t)C_TYPES * OPERANDS * SLOTS);
    size_t rounds = strtoul(setting("JITPRIM_TEST_ROUNDS", "1"), NULL, 10), wrong = 0;
    CHECK(rounds > 0);
    for (size_t round = 0, mark = deferred_count(); round < rounds; round++, run_deferred(mark)) {
        struct probe probes[PER_MODULE];
        for (size_t i = 0; i < PER_MODULE; i++)
            probes[i] = random_probe(kind->first + random_below(kind->last - kind->first + 1), as_loops);
        wrong += count_wrong(probes, in, in_on_device);
    }
    if (wrong)
        fail("%zu of %zu expressions differ, with JITPRIM_TEST_SEED=%s", wrong, rounds * PER_MODULE,
             setting("JITPRIM_TEST_SEED", "0"));
}

TEST_EACH(random_expressions_give_the_hosts_results, ON_CPU | ON_EMULATOR | ON_GPU | IN_TURN, kinds)
{
    check_kind(row, false);
}

TEST_EACH(so_do_loops_over_them_on_the_cpu, ON_CPU, kinds)
{
    check_kind(row, true);
}
