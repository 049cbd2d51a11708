/* Holds the emulator's arithmetic against the host's, on the expressions of arithmetic.def. */
#include "harness.h"
#include "t/tap.h"
#include "types.h"

#include <math.h>

enum { ITEMS = 4096, BLOCK = 64, LARGEST = sizeof(u128) };

struct format {
    size_t size;
    bool is_real;
};
#define FORMAT(T) \
    { \
        sizeof(T), (T)0.5 != 0 \
    }

#define CASE(name, T, R, error, expression) \
    static void name(const void *as, const void *bs, const void *cs, void *results) \
    { \
        for (int i = 0; i < ITEMS; i++) { \
            __attribute__((unused)) T a = ((const T *)as)[i], b = ((const T *)bs)[i], \
                                      c = ((const T *)cs)[i]; \
            ((R *)results)[i] = (R)(expression); \
        } \
    }
/* The cases are written once for many types, and convert and repeat their operands on purpose. */
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wsign-compare"
/* NOLINTBEGIN */
#include "arithmetic.def"
/* NOLINTEND */
#undef CASE

static const struct test_case {
    const char *name;
    void (*on_host)(const void *as, const void *bs, const void *cs, void *results);
    struct format operand, result;
    unsigned error;
} cases[] = {
#define CASE(name, T, R, error, expression) {#name, name, FORMAT(T), FORMAT(R), error},
#include "arithmetic.def"
};

static const struct shape {
    const char *suffix;
    unsigned blocks, threads, items;
} shapes[] = {
    {"by_lane", ITEMS / BLOCK, BLOCK, ITEMS},
    {"by_block", ITEMS / 16, 1, ITEMS / 16},
    {"packed", ITEMS / BLOCK / 4, BLOCK, ITEMS},
};

static u128 random_bits(void)
{
    u128 bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 32 | (u32)mrand48();
    return bits;
}

static int fraction_bits(struct format format)
{
    return format.size == 2 ? 10 : format.size == 4 ? 23 : 52;
}

static u128 sign_bit(struct format format)
{
    return (u128)1 << (8 * format.size - 1);
}

static u128 infinity(struct format format)
{
    return sign_bit(format) - ((u128)1 << fraction_bits(format));
}

/* A mix of any bits, everyday values, and the edges of the format. */
static u128 random_operand(struct format format)
{
    u128 bits = random_bits(), sign = sign_bit(format);
    long kind = lrand48() % 4;
    if (kind == 0)
        return bits;
    if (!format.is_real) {
        u128 edges[] = {0, 1, 2, sign - 1, sign, sign >> 4 * format.size};
        u128 size = kind == 1 ? edges[lrand48() % 6] : bits % sign >> lrand48() % (8 * format.size);
        return lrand48() % 2 ? size : -size;
    }
    u128 unit = (u128)1 << fraction_bits(format), one = (infinity(format) >> 1) & -unit;
    u128 edges[] = {0, 1, bits % unit, unit, one, one - unit, infinity(format) - 1, infinity(format)};
    u128 size = kind == 1 ? edges[lrand48() % 8] : one - 4 * unit + bits % (12 * unit);
    return (bits & sign) | size;
}

static u128 item_at(const char *items, size_t size, unsigned i)
{
    u128 bits = 0;
    memcpy(&bits, items + i * size, size);
    return bits;
}

static bool agree(const struct test_case *test, u128 got, u128 wanted)
{
    struct format format = test->result;
    if (!format.is_real)
        return got == wanted;
    bool got_nan = got % sign_bit(format) > infinity(format);
    bool wanted_nan = wanted % sign_bit(format) > infinity(format);
    if (got_nan || wanted_nan)
        return got_nan == wanted_nan;
    if (test->error && (got ^ wanted) & sign_bit(format))
        return got % sign_bit(format) + wanted % sign_bit(format) <= test->error;
    return (got > wanted ? got - wanted : wanted - got) <= test->error;
}

static void check(hipModule_t module, const struct test_case *test)
{
    static _Alignas(LARGEST) char operands[3][ITEMS * LARGEST], wanted[ITEMS * LARGEST], got[ITEMS * LARGEST];
    size_t size = test->operand.size, result_size = test->result.size;
    void *on_device[4];
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < ITEMS; i++)
            memcpy(operands[k] + i * size, &(u128){random_operand(test->operand)}, size);
        on_device[k] = to_device(operands[k], ITEMS * size);
    }
    test->on_host(operands[0], operands[1], operands[2], wanted);

    for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes; shape++) {
        char kernel[64];
        snprintf(kernel, sizeof kernel, "%s_%s", test->name, shape->suffix);
        on_device[3] = to_device(NULL, shape->items * result_size);
        launch(module, kernel, shape->blocks, shape->threads,
               (void *[]){&on_device[0], &on_device[1], &on_device[2], &on_device[3]});
        from_device(got, on_device[3], shape->items * result_size);
        unsigned i = 0;
        while (i < shape->items && agree(test, item_at(got, result_size, i), item_at(wanted, result_size, i)))
            i++;
        if (!ok(i == shape->items, "%s", kernel))
            diag("low words: %#llx, %#llx and %#llx give %#llx, not %#llx",
                 (u64)item_at(operands[0], size, i), (u64)item_at(operands[1], size, i),
                 (u64)item_at(operands[2], size, i), (u64)item_at(got, result_size, i),
                 (u64)item_at(wanted, result_size, i));
    }
    for (int k = 0; k < 3; k++)
        MUST(hipFree, on_device[k]);
}

int main(void)
{
    hipModule_t module = load_file("arithmetic.hip");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check(module, &cases[i]);
    return done_testing();
}
