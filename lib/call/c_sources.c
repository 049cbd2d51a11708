/* The public functions that only read C: for headers, layouts and result types. */
#include "lib/call/call.h"

static jp_status refuse_null(const char *function, const char *name)
{
    return jpi_report(function, jpi_fail(JP_ERROR_ARGUMENT, "%s is NULL", name));
}

jp_status jp_add_header(jp_context *ctx, const char *name, const char *text)
{
    if (!ctx || !name || !text)
        return refuse_null(__func__, !ctx ? "ctx" : name ? "text" : "name");
    return jpi_report(__func__, jpi_add_header(&ctx->jit.headers, name, text));
}

jp_status jp_add_include_directory(jp_context *ctx, const char *directory)
{
    if (!ctx || !directory)
        return refuse_null(__func__, ctx ? "directory" : "ctx");
    return jpi_report(__func__, jpi_add_include_directory(&ctx->jit.headers, directory));
}

static jp_status find_layout(jp_context *ctx, const char *function, const jp_type *type, const char *member,
                             struct jpi_layout *layout)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, NULL, 0))
        return jpi_finish(&call);
    jp_type unmeasured = *type;
    if (type->source)
        unmeasured.size = unmeasured.align = 1;
    call.argument = "type";
    const struct jpi_type *read = jpi_read_type(&call, &unmeasured);
    if (!call.status)
        call.status = jpi_find_layout(call.description, call.target, &ctx->jit.headers, read, member, layout);
    return jpi_finish(&call);
}

jp_status jp_lay_out(jp_context *ctx, jp_type *type)
{
    struct jpi_layout layout = {0};
    jp_status status = type ? find_layout(ctx, __func__, type, NULL, &layout) : refuse_null(__func__, "type");
    if (status || !type)
        return status;
    type->size = layout.size;
    type->align = layout.align;
    return JP_OK;
}

jp_status jp_member_offset(jp_context *ctx, const jp_type *type, const char *member, size_t *offset)
{
    if (!type || !member || !offset)
        return refuse_null(__func__, !type ? "type" : member ? "offset" : "member");
    struct jpi_layout layout = {0};
    jp_status status = find_layout(ctx, __func__, type, member, &layout);
    if (!status)
        *offset = layout.offset;
    return status;
}

/* An expression whose operands promote each other as the built-in operator's do. */
static struct jpi_op_record as_expression(struct jpi_op_record builtin, size_t count, char *text)
{
    bool compares = builtin.kind >= JPI_OP_EQUAL && builtin.kind <= JPI_OP_GREATER;
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = (char)('a' + i);
        text[2 * i + 1] = builtin.kind == JPI_OP_SUM || builtin.kind == JPI_OP_MINUS ? '+' : '*';
    }
    text[2 * count - 1] = '\0';
    builtin.kind = JPI_OP_EXPRESSION;
    builtin.source = compares ? "(bool)1" : text;
    return builtin;
}

static const jp_type *descriptor_of(const struct jpi_call *call, const struct jpi_type *type)
{
#define DESCRIPTOR(NAME, name, ...) &jp_type_##name,
    static const jp_type *const numbers[] = {JP_NUMBERS(DESCRIPTOR)};
    for (size_t i = 0; i < call->known_type_count; i++)
        if (call->workspace->known_types[i].type == type)
            return call->workspace->known_types[i].given;
    return type->kind == JPI_TYPE_NUMBER ? numbers[type->number] : NULL;
}

jp_status jp_result_type(jp_context *ctx, const jp_view *in, size_t count, jp_op f, bool untyped_state,
                         const jp_type **result)
{
    if (!ctx || !in || !result)
        return refuse_null(__func__, !ctx ? "ctx" : in ? "result" : "in");
    struct jpi_call call;
    jpi_begin(&call, ctx, __func__, NULL, 0);
    if (count == 0 || count > JPI_MOST_OPERANDS) {
        jpi_refuse(&call, count ? JP_ERROR_LIMIT : JP_ERROR_ARGUMENT, "count is %zu, and not from 1 to %d",
                   count, JPI_MOST_OPERANDS);
        return jpi_finish(&call);
    }
    const struct jpi_type *operands[JPI_MOST_OPERANDS];
    for (size_t i = 0; i < count; i++)
        operands[i] = jpi_read_view(&call, "in", &in[i], 0, JPI_READ)->type;

    char text[2 * JPI_MOST_OPERANDS];
    struct jpi_op_record record = jpi_op_record_of(&f);
    bool by_field = jpi_computes(record.kind) && operands[0]->kind == JPI_TYPE_TUPLE;
    if (record.kind > JPI_OP_DEFAULT && record.kind < JPI_OP_EXPRESSION && !by_field)
        record = as_expression(record, count, text);
    call.argument = "f";
    struct jpi_inference inference = {jpi_read_op(&call, record, JPI_OP_DEFAULT, operands, count,
                                                  record.negated ? JPI_NUMBER(BOOL) : operands[0]),
                                      untyped_state ? record.state : NULL,
                                      by_field ? operands[0] : JPI_NUMBER(BOOL)};
    if (!call.status && !record.negated && !by_field)
        call.status = jpi_find_result_type(call.description, call.target, &ctx->jit.headers, &inference);
    if (!call.status)
        *result = descriptor_of(&call, inference.result);
    return jpi_finish(&call);
}
