#include "lib/c/scopes.h"

#include "lib/c/library.h"

struct jpi_c_scope *jpi_c_new_scope(struct jpi_c_program *program, struct jpi_c_scope *parent, bool is_file)
{
    return JPI_C_NEW(program, struct jpi_c_scope, parent, .is_file = is_file);
}

struct jpi_c_symbol *jpi_c_declare(struct jpi_c_program *program, struct jpi_c_scope *scope,
                                   struct jpi_c_symbol symbol)
{
    symbol.scope = scope;
    symbol.order = scope == program->library ? 0 : ++program->declarations;
    struct jpi_c_symbol *kept = jpi_c_copy(program, &symbol, sizeof symbol);
    if (symbol.name) {
        scope->has_symbols = true;
        jpi_c_put(program, &scope->has_symbols, symbol.name, kept);
    }
    return kept;
}

void jpi_c_declare_type(struct jpi_c_program *program, struct jpi_c_scope *scope, const char *name,
                        const struct jpi_c_type *type)
{
    jpi_c_declare(program, scope,
                  (struct jpi_c_symbol){JPI_C_TYPEDEF, .name = jpi_c_name(program, name), .type = type});
}

void jpi_c_declare_builtin(struct jpi_c_program *program, const struct jpi_c_builtin *builtin)
{
    jpi_c_declare(program, program->library,
                  (struct jpi_c_symbol){JPI_C_BUILTIN, .name = jpi_c_name(program, builtin->name),
                                        .is_defined = true, .builtin = builtin});
}

void jpi_c_declare_tag(struct jpi_c_program *program, struct jpi_c_scope *scope, struct jpi_c_record *record)
{
    scope->has_tags = true;
    jpi_c_put(program, &scope->has_tags, record->name, record);
}

struct jpi_c_symbol *jpi_c_symbol_in(const struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                     const struct jpi_c_name *name)
{
    return scope->has_symbols ? jpi_c_get(program, &scope->has_symbols, name) : NULL;
}

struct jpi_c_record *jpi_c_tag_in(const struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                  const struct jpi_c_name *name)
{
    return scope->has_tags ? jpi_c_get(program, &scope->has_tags, name) : NULL;
}

struct jpi_c_symbol *jpi_c_library_symbol(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    jpi_c_read_library_declaration(program, name);
    return jpi_c_symbol_in(program, program->library, name);
}

struct jpi_c_symbol *jpi_c_look_up(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                   const struct jpi_c_name *name, uint32_t horizon)
{
    for (; scope != program->library; scope = scope->parent) {
        struct jpi_c_symbol *symbol = jpi_c_symbol_in(program, scope, name);
        if (symbol && (!scope->is_file || symbol->order <= horizon))
            return symbol;
    }
    return jpi_c_library_symbol(program, name);
}

struct jpi_c_record *jpi_c_look_up_tag(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                       const struct jpi_c_name *name, uint32_t horizon)
{
    for (bool only_defined = false; scope != program->library;
         only_defined = scope->redeclares, scope = scope->parent) {
        struct jpi_c_record *record = jpi_c_tag_in(program, scope, name);
        if (record && (!scope->is_file || record->order <= horizon) && (record->is_complete || !only_defined))
            return record;
    }
    jpi_c_read_library_declaration(program, name);
    return jpi_c_tag_in(program, scope, name);
}

void jpi_c_export(struct jpi_c_program *program, struct jpi_c_symbol *definition)
{
    if (!jpi_c_get(program, program, definition->name))
        jpi_c_put(program, program, definition->name, definition);
}

struct jpi_c_symbol *jpi_c_definition_of(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         struct jpi_c_symbol *symbol)
{
    if (symbol->is_defined || symbol->is_provided || symbol->scope == program->library)
        return symbol;
    const struct jpi_c_name *name = symbol->alias ? symbol->alias : symbol->name;
    struct jpi_c_symbol *found;
    for (; scope != program->library; scope = scope->parent)
        if (scope->is_file && (found = jpi_c_symbol_in(program, scope, name)) && found->is_defined &&
            found->kind == symbol->kind)
            return found;
    if ((found = jpi_c_any_library_symbol(program, name)) && found->kind == symbol->kind)
        return found;
    found = jpi_c_get(program, program, name);
    return found && found->kind == symbol->kind ? found : symbol;
}

void jpi_c_defer_error(struct jpi_c_program *program, struct jpi_c_scope *scope,
                       const struct jpi_c_name *name, const struct jpi_c_error *error)
{
    if (!jpi_c_get(program, &scope->has_errors, name))
        jpi_c_put(program, &scope->has_errors, name, error);
    scope->has_errors = true;
}

void jpi_c_raise_deferred_error(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                const struct jpi_c_name *name)
{
    for (const struct jpi_c_error *error; scope; scope = scope->parent)
        if (scope->has_errors && (error = jpi_c_get(program, &scope->has_errors, name)))
            jpi_c_fail_again(program, error);
}
