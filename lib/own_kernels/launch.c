/* jp_launch. */
#include <inttypes.h>

#include "lib/api/arguments.h"
#include "lib/c/tokens.h"
#include "lib/call/call.h"
#include "lib/src_templates/snippet/own_kernel_interface.h"

static const struct jpi_algorithm algorithm = {"snippet/own_kernel.h", {JPI_KERNEL(own_kernel)}};

enum { MOST_THREADS = 1024, MOST_GRID_Y_OR_Z = 65535, MOST_DEFINITIONS = 256 };

#define TEN(before, tens, after) \
    before tens "0" after, before tens "1" after, before tens "2" after, before tens "3" after, \
        before tens "4" after, before tens "5" after, before tens "6" after, before tens "7" after, \
        before tens "8" after, before tens "9" after
#define FORTY(before, after) \
    { \
        TEN(before, "", after), TEN(before, "1", after), TEN(before, "2", after), TEN(before, "3", after) \
    }
static const char *const argument_names[] = FORTY("arguments[", "]");
static const char *const member_names[] = FORTY(JPI_ARGUMENT_MEMBER, "");

static jp_dim with_ones(jp_dim dim)
{
    return (jp_dim){dim.x, dim.y ? dim.y : 1, dim.z ? dim.z : 1};
}

static void check_shapes(struct jpi_call *call, jp_dim block, jp_dim grid)
{
    call->argument = "kernel";
    if (block.x == 0)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "block.x is 0");
    else if ((double)block.x * block.y * block.z > MOST_THREADS)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "the block is %" PRIu32 " x %" PRIu32 " x %" PRIu32 " threads, and the limit is %d in all",
                   block.x, block.y, block.z, MOST_THREADS);
    call->argument = "grid";
    if (grid.x > INT32_MAX || grid.y > MOST_GRID_Y_OR_Z || grid.z > MOST_GRID_Y_OR_Z ||
        (double)jpi_volume(grid) * (double)jpi_volume(block) > UINT32_MAX)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "it is %" PRIu32 " x %" PRIu32 " x %" PRIu32
                   " blocks; the limits are 2^31 - 1 for x, %d for y and z, and 2^32 - 1 threads in all",
                   grid.x, grid.y, grid.z, MOST_GRID_Y_OR_Z);
}

static const struct jpi_text *read_name(struct jpi_call *call, const char *what, const char *name)
{
    if (!name || !jpi_c_is_identifier(name))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s, '%.80s', is no identifier", what, name ? name : "NULL");
    return jpi_read_text(call, name);
}

static const struct jpi_definition *read_definitions(struct jpi_call *call, const jp_definition *given,
                                                     size_t count)
{
    struct jpi_definition read[MOST_DEFINITIONS];
    if (count > MOST_DEFINITIONS)
        jpi_refuse(call, JP_ERROR_LIMIT, "it has %zu definitions, and the limit is %d", count,
                   MOST_DEFINITIONS);
    else if (count && !given)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "its definitions are NULL");
    for (size_t i = 0; given && i < count && !call->status; i++) {
        read[i] = (struct jpi_definition){read_name(call, "a definition's name", given[i].name),
                                          given[i].type ? jpi_read_type(call, given[i].type) : NULL,
                                          given[i].type ? 0 : given[i].value};
        for (size_t earlier = 0; earlier < i; earlier++)
            if (read[earlier].name == read[i].name)
                jpi_refuse(call, JP_ERROR_ARGUMENT, "it defines '%s' twice", given[i].name);
    }
    return call->status ? NULL : jpi_keep_node(call, read, count * sizeof *read);
}

static const struct jpi_op *read_operator(struct jpi_call *call, const struct jpi_argument_record *record)
{
    const struct jpi_type *operands[JPI_MOST_OPERANDS];
    if (record->count == 0 || record->count > JPI_MOST_OPERANDS)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "an operator takes 1 to %d operands, not %" PRIu64,
                   JPI_MOST_OPERANDS, record->count);
    size_t count = call->status ? 0 : record->count;
    for (size_t i = 0; i < count; i++)
        operands[i] = jpi_read_type(call, record->operands[i]);
    return jpi_read_op(call, jpi_op_record_of(&record->op), JPI_OP_DEFAULT, operands, count,
                       jpi_read_type(call, record->result));
}

static struct jpi_argument pass_argument(struct jpi_call *call, size_t i,
                                         const struct jpi_argument_record *record)
{
    call->argument = argument_names[i];
    if (record->kind == JPI_ARGUMENT_OPERATOR) {
        jpi_pass_op(call, member_names[i], read_operator(call, record));
        return (struct jpi_argument){.kind = record->kind};
    }
    if (record->kind == JPI_ARGUMENT_UNSET || record->kind > JPI_ARGUMENT_OPERATOR)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "it is all zero, or was made by no constructor");
    jpi_limit_count(call, "a view's n", record->count);
    const struct jpi_view *view =
        jpi_read_view(call, argument_names[i], &record->view, record->count,
                      record->kind == JPI_ARGUMENT_OUTPUT ? JPI_WRITE_SOME : JPI_READ);
    if (call->is_counted)
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "it cannot be counted, since a kernel's views have no length; pass the count as an "
                   "argument of its own");
    jpi_pass_view(call, member_names[i], view);
    return (struct jpi_argument){record->kind, view->type};
}

static const struct jpi_argument *pass_arguments(struct jpi_call *call, const jp_argument *given,
                                                 size_t count)
{
    struct jpi_argument read[JPI_COUNT(argument_names)];
    call->argument = "arguments";
    if (count > JPI_COUNT(read))
        jpi_refuse(call, JP_ERROR_LIMIT, "there are %zu, and the limit is %zu", count, JPI_COUNT(read));
    else if (count && !given)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "they are NULL");
    for (size_t i = 0; given && i < count && !call->status; i++)
        read[i] = pass_argument(call, i, jpi_argument_record_of(&given[i]));
    return call->status ? NULL : jpi_keep_node(call, read, count * sizeof *read);
}

static void describe(struct jpi_call *call, const jp_kernel *kernel, const jp_argument *arguments,
                     size_t count)
{
    call->argument = "kernel";
    for (size_t i = 0; i < JPI_COUNT(kernel->reserved); i++)
        if (kernel->reserved[i])
            jpi_refuse(call, JP_ERROR_ARGUMENT, "it has a reserved field that is not zero");
    if (!kernel->source)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "its source is NULL");
    jp_dim block = with_ones(kernel->block);
    struct jpi_own_kernel own = {.block = {block.x, block.y, block.z},
                                 .cplusplus = kernel->cplusplus,
                                 .definition_count = kernel->definition_count,
                                 .argument_count = count};
    own.name = read_name(call, "its name", kernel->name);
    own.source = jpi_read_text(call, kernel->source);
    own.definitions = read_definitions(call, kernel->definitions, kernel->definition_count);
    own.arguments = pass_arguments(call, arguments, count);
    call->description->root.own_kernel = jpi_keep_node(call, &own, sizeof own);
    jpi_set_block(call, jpi_volume(block), 0);
}

jp_status jpi_run_launch(jp_context *ctx, const jp_kernel *kernel, jp_dim grid, const jp_argument *arguments,
                         size_t count)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, grid.x))
        return jpi_finish(&call);
    if (!kernel) {
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "kernel is NULL");
        return jpi_finish(&call);
    }
    check_shapes(&call, with_ones(kernel->block), with_ones(grid));
    describe(&call, kernel, arguments, count);
    if (jpi_prepare(&call) && grid.x > 0)
        jpi_launch_grid(&call, kernel->name, with_ones(grid));
    return jpi_finish(&call);
}
