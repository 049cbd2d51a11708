#include "lib/jit/source.h"

#include <stdio.h>

struct jpi_alias jpi_type_alias(const struct jpi_source *source, const struct jpi_type *type)
{
#define SPELLING(NAME, name, ...) "jp::" #name,
    static const char *const numbers[] = {JP_NUMBERS(SPELLING)};
    struct jpi_alias alias;
    if (type->kind == JPI_TYPE_NUMBER)
        snprintf(alias.text, sizeof alias.text, "%s",
                 type->number == JP_NUMBER_BOOL ? "bool" : numbers[type->number]);
    else
        snprintf(alias.text, sizeof alias.text, "jp_type%zu", jpi_type_index(source->description, type));
    return alias;
}

struct jpi_alias jpi_op_alias(const struct jpi_source *source, const struct jpi_op *op)
{
    size_t index = 0;
    for (const struct jpi_op *later = source->description->root.last_op; later != op; later = later->previous)
        index++;
    struct jpi_alias alias;
    snprintf(alias.text, sizeof alias.text, "jp_op%zu", index);
    return alias;
}

struct jpi_alias jpi_op_owner(const struct jpi_op *op)
{
    struct jpi_alias owner;
    if (op->kind == JPI_OP_FUNCTION)
        snprintf(owner.text, sizeof owner.text, "%s (function '%.120s')", op->argument, op->name->raw);
    else
        snprintf(owner.text, sizeof owner.text, "%s (expression)", op->argument);
    return owner;
}

void jpi_source_free(struct jpi_source *source)
{
    jpi_c_destroy(source->program);
    jpi_buffer_free(&source->text);
}
