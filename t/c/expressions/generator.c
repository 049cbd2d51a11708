/* Each integer term carries a bound on its value, so that a guard or a cast is written only where C needs
 * one. That leaves the everyday shapes that compilers look for. */
#include "generator.h"

#include "t/harness/harness.h"

const struct c_type_facts c_types[C_TYPES] = {
    {"int8_t", JP_I8},    {"uint8_t", JP_U8},   {"int16_t", JP_I16}, {"uint16_t", JP_U16},
    {"int32_t", JP_I32},  {"uint32_t", JP_U32}, {"int64_t", JP_I64}, {"uint64_t", JP_U64},
    {"jp_i128", JP_I128}, {"jp_u128", JP_U128}, {"jp_f16", JP_F16},  {"float", JP_F32},
    {"double", JP_F64}};

#define ONE_OF(T, ...) ((T[]){__VA_ARGS__})[random_below(COUNT(((T[]){__VA_ARGS__})))]
#define WORD(...) ONE_OF(const char *, __VA_ARGS__)
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* An integer is below 2^bits, and at least -2^bits if it may be negative. */
struct term {
    const char *text;
    enum c_type type; /* once promoted */
    int bits;
    bool may_be_negative;
};

static struct expression current;
static enum c_type main_type;

static struct term integer(int depth);
static const char *real(enum c_type type, int depth);

static bool one_in(unsigned n)
{
    return random_below(n) == 0;
}

static int width_of(enum c_type type)
{
    return 8 * (int)c_types[type].type->size;
}

static bool is_signed(enum c_type type)
{
    return type % 2 == 0;
}

static enum c_type unsigned_of(enum c_type type)
{
    return type | 1;
}

/* 128 bits are slow to compile, so they come only beside their like. */
static enum c_type some_integer_type(void)
{
    return main_type < F16 && one_in(2) ? main_type : random_below(I128);
}

static u128 edgy_bits(int width)
{
    u128 bits = *(u128 *)random_items(JP_U128, 1), bit = (u128)1 << random_below(width);
    u128 top = (u128)1 << (width - 1);
    unsigned kind = random_below(9);
    if (kind == 0)
        return (u128)random_below(5) - 2 + (one_in(2) ? top : 0);
    if (kind == 1)
        return bit + random_below(3) - 1;
    if (kind == 2)
        return ((u128)1 << 8 * random_below(width / 8) << 7 << random_below(2)) - random_below(2);
    return kind == 3   ? random_below(20)
           : kind == 4 ? -bit
           : kind == 5 ? bits % bit
           : kind == 6 ? ~(bits % bit)
                       : bits;
}

void set_edgy(enum c_type type, void *items, size_t i)
{
    const jp_type *number = c_types[type].type;
    size_t mark = deferred_count();
    u128 bits = edgy_bits(width_of(type));
    run_deferred(mark);
    memcpy(item_at(number, items, i), &bits, number->size);
    if (type < F16)
        return;
    double value = real_at(number, items, i), sign = one_in(2) ? 1 : -1;
    if (isnan(value))
        value = NAN;
    else if (one_in(4))
        value = ONE_OF(double, 0, 0, 0.5, 1, 1, 2, 4, 255, 65504, 0x1p31, 0x1p32, 0x1p63, INFINITY);
    else if (one_in(2))
        value = ldexp((double)random_below(one_in(2) ? 64 : UINT64_C(1) << 53), -(int)random_below(56));
    set_real(number, items, i, sign * value);
}

static struct term any_of_type(enum c_type type, const char *words)
{
    return (struct term){words, GREATER(type, I32), width_of(type) - is_signed(type), is_signed(type)};
}

static bool fits(struct term term, enum c_type type)
{
    return term.bits <= width_of(type) - is_signed(type) && (is_signed(type) || !term.may_be_negative);
}

/* A result of this type, with this bound unless it wraps. */
static struct term bounded(enum c_type type, int bits, bool may_be_negative, const char *words)
{
    struct term term = {words, GREATER(type, I32), bits, may_be_negative};
    return fits(term, type) ? term : any_of_type(type, words);
}

static struct term cast(enum c_type type, struct term x)
{
    return bounded(type, x.bits, x.may_be_negative, text("(%s)%s", c_types[type].name, x.text));
}

/* Either of the two, or their bits mixed. */
static struct term either(struct term x, struct term y, const char *words)
{
    return bounded(GREATER(x.type, y.type), GREATER(x.bits, y.bits), x.may_be_negative || y.may_be_negative,
                   words);
}

static struct term literal(enum c_type type, u128 value)
{
    int unused = 128 - width_of(type), bits = 0;
    value = is_signed(type) ? (u128)((i128)(value << unused) >> unused) : value << unused >> unused;
    bool negative = is_signed(type) && (i128)value < 0;
    for (u128 rest = negative ? ~value : value; rest; rest >>= 1)
        bits++;
    const char *name = c_types[type].name;
    unsigned long long high = value >> 64, low = value;
    const char *words = type >= I128 ? text("(%s)((jp_u128)%#llxu << 64 | %#llxu)", name, high, low)
                        : type <= I32 && bits < 31 ? text("%d", (int)low)
                                                   : text("(%s)%#llxu", name, low);
    return (struct term){words, GREATER(type, I32), bits, negative};
}

static struct term constant(void)
{
    enum c_type type = one_in(3) ? U8 : some_integer_type();
    return literal(type, edgy_bits(width_of(type)));
}

static struct term integer_or_constant(int depth)
{
    return one_in(3) ? constant() : integer(depth);
}

static struct term arithmetic(struct term x, char sign, struct term y)
{
    enum c_type type = GREATER(x.type, y.type);
    bool negative = x.may_be_negative || y.may_be_negative;
    int bits = sign == '*' ? x.bits + y.bits + (x.may_be_negative && y.may_be_negative)
                           : GREATER(x.bits, y.bits) + 1;
    if (is_signed(type) && bits >= width_of(type))
        x = cast(type = unsigned_of(type), x);
    return bounded(type, bits, negative || sign == '-', text("(%s %c %s)", x.text, sign, y.text));
}

static struct term bitwise(struct term x, char sign, struct term y)
{
    struct term result = either(x, y, text("(%s %c %s)", x.text, sign, y.text));
    return sign == '&' && !y.may_be_negative ? bounded(result.type, y.bits, false, result.text) : result;
}

static struct term shifted_left(struct term x, const char *count, int most)
{
    if (is_signed(x.type) && (x.may_be_negative || x.bits + most >= width_of(x.type)))
        x = cast(unsigned_of(x.type), x);
    return bounded(x.type, x.bits + most, false, text("(%s << %s)", x.text, count));
}

static struct term shifted_right(struct term x, const char *count, int least)
{
    return bounded(x.type, GREATER(x.bits - least, 0), x.may_be_negative, text("(%s >> %s)", x.text, count));
}

static const char *some_comparison(void)
{
    return WORD("<", "<=", ">", ">=", "==", "!=");
}

static const char *condition(int depth)
{
    if (depth > 0 && one_in(5)) {
        const char *first = condition(depth - 1), *second = condition(depth - 1);
        return text("(%s %s %s)", first, WORD("&&", "||", "!="), second);
    }
    bool of_reals = main_type >= F16 && !one_in(4);
    const char *x = of_reals ? real(GREATER(main_type, F32), depth) : integer(depth).text;
    if (one_in(6))
        return text("%s(%s)",
                    of_reals ? WORD("!isnan", "!!isinf", "!isfinite", "!isnormal") : WORD("!", "!!"), x);
    const char *y = of_reals ? real(GREATER(main_type, F32), 0) : integer_or_constant(0).text;
    return text("(%s %s %s)", x, some_comparison(), y);
}

static const char *extreme(const char *x, const char *comparison, const char *y)
{
    return text("(%1$s %2$s %3$s ? %1$s : %3$s)", x, comparison, y);
}

/* The shapes of integer terms. Each builds on `x`, and on further terms of the given depth. */

static struct term sum_or_product(struct term x, int depth)
{
    struct term y = integer_or_constant(depth);
    return arithmetic(x, *WORD("+", "-", "*"), y);
}

static struct term sum_of_products(struct term x, int depth)
{
    struct term sum = arithmetic(x, '*', integer(0));
    for (int more = (int)random_below(3); more > 0; more--) {
        struct term factor = integer(0);
        sum = arithmetic(sum, '+', arithmetic(factor, '*', integer_or_constant(0)));
    }
    return arithmetic(sum, '+', integer_or_constant(depth));
}

static struct term high_product(struct term x, int depth)
{
    enum c_type half = main_type < I128 ? main_type : random_below(I128);
    struct term product =
        arithmetic(cast(half + 2, cast(half, x)), '*', cast(half, integer_or_constant(depth)));
    return cast(half, shifted_right(product, text("%d", width_of(half)), width_of(half)));
}

static struct term logic(struct term x, int depth)
{
    struct term y = integer_or_constant(depth);
    if (one_in(4))
        y = bounded(y.type, y.bits, true, text("~%s", y.text));
    return bitwise(x, *WORD("&", "|", "^"), y);
}

static struct term shift(struct term x, int depth)
{
    int width = width_of(one_in(2) && main_type < x.type ? main_type : x.type);
    int least = (int)random_below(width) & (one_in(3) ? ~7 : ~0), most = least;
    const char *count = text("%d", least);
    if (one_in(3))
        count = text("(%s & %d)", integer(depth).text, most = width - 1), least = 0;
    return one_in(2) ? shifted_left(x, count, most) : shifted_right(x, count, least);
}

static struct term rotation(struct term x, int depth)
{
    enum c_type type = unsigned_of(some_integer_type());
    int last = width_of(type) - 1;
    const char *count = cast(U32, integer_or_constant(depth)).text;
    x = cast(type, x);
    return cast(type, bitwise(shifted_left(x, text("(%s & %d)", count, last), last), '|',
                              shifted_right(x, text("(-%s & %d)", count, last), 0)));
}

static struct term moved_byte(struct term x)
{
    int from = 8 * (int)random_below(GREATER(x.bits / 8, 1)), to = 8 * (int)random_below(4);
    enum c_type part = ONE_OF(enum c_type, U8, U8, I8, U16, I16);
    return shifted_left(cast(part, shifted_right(x, text("%d", from), from)), text("%d", to), to);
}

static struct term mixed_bytes(struct term x, int depth)
{
    x = moved_byte(x);
    return bitwise(x, '|', one_in(3) ? mixed_bytes(integer(0), depth) : moved_byte(integer(depth)));
}

static struct term division(struct term x, int depth)
{
    struct term y = one_in(2) ? constant() : integer(depth);
    if (one_in(4))
        x = constant();
    enum c_type type = GREATER(x.type, y.type);
    char sign = *WORD("/", "%");
    if (is_signed(type) && x.may_be_negative && y.may_be_negative && x.bits == width_of(type) - 1)
        x = bitwise(x, '|', literal(I32, 1)); /* the least number cannot be divided by -1 */
    const char *words = one_in(3) ? text("(%s %c (%s | 1))", x.text, sign, y.text)
                                  : text("(%3$s ? %1$s %2$c %3$s : 0)", x.text, sign, y.text);
    return bounded(type,
                   x.bits + y.may_be_negative > width_of(type) - is_signed(type) ? 128
                                                                                 : x.bits + y.may_be_negative,
                   x.may_be_negative || y.may_be_negative, words);
}

static struct term selection(struct term x, int depth)
{
    struct term y = integer_or_constant(depth);
    return either(x, y, text("(%s ? %s : %s)", condition(depth), x.text, y.text));
}

static struct term least_or_greatest(struct term x, int depth)
{
    struct term y = integer_or_constant(depth);
    x = either(x, y, extreme(x.text, WORD("<", "<=", ">", ">="), y.text));
    return one_in(3) ? least_or_greatest(x, 0) : x;
}

static struct term saturation(struct term x, int depth)
{
    enum c_type type = some_integer_type();
    u128 top = (u128)1 << (width_of(type) - 1);
    struct term low = literal(type, is_signed(type) ? top : 0),
                high = literal(type, is_signed(type) ? top - 1 : ~(u128)0);
    struct term y = cast(type, integer_or_constant(depth));
    x = arithmetic(cast(type < I32 || type >= I64 ? type : I64, cast(type, x)), *WORD("+", "-"), y);
    const char *words = text("(%1$s < %2$s ? %2$s : %1$s > %3$s ? %3$s : %1$s)", x.text, low.text, high.text);
    return either(either(x, low, NULL), high, words);
}

static struct term distance(struct term x, int depth)
{
    struct term y = one_in(4) ? literal(I32, 0) : integer_or_constant(depth);
    struct term above = arithmetic(x, '-', y), below = one_in(4) ? literal(I32, 0) : arithmetic(y, '-', x);
    return either(above, below,
                  text("(%s %s %s ? %s : %s)", x.text, WORD(">", ">="), y.text, above.text, below.text));
}

static struct term truth(struct term x, int depth)
{
    struct term flag = {condition(depth), I32, 1, false};
    return arithmetic(x, *WORD("+", "-", "*"), flag);
}

static struct term bit_count(struct term x, __attribute__((unused)) int depth)
{
    x = cast(x.type < I64 ? U32 : U64, x);
    const char *function = text("__builtin_%s%s", WORD("popcount", "clz", "ctz"), x.type == U64 ? "ll" : "");
    int of_zero = ONE_OF(int, -1, 0, width_of(x.type));
    return bounded(I32, 7, true, text("(%1$s ? %2$s(%1$s) : %3$d)", x.text, function, of_zero));
}

static struct term conversion(struct term x, __attribute__((unused)) int depth)
{
    return cast(some_integer_type(), x);
}

static struct term truncated(enum c_type from, const char *x)
{
    enum c_type type = random_below(I128);
    struct term any = any_of_type(type, NULL);
    const char *suffix = from == F64 ? "" : "f";
    const char *low = is_signed(type) ? text("-0x1p%d%s", any.bits, suffix) : "-1";
    any.text = text("(%1$s > %2$s && %1$s < 0x1p%3$d%4$s ? (%5$s)%1$s : (%5$s)0)", x, low, any.bits, suffix,
                    c_types[type].name);
    return any;
}

static struct term integer(int depth)
{
    static struct term (*const shapes[])(struct term, int) = {
        sum_or_product, sum_or_product, sum_or_product, sum_of_products, high_product,      logic,
        logic,          shift,          shift,          rotation,        mixed_bytes,       division,
        division,       division,       selection,      selection,       least_or_greatest, least_or_greatest,
        saturation,     distance,       truth,          bit_count,       conversion,        conversion};
    size_t operand = random_below(OPERANDS);
    enum c_type type = current.operands[operand];
    if (type >= F16 && (depth == 0 || one_in(2)))
        return truncated(type, real(GREATER(type, F32), GREATER(depth - 1, 0)));
    if (depth == 0)
        return any_of_type(type, text("%c", (int)('a' + operand)));
    struct term x = integer(depth - 1);
    return shapes[random_below(COUNT(shapes))](x, (int)random_below(depth));
}

static const char *real_constant(enum c_type type)
{
    enum c_type exact_in = one_in(2) ? type : F16;
    void *item = room(sizeof(double));
    set_edgy(exact_in, item, 0);
    double value = real_at(c_types[exact_in].type, item, 0);
    return text("(%a%s)", isfinite(value) ? value : 1, type == F32 ? "f" : "");
}

static const char *real_or_constant(enum c_type type, int depth)
{
    return one_in(3) ? real_constant(type) : real(type, depth);
}

/* ROCm 5.2 refuses to convert 128 bits to a float. */
static const char *real_from_integer(enum c_type type, int depth)
{
    struct term x = integer(depth);
    return text("(%s)%s", c_types[type].name, (x.type >= I128 ? cast(x.type - 2, x) : x).text);
}

/* Only functions whose every bit C settles. Adding 0 hides which zero fmin and fmax chose. */
static const char *real_function(enum c_type type, const char *x, const char *y)
{
    const char *suffix = type == F32 ? "f" : "", *z = real_or_constant(type, 0);
    switch (random_below(7)) {
    case 0:
        return text("fma%s(%s, %s, %s)", suffix, x, y, z);
    case 1:
        return text("(%s%s(%s, %s) + 0)", WORD("fmin", "fmax"), suffix, x, y);
    case 2:
        return text("(fmin%1$s(fmax%1$s(%2$s, %3$s), %4$s) + 0)", suffix, x, one_in(2) ? y : "0", z);
    case 3:
        return text("copysign%1$s(%2$s, isnan(%3$s) ? 1 : %3$s)", suffix, x, y);
    case 4:
        return text("ldexp%s(%s, (int8_t)%s)", suffix, x, integer_or_constant(0).text);
    default:
        return text("%s%s(%s)", WORD("fabs", "fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round"),
                    suffix, x);
    }
}

/* `type` is float or double. */
static const char *real(enum c_type type, int depth)
{
    const char *name = c_types[type].name;
    size_t operand = random_below(OPERANDS);
    if (depth == 0 && current.operands[operand] == type)
        return text("%c", (int)('a' + operand));
    if (depth == 0)
        return current.operands[operand] / 2 == I128 / 2 ? real_constant(type)
                                                         : text("(%s)%c", name, (int)('a' + operand));
    int lower = (int)random_below(depth);
    const char *x = real(type, depth - 1), *y = real_or_constant(type, lower);
    switch (random_below(12)) {
    case 0:
        return real_from_integer(type, lower);
    case 1:
        return text("(%s)%s", name, real(type == F32 ? F64 : F32, depth - 1));
    case 2:
        return one_in(2) ? text("(%s)(float)(jp_f16)%s", name, x) : text("(-%s)", x);
    case 3:
        return text("(%s ? %s : %s)", condition(lower), x, y);
    case 4:
        return extreme(x, WORD("<", "<=", ">", ">="), y);
    case 5:
    case 6:
    case 7:
        return real_function(type, x, y);
    default:
        return text("(%s %s %s)", x, WORD("+", "-", "*", "*", "/"), y);
    }
}

struct expression random_expression(enum c_type main)
{
    main_type = main;
    for (size_t i = 0; i < OPERANDS; i++)
        current.operands[i] = !one_in(5)                 ? main
                              : main >= F16 && one_in(2) ? F16 + random_below(3)
                                                         : some_integer_type();
    int depth = ONE_OF(int, 1, 2, 2, 2, 3);
    if (main >= F16 ? !one_in(5) : one_in(16)) {
        enum c_type type = main >= F16 ? GREATER(main, F32) : F32 + random_below(2);
        current.result = main >= F16 && !one_in(4) ? main : F16 + random_below(3);
        current.text = main >= F16 ? real(type, depth) : real_from_integer(type, depth - 1);
    } else {
        current.result = main < F16 && one_in(2) ? main : some_integer_type();
        current.text = integer(depth).text;
    }
    return current;
}
