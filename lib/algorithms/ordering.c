#include "lib/algorithms/ordering.h"

const struct jpi_op *jpi_read_ordering(struct jpi_call *call, const jp_op *less, const struct jpi_type *left,
                                       const struct jpi_type *right)
{
    call->argument = "less";
    struct jpi_op_record record = jpi_op_record_of(less);
    if (record.kind > JPI_OP_DEFAULT && record.kind < JPI_OP_EXPRESSION && record.kind != JPI_OP_LESS &&
        record.kind != JPI_OP_GREATER)
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "the built-in %s is no ordering; use JP_LESS, JP_GREATER, jp_expr or jp_function",
                   jpi_builtin_names[record.kind]);
    return jpi_read_op(call, record, JPI_OP_LESS, (const struct jpi_type *[]){left, right}, 2,
                       JPI_NUMBER(BOOL));
}

size_t jpi_bytes_of_numbers(const struct jpi_type *type)
{
    if (type->kind == JPI_TYPE_NUMBER || type->kind == JPI_TYPE_USER)
        return type->kind == JPI_TYPE_USER || jpi_is_complex(type) ? 0 : type->size;
    size_t bytes = type->kind == JPI_TYPE_INDEXED ? sizeof(uint64_t) : 0;
    for (size_t i = 0; i < type->count; i++) {
        size_t part = jpi_bytes_of_numbers(type->parts[i]);
        if (!part)
            return 0;
        bytes += part;
    }
    return bytes;
}

struct jpi_keyed_ordering jpi_find_keys(struct jpi_call *call, const struct jpi_op *less)
{
    if (call->status || (!jpi_is_snippet(less) && less->negated))
        return (struct jpi_keyed_ordering){.less = less, .obstacle = "puts equal items before each other"};
    const struct jpi_type *item = less->operands[0];
    if (!jpi_is_snippet(less))
        return (struct jpi_keyed_ordering){item->kind == JPI_TYPE_NUMBER ? JPI_NUMBER_KEYS : JPI_ZIP_KEYS,
                                           less, .bytes = jpi_bytes_of_numbers(item)};
    struct jpi_jit *jit = &call->ctx->jit;
    const struct jpi_found_key *found =
        jpi_sort_key_of(&jit->sort_keys, call->description, less, call->target, &jit->headers);
    if (found->key.is_item)
        return jpi_find_keys(
            call, jpi_read_ordering(call, found->key.descending ? &JP_GREATER : &JP_LESS, item, item));
    return (struct jpi_keyed_ordering){found->key.bits ? JPI_COMPARATOR_KEYS : JPI_NO_KEYS,
                                       less,
                                       jpi_divide_up(found->key.bits, 8),
                                       found->key.is_costly,
                                       found->key.may_vary,
                                       found->obstacle};
}

const struct jpi_op *jpi_joined_keys(const struct jpi_keyed_ordering *ordering)
{
    struct jpi_op *op = (struct jpi_op *)ordering->less; /* which lies in the description's arena */
    op->key_bytes = ordering->bytes > sizeof(uint32_t) ? sizeof(uint64_t) : sizeof(uint32_t);
    return op;
}
