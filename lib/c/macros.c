/* Defining macros. */
#include "lib/c/preprocessor.h"

void jpi_c_set_macro(struct jpi_c_program *program, struct jpi_c_name *name, struct jpi_c_macro *macro)
{
    JPI_C_PUSH(program, program->macro_changes, (struct jpi_c_macro_change){name, name->macro});
    name->macro = macro;
}

void jpi_c_restore_macros(struct jpi_c_program *program, size_t mark)
{
    for (; program->macro_changes.count > mark; program->macro_changes.count--)
        JPI_C_LAST(program->macro_changes).name->macro = JPI_C_LAST(program->macro_changes).before;
}

static void add_parameter(struct jpi_c_program *program, struct jpi_c_macro *macro,
                          const struct jpi_c_name *name, struct jpi_c_location location)
{
    if (jpi_c_get(program, macro, name))
        jpi_c_fail_at(program, location, "the macro has two parameters named '%s'", name->text);
    jpi_c_put(program, macro, name, (void *)++macro->parameter_count);
}

/* Gives the token after the list. */
static const struct jpi_c_token *read_parameters(struct jpi_c_program *program, struct jpi_c_macro *macro,
                                                 const struct jpi_c_token *at, const struct jpi_c_token *end)
{
    if (at + 1 < end && jpi_c_is(at + 1, ")"))
        return at + 2;
    do {
        if (++at == end || (!at->name && !jpi_c_is(at, "...")))
            break;
        add_parameter(program, macro, at->name ? at->name : jpi_c_name(program, "__VA_ARGS__"), at->location);
        at += at->name != NULL;
        macro->is_variadic = at < end && jpi_c_is(at, "...");
        at += macro->is_variadic;
        if (at < end && jpi_c_is(at, ")"))
            return at + 1;
    } while (at < end && jpi_c_is(at, ",") && !macro->is_variadic);
    jpi_c_fail_at(program, (at - (at == end))->location, "expected the macro's parameters, and then ')'");
}

static void read_definition(struct jpi_c_program *program, struct jpi_c_macro *macro)
{
    const struct jpi_c_token *first = macro->definition.items, *end = first + macro->definition.count;
    macro->is_function = first + 1 < end && jpi_c_is(first + 1, "(") && !first[1].after_space;
    const struct jpi_c_token *body =
        macro->is_function ? read_parameters(program, macro, first + 1, end) : first + 1;
    int *parameter_of = jpi_c_allocate(program, macro->definition.count * sizeof *parameter_of);
    for (const struct jpi_c_token *at = body; at < end; at++) {
        bool may_be = at->name && macro->parameter_count;
        parameter_of[at - first] = may_be ? (int)(size_t)jpi_c_get(program, macro, at->name) - 1 : -1;
        if (jpi_c_is(at, "##") && (at == body || at + 1 == end))
            jpi_c_fail_at(program, at->location, "'##' cannot begin or end a macro");
        if (macro->is_function && jpi_c_is(at, "#") &&
            (at + 1 == end || !jpi_c_get(program, macro, at[1].name)))
            jpi_c_fail_at(program, at->location, "'#' needs a parameter after it");
    }
    macro->body = body - first;
    macro->parameter_of = parameter_of;
}

void jpi_c_define(struct jpi_c_program *program, struct jpi_c_tokens definition,
                  struct jpi_c_location location)
{
    if (!definition.count || !definition.items->name || jpi_c_is(definition.items, "defined"))
        jpi_c_fail_at(program, location, "#define needs a macro's name");
    struct jpi_c_macro *macro = JPI_C_NEW(program, struct jpi_c_macro, .definition = definition);
    read_definition(program, macro);
    jpi_c_set_macro(program, definition.items->name, macro);
}

void jpi_c_define_lazily(struct jpi_c_program *program, const char *definition)
{
    jpi_c_set_macro(program, jpi_c_intern(program, definition, strcspn(definition, " (\n")),
                    JPI_C_NEW(program, struct jpi_c_macro, .unread = definition));
}

struct jpi_c_macro *jpi_c_macro_of(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    struct jpi_c_macro *macro = name->macro;
    if (macro && macro->unread) {
        const char *end = strchrnul(macro->unread, '\n');
        while (*end && end[-1] == '\\')
            end = strchrnul(end + 1, '\n');
        macro->definition = jpi_c_lex_all(program, NULL, macro->unread, end - macro->unread);
        macro->definition.count--;
        macro->unread = NULL;
        read_definition(program, macro);
    }
    return macro;
}

const char *jpi_c_macro_definition(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    const struct jpi_c_macro *macro = jpi_c_macro_of(program, name);
    return macro && macro->definition.count
               ? jpi_c_spell_tokens(program, macro->definition.items, macro->definition.count)
               : NULL;
}
