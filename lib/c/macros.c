/* Defining macros. */
#include "lib/c/preprocessor.h"

void jpc_set_macro(struct jpc_program *program, struct jpc_name *name, struct jpc_macro *macro)
{
    JPC_PUSH(program, program->macro_changes, (struct jpc_macro_change){name, name->macro});
    name->macro = macro;
}

void jpc_restore_macros(struct jpc_program *program, size_t mark)
{
    for (; program->macro_changes.count > mark; program->macro_changes.count--)
        JPC_LAST(program->macro_changes).name->macro = JPC_LAST(program->macro_changes).before;
}

static void add_parameter(struct jpc_program *program, struct jpc_macro *macro, const struct jpc_name *name,
                          struct jpc_location location)
{
    if (jpc_get(program, macro, name))
        jpc_fail_at(program, location, "the macro has two parameters named '%s'", name->text);
    jpc_put(program, macro, name, (void *)++macro->parameter_count);
}

/* Gives the token after the list. */
static const struct jpc_token *read_parameters(struct jpc_program *program, struct jpc_macro *macro,
                                               const struct jpc_token *at, const struct jpc_token *end)
{
    if (at + 1 < end && jpc_is(at + 1, ")"))
        return at + 2;
    do {
        if (++at == end || (!at->name && !jpc_is(at, "...")))
            break;
        add_parameter(program, macro, at->name ? at->name : jpc_name(program, "__VA_ARGS__"), at->location);
        at += at->name != NULL;
        macro->is_variadic = at < end && jpc_is(at, "...");
        at += macro->is_variadic;
        if (at < end && jpc_is(at, ")"))
            return at + 1;
    } while (at < end && jpc_is(at, ",") && !macro->is_variadic);
    jpc_fail_at(program, (at - (at == end))->location, "expected the macro's parameters, and then ')'");
}

static void read_definition(struct jpc_program *program, struct jpc_macro *macro)
{
    const struct jpc_token *first = macro->definition.items, *end = first + macro->definition.count;
    macro->is_function = first + 1 < end && jpc_is(first + 1, "(") && !first[1].after_space;
    const struct jpc_token *body =
        macro->is_function ? read_parameters(program, macro, first + 1, end) : first + 1;
    int *parameter_of = jpc_allocate(program, macro->definition.count * sizeof *parameter_of);
    for (const struct jpc_token *at = body; at < end; at++) {
        bool may_be = at->name && macro->parameter_count;
        parameter_of[at - first] = may_be ? (int)(size_t)jpc_get(program, macro, at->name) - 1 : -1;
        if (jpc_is(at, "##") && (at == body || at + 1 == end))
            jpc_fail_at(program, at->location, "'##' cannot begin or end a macro");
        if (macro->is_function && jpc_is(at, "#") && (at + 1 == end || !jpc_get(program, macro, at[1].name)))
            jpc_fail_at(program, at->location, "'#' needs a parameter after it");
    }
    macro->body = body - first;
    macro->parameter_of = parameter_of;
}

void jpc_define(struct jpc_program *program, struct jpc_tokens definition, struct jpc_location location)
{
    if (!definition.count || !definition.items->name || jpc_is(definition.items, "defined"))
        jpc_fail_at(program, location, "#define needs a macro's name");
    struct jpc_macro *macro = JPC_NEW(program, struct jpc_macro, .definition = definition);
    read_definition(program, macro);
    jpc_set_macro(program, definition.items->name, macro);
}

void jpc_define_lazily(struct jpc_program *program, const char *definition)
{
    jpc_set_macro(program, jpc_intern(program, definition, strcspn(definition, " (\n")),
                  JPC_NEW(program, struct jpc_macro, .unread = definition));
}

struct jpc_macro *jpc_macro_of(struct jpc_program *program, const struct jpc_name *name)
{
    struct jpc_macro *macro = name->macro;
    if (macro && macro->unread) {
        const char *end = strchrnul(macro->unread, '\n');
        while (*end && end[-1] == '\\')
            end = strchrnul(end + 1, '\n');
        macro->definition = jpc_lex_all(program, NULL, macro->unread, end - macro->unread);
        macro->definition.count--;
        macro->unread = NULL;
        read_definition(program, macro);
    }
    return macro;
}

const char *jpc_macro_definition(struct jpc_program *program, const struct jpc_name *name)
{
    const struct jpc_macro *macro = jpc_macro_of(program, name);
    return macro && macro->definition.count
               ? jpc_spell_tokens(program, macro->definition.items, macro->definition.count)
               : NULL;
}
