#include "lib/algorithms/sort/radix_order.h"

#include "lib/src_templates/device/radix_interface.h"

#define FIELD_NAMES(before, after) \
    { \
        before "0" after, before "1" after, before "2" after, before "3" after, before "4" after, \
            before "5" after, before "6" after, before "7" after, before "8" after, before "9" after, \
            before "10" after, before "11" after, before "12" after, before "13" after, before "14" after, \
            before "15" after \
    }
static const char *const members[] = FIELD_NAMES("field", "");
static const char *const field_arguments[] = FIELD_NAMES("fields[", "]");
static const char *const type_arguments[] = FIELD_NAMES("field_types[", "]");

/* Gives the bytes of all the fields together. */
static size_t pass_fields(struct jpi_call *call, const jp_radix_options *options, const struct jpi_type *key)
{
    if (options->field_count > JPI_COUNT(members))
        jpi_refuse(call, JP_ERROR_LIMIT, "field_count is %zu, and the limit is %zu", options->field_count,
                   JPI_COUNT(members));
    else if (!options->fields || !options->field_types)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s is NULL, and field_count is %zu",
                   options->fields ? "field_types" : "fields", options->field_count);
    size_t bytes = 0;
    for (size_t i = 0; options->field_types && i < options->field_count && !call->status; i++) {
        call->argument = type_arguments[i];
        const struct jpi_type *type = jpi_read_type(call, options->field_types[i]);
        if (type->kind != JPI_TYPE_NUMBER)
            jpi_refuse(call, JP_ERROR_TYPE, "a field is a number, not %s", JPI_NAME(type));
        call->argument = field_arguments[i];
        jpi_pass_op(call, members[i],
                    jpi_read_op(call, jpi_op_record_of(&options->fields[i]), JPI_OP_DEFAULT, &key, 1, type));
        bytes += type->size;
    }
    return bytes;
}

static struct jpi_bit_range read_range(struct jpi_call *call, const jp_radix_options *options,
                                       const struct jpi_type *key, unsigned bits)
{
    call->argument = "options";
    struct jpi_bit_range range = {options->begin_bit, options->end_bit ? options->end_bit : bits,
                                  options->field_count || key->kind != JPI_TYPE_NUMBER, bits / 8};
    if (range.end > bits)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "end_bit is %u, and the %s %u bits", range.end,
                   options->field_count ? "fields have" : "keys have", bits);
    else if (range.begin >= range.end)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "begin_bit is %u, which is not below end_bit, %u", range.begin,
                   range.end);
    else if (range.end - range.begin < bits && !options->field_count && jpi_is_float(key))
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "begin_bit and end_bit are %u and %u, but %s sorts only on all its bits", range.begin,
                   range.end, JPI_NAME(key));
    return call->status ? (struct jpi_bit_range){0, 1, false, 1} : range;
}

struct jpi_radix_order jpi_read_radix_order(struct jpi_call *call, const jp_radix_options *options,
                                            const struct jpi_type *key)
{
    static const jp_radix_options usual = {0};
    options = options ? options : &usual;
    call->argument = "keys";
    size_t bytes = key->kind == JPI_TYPE_NUMBER ? key->size : jpi_bytes_of_numbers(key);
    if (!options->field_count && !bytes)
        jpi_refuse(call, JP_ERROR_TYPE,
                   "%s is no number; list its numbers in the options' fields, or use jp_sort", JPI_NAME(key));
    call->argument = "options";
    for (size_t i = 0; i < JPI_COUNT(options->reserved); i++)
        if (options->reserved[i])
            jpi_refuse(call, JP_ERROR_ARGUMENT, "a reserved field is not zero");
    if (options->field_count)
        bytes = pass_fields(call, options, key);
    struct jpi_bit_range bits = read_range(call, options, key, 8 * bytes);
    return (struct jpi_radix_order){bits, options->descending, bits.of_fields || jpi_is_float(key),
                                    options->field_count ? options->field_count : bits.of_fields};
}

struct jpi_radix_order jpi_radix_order_of(struct jpi_call *call, const struct jpi_keyed_ordering *ordering)
{
    bool of_fields = ordering->keys != JPI_NUMBER_KEYS;
    if (ordering->keys == JPI_COMPARATOR_KEYS)
        jpi_pass_op(call, "joined_keys", jpi_joined_keys(ordering));
    return (struct jpi_radix_order){{0, 8 * ordering->bytes, of_fields, ordering->bytes},
                                    .descending = ordering->less->kind == JPI_OP_GREATER,
                                    .fields = of_fields};
}

struct jpi_bit_range jpi_pass_radix_order(struct jpi_call *call, const struct jpi_radix_order *order)
{
    JPI_PASS_SETTINGS(call, radix_order, .descending = order->descending, .by_bits = order->by_bits,
                      .fields = order->fields, .radix_bytes = order->bits.bytes);
    return order->bits;
}
