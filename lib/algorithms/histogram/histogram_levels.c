#include "lib/algorithms/histogram/histogram_levels.h"

#include <math.h>

#include "lib/base/float_mode.h"

const struct jpi_view *jpi_read_numbers(struct jpi_call *call, struct jpi_named_view given, uint64_t count)
{
    const struct jpi_view *view = jpi_read_view(call, given.name, given.view, count, JPI_READ);
    if (!jpi_is_arithmetic(view->type))
        jpi_refuse(call, JP_ERROR_TYPE, "a histogram takes numbers, not %s; make one with jp_map",
                   JPI_NAME(view->type));
    return view;
}

/* The narrowest type that holds all three exactly, and has arithmetic of its own. */
static const struct jpi_type *holding(struct jpi_call *call, const struct jpi_type *sample,
                                      const struct jpi_type *lower, const struct jpi_type *level)
{
    const struct jpi_type *best = NULL;
    for (const struct jpi_type *type = jpi_numbers; jpi_is_arithmetic(type); type++)
        if (!jpi_is_short_float(type) && jpi_converts(sample, type, JPI_EXACTLY) &&
            jpi_converts(lower, type, JPI_EXACTLY) && jpi_converts(level, type, JPI_EXACTLY) &&
            (!best || type->size < best->size))
            best = type;
    if (!best)
        jpi_refuse(call, JP_ERROR_TYPE,
                   "no type holds %s%s%s and the samples' %s exactly; convert with jp_map", JPI_NAME(level),
                   lower == level ? "" : ", lower's ", lower == level ? "" : JPI_NAME(lower),
                   JPI_NAME(sample));
    return best ? best : sample;
}

/* A number that the host can see. Integers are exact as sign and bits, and floats as `real`. */
struct level {
    bool known, negative;
    unsigned __int128 bits;
    double real;
};

static double from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? INFINITY
                       : exponent       ? (0x400 + fraction) * 0x1p-25 * (1 << exponent)
                                        : fraction * 0x1p-24;
    return bits >> 15 ? -magnitude : magnitude;
}

static double real_at(const unsigned char *value, const struct jpi_type *type)
{
    union {
        uint16_t half;
        uint32_t bits;
        float f32;
        double f64;
    } number;
    memcpy(&number, value, type->size);
    if (type->number == JP_NUMBER_BF16)
        number.bits = (uint32_t)number.half << 16;
    return type->number == JP_NUMBER_F16 ? from_half(number.half) : type->size == 8 ? number.f64 : number.f32;
}

static struct level level_on_host(const struct jpi_call *call, const struct jpi_view *view)
{
    /* A count starts from an int64_t, which a float type may round. */
    bool counts = view->kind == JPI_VIEW_COUNTING && jpi_is_integer(view->type);
    if (call->status || (view->kind != JPI_VIEW_CONSTANT && !counts))
        return (struct level){0};
    const struct jpi_type *type = counts ? JPI_NUMBER(I64) : view->type;
    const unsigned char *value = call->workspace->argument.values + view->at;
    if (!jpi_is_integer(type))
        return (struct level){.known = true, .real = real_at(value, type)};
    struct level level = {.known = true, .negative = jpi_holds(type, -1) && value[type->size - 1] >> 7};
    level.bits = -(unsigned __int128)level.negative;
    memcpy(&level.bits, value, type->size);
    level.real = (double)(__int128)level.bits;
    return level;
}

static struct level finite_level(struct jpi_call *call, const char *argument, const struct jpi_view *view)
{
    struct level level = level_on_host(call, view);
    call->argument = argument;
    if (!isfinite(level.real))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "it is not finite; jp_histogram_range takes infinite edges");
    return level;
}

static bool is_below(struct level a, struct level b, const struct jpi_type *type)
{
    if (!jpi_is_integer(type))
        return a.real < b.real;
    return a.negative == b.negative ? a.bits < b.bits : a.negative;
}

const struct jpi_view *jpi_read_bounds(struct jpi_call *call, const struct jpi_type *sample,
                                       struct jpi_named_view lower, struct jpi_named_view upper)
{
    const struct jpi_view *from = jpi_read_numbers(call, lower, 1);
    const struct jpi_view *to = jpi_read_numbers(call, upper, 1);
    const struct jpi_type *type = holding(call, sample, from->type, to->type);
    struct jpi_float_mode callers = jpi_use_default_float_mode();
    struct level high = finite_level(call, upper.name, to);
    struct level low = finite_level(call, lower.name, from);
    if (low.known && high.known && !is_below(low, high, type))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "it is not below %s", upper.name);
    jpi_restore_float_mode(callers);
    return jpi_list(
        call, (const struct jpi_view *[]){jpi_input_as(call, from, type), jpi_input_as(call, to, type)}, 2);
}

const struct jpi_view *jpi_read_edges(struct jpi_call *call, const struct jpi_type *sample,
                                      struct jpi_named_view edges, uint64_t bins)
{
    const struct jpi_view *view = jpi_read_numbers(call, edges, bins + 1);
    const struct jpi_type *type = holding(call, sample, view->type, view->type);
    if (view->kind == JPI_VIEW_CONSTANT)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "they must rise, and jp_constant's are all equal");
    if (view->kind == JPI_VIEW_REVERSE && view->parts[0]->kind == JPI_VIEW_COUNTING)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "they must rise, and a reversed count falls");
    view = jpi_input_as(call, view, type);
    return jpi_list(call, &view, 1);
}
