#include "lib/c/scopes.h"

#include "lib/c/library.h"

struct jpc_scope *jpc_new_scope(struct jpc_program *program, struct jpc_scope *parent, bool is_file)
{
    return JPC_NEW(program, struct jpc_scope, parent, .is_file = is_file);
}

struct jpc_symbol *jpc_declare(struct jpc_program *program, struct jpc_scope *scope, struct jpc_symbol symbol)
{
    symbol.scope = scope;
    symbol.order = scope == program->library ? 0 : ++program->declarations;
    struct jpc_symbol *kept = jpc_copy(program, &symbol, sizeof symbol);
    if (symbol.name) {
        scope->has_symbols = true;
        jpc_put(program, &scope->has_symbols, symbol.name, kept);
    }
    return kept;
}

void jpc_declare_type(struct jpc_program *program, struct jpc_scope *scope, const char *name,
                      const struct jpc_type *type)
{
    jpc_declare(program, scope,
                (struct jpc_symbol){JPC_TYPEDEF, .name = jpc_name(program, name), .type = type});
}

void jpc_declare_builtin(struct jpc_program *program, const struct jpc_builtin *builtin)
{
    jpc_declare(program, program->library,
                (struct jpc_symbol){JPC_BUILTIN, .name = jpc_name(program, builtin->name), .is_defined = true,
                                    .builtin = builtin});
}

void jpc_declare_tag(struct jpc_program *program, struct jpc_scope *scope, struct jpc_record *record)
{
    scope->has_tags = true;
    jpc_put(program, &scope->has_tags, record->name, record);
}

struct jpc_symbol *jpc_symbol_in(const struct jpc_program *program, const struct jpc_scope *scope,
                                 const struct jpc_name *name)
{
    return scope->has_symbols ? jpc_get(program, &scope->has_symbols, name) : NULL;
}

struct jpc_record *jpc_tag_in(const struct jpc_program *program, const struct jpc_scope *scope,
                              const struct jpc_name *name)
{
    return scope->has_tags ? jpc_get(program, &scope->has_tags, name) : NULL;
}

struct jpc_symbol *jpc_library_symbol(struct jpc_program *program, const struct jpc_name *name)
{
    jpc_read_library_declaration(program, name);
    return jpc_symbol_in(program, program->library, name);
}

struct jpc_symbol *jpc_look_up(struct jpc_program *program, const struct jpc_scope *scope,
                               const struct jpc_name *name, uint32_t horizon)
{
    for (; scope != program->library; scope = scope->parent) {
        struct jpc_symbol *symbol = jpc_symbol_in(program, scope, name);
        if (symbol && (!scope->is_file || symbol->order <= horizon))
            return symbol;
    }
    return jpc_library_symbol(program, name);
}

struct jpc_record *jpc_look_up_tag(struct jpc_program *program, const struct jpc_scope *scope,
                                   const struct jpc_name *name, uint32_t horizon)
{
    for (bool only_defined = false; scope != program->library;
         only_defined = scope->redeclares, scope = scope->parent) {
        struct jpc_record *record = jpc_tag_in(program, scope, name);
        if (record && (!scope->is_file || record->order <= horizon) && (record->is_complete || !only_defined))
            return record;
    }
    jpc_read_library_declaration(program, name);
    return jpc_tag_in(program, scope, name);
}

void jpc_export(struct jpc_program *program, struct jpc_symbol *definition)
{
    if (!jpc_get(program, program, definition->name))
        jpc_put(program, program, definition->name, definition);
}

struct jpc_symbol *jpc_definition_of(struct jpc_program *program, const struct jpc_scope *scope,
                                     struct jpc_symbol *symbol)
{
    if (symbol->is_defined || symbol->is_provided || symbol->scope == program->library)
        return symbol;
    const struct jpc_name *name = symbol->alias ? symbol->alias : symbol->name;
    struct jpc_symbol *found;
    for (; scope != program->library; scope = scope->parent)
        if (scope->is_file && (found = jpc_symbol_in(program, scope, name)) && found->is_defined &&
            found->kind == symbol->kind)
            return found;
    if ((found = jpc_any_library_symbol(program, name)) && found->kind == symbol->kind)
        return found;
    found = jpc_get(program, program, name);
    return found && found->kind == symbol->kind ? found : symbol;
}

void jpc_defer_error(struct jpc_program *program, struct jpc_scope *scope, const struct jpc_name *name,
                     const struct jpc_error *error)
{
    if (!jpc_get(program, &scope->has_errors, name))
        jpc_put(program, &scope->has_errors, name, error);
    scope->has_errors = true;
}

void jpc_raise_deferred_error(struct jpc_program *program, const struct jpc_scope *scope,
                              const struct jpc_name *name)
{
    for (const struct jpc_error *error; scope; scope = scope->parent)
        if (scope->has_errors && (error = jpc_get(program, &scope->has_errors, name)))
            jpc_fail_again(program, error);
}
