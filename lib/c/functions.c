/* Functions and the other names with linkage, which may be declared many times. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

static bool says_more(const struct jpi_c_type *later, const struct jpi_c_type *earlier)
{
    return later->kind == JPI_C_FUNCTION ? earlier->prototype->is_unspecified : !jpi_c_is_complete(earlier);
}

struct jpi_c_symbol *jpi_c_declare_linked(struct jpi_c_parser *parser,
                                          const struct jpi_c_specifiers *specifiers,
                                          const struct jpi_c_declarator *declarator)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_type *type = declarator->type;
    const struct jpi_c_attributes *attributes = &declarator->attributes;
    enum jpi_c_symbol_kind kind = type->kind == JPI_C_FUNCTION ? JPI_C_FUNCTION_NAME : JPI_C_VARIABLE;
    struct jpi_c_symbol *symbol = jpi_c_symbol_in(program, parser->scope, declarator->name);
    if (!symbol)
        symbol = jpi_c_declare(program, parser->scope,
                               (struct jpi_c_symbol){kind, JPI_C_STATIC, declarator->name, type,
                                                     declarator->location,
                                                     .is_provided = specifiers->is_provided});
    if (symbol->kind != kind || symbol->storage == JPI_C_AUTOMATIC)
        jpi_c_fail_at(program, declarator->location, "'%s' is already declared as something else",
                      symbol->name->text);
    if (!jpi_c_are_compatible(program, symbol->type, type))
        jpi_c_fail_at(program, declarator->location, "'%s' was declared before with another type",
                      symbol->name->text);
    if (says_more(type, symbol->type))
        symbol->type = type;
    symbol->align = jpi_max(symbol->align, attributes->align);
    symbol->inlining = jpi_max(symbol->inlining, attributes->inlining);
    symbol->is_weak |= attributes->is_weak;
    symbol->never_returns |= attributes->never_returns;
    symbol->alias = attributes->alias ? attributes->alias : symbol->alias;
    if (attributes->is_constructor && !program->constructor)
        program->constructor = symbol;
    return symbol;
}

/* The declarations between the ')' and the '{' of a definition in the old style. */
static void type_named_parameters(struct jpi_c_parser *parser, const struct jpi_c_prototype *prototype)
{
    while (!jpi_c_sees(parser, "{")) {
        struct jpi_c_specifiers specifiers = jpi_c_specifiers(parser);
        do {
            struct jpi_c_declarator declarator = jpi_c_declarator(parser, &specifiers);
            struct jpi_c_symbol *parameter =
                jpi_c_symbol_in(parser->program, prototype->scope, declarator.name);
            if (!parameter || !prototype->is_unspecified)
                jpi_c_fail_at(parser->program, declarator.location,
                              "this is not among the function's parameters");
            parameter->type = jpi_c_parameter_type(parser->program, declarator.type);
        } while (jpi_c_accept(parser, ","));
        jpi_c_expect(parser, ";");
    }
}

void jpi_c_function_definition(struct jpi_c_parser *parser, const struct jpi_c_specifiers *specifiers,
                               struct jpi_c_declarator declarator)
{
    struct jpi_c_program *program = parser->program;
    if (parser->body)
        jpi_c_fail_at(program, declarator.location,
                      "a function cannot be defined inside another; is a '}' missing?");
    if (declarator.type == specifiers->type)
        jpi_c_fail_at(program, declarator.location, "a function's definition must list its parameters");
    struct jpi_c_symbol *function = jpi_c_declare_linked(parser, specifiers, &declarator);
    if (function->is_defined && !function->is_weak)
        jpi_c_fail_at(program, declarator.location, "'%s' is already defined", function->name->text);
    type_named_parameters(parser, declarator.type->prototype);
    struct jpi_c_prototype *prototype = jpi_c_copy(program, declarator.type->prototype, sizeof *prototype);
    prototype->is_unspecified = false;
    function->type = jpi_c_derive(program, (struct jpi_c_type){JPI_C_FUNCTION, .prototype = prototype},
                                  declarator.type->target);
    function->location = declarator.location;
    function->is_defined = true;
    function->body_tokens = parser->at;
    function->horizon = program->declarations;
    if (!specifiers->is_static && parser->scope != program->library)
        jpi_c_export(program, function);
    jpi_c_skip_brackets(parser);
}

static bool fits_instance(struct jpi_c_program *program, const struct jpi_c_symbol *generic,
                          const struct jpi_c_symbol *instance, struct jpi_c_expressions arguments)
{
    const struct jpi_c_prototype *pattern = generic->type->prototype;
    for (size_t i = 0; i < pattern->parameters.count; i++)
        if (pattern->parameters.items[i]->type->kind == JPI_C_INFERRED &&
            !jpi_c_are_compatible(program, instance->type->prototype->parameters.items[i]->type,
                                  arguments.items[i]->type))
            return false;
    return true;
}

struct jpi_c_symbol *jpi_c_instantiate(struct jpi_c_program *program, struct jpi_c_symbol *generic,
                                       struct jpi_c_expressions arguments)
{
    for (size_t i = 0; i < generic->instances.count; i++)
        if (fits_instance(program, generic, generic->instances.items[i], arguments))
            return generic->instances.items[i];
    struct jpi_c_location call = program->here;
    struct jpi_c_parser parser = {program, generic->type->prototype->tokens, generic->scope,
                                  .horizon = generic->horizon};
    const struct jpi_c_prototype *prototype = jpi_c_parameter_list(&parser, &arguments);
    struct jpi_c_symbol *instance = jpi_c_copy(program, generic, sizeof *generic);
    instance->type = jpi_c_derive(program, (struct jpi_c_type){JPI_C_FUNCTION, .prototype = prototype},
                                  generic->type->target);
    JPI_C_PUSH(program, generic->instances, instance);
    program->here = call;
    return instance;
}
