/* The public functions for headers and layouts. */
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
