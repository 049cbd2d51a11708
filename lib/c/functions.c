/* Functions and the other names with linkage, which may be declared many times. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

static bool says_more(const struct jpc_type *later, const struct jpc_type *earlier)
{
    return later->kind == JPC_FUNCTION ? earlier->prototype->is_unspecified : !jpc_is_complete(earlier);
}

struct jpc_symbol *jpc_declare_linked(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                                      const struct jpc_declarator *declarator)
{
    struct jpc_program *program = parser->program;
    const struct jpc_type *type = declarator->type;
    const struct jpc_attributes *attributes = &declarator->attributes;
    enum jpc_symbol_kind kind = type->kind == JPC_FUNCTION ? JPC_FUNCTION_NAME : JPC_VARIABLE;
    struct jpc_symbol *symbol = jpc_symbol_in(program, parser->scope, declarator->name);
    if (!symbol)
        symbol =
            jpc_declare(program, parser->scope,
                        (struct jpc_symbol){kind, JPC_STATIC, declarator->name, type, declarator->location,
                                            .is_provided = specifiers->is_provided});
    if (symbol->kind != kind || symbol->storage == JPC_AUTOMATIC)
        jpc_fail_at(program, declarator->location, "'%s' is already declared as something else",
                    symbol->name->text);
    if (!jpc_are_compatible(program, symbol->type, type))
        jpc_fail_at(program, declarator->location, "'%s' was declared before with another type",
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
static void type_named_parameters(struct jpc_parser *parser, const struct jpc_prototype *prototype)
{
    while (!jpc_sees(parser, "{")) {
        struct jpc_specifiers specifiers = jpc_specifiers(parser);
        do {
            struct jpc_declarator declarator = jpc_declarator(parser, &specifiers);
            struct jpc_symbol *parameter = jpc_symbol_in(parser->program, prototype->scope, declarator.name);
            if (!parameter || !prototype->is_unspecified)
                jpc_fail_at(parser->program, declarator.location,
                            "this is not among the function's parameters");
            parameter->type = jpc_parameter_type(parser->program, declarator.type);
        } while (jpc_accept(parser, ","));
        jpc_expect(parser, ";");
    }
}

void jpc_function_definition(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                             struct jpc_declarator declarator)
{
    struct jpc_program *program = parser->program;
    if (parser->body)
        jpc_fail_at(program, declarator.location,
                    "a function cannot be defined inside another; is a '}' missing?");
    if (declarator.type == specifiers->type)
        jpc_fail_at(program, declarator.location, "a function's definition must list its parameters");
    struct jpc_symbol *function = jpc_declare_linked(parser, specifiers, &declarator);
    if (function->is_defined && !function->is_weak)
        jpc_fail_at(program, declarator.location, "'%s' is already defined", function->name->text);
    type_named_parameters(parser, declarator.type->prototype);
    struct jpc_prototype *prototype = jpc_copy(program, declarator.type->prototype, sizeof *prototype);
    prototype->is_unspecified = false;
    function->type =
        jpc_derive(program, (struct jpc_type){JPC_FUNCTION, .prototype = prototype}, declarator.type->target);
    function->location = declarator.location;
    function->is_defined = true;
    function->body_tokens = parser->at;
    function->horizon = program->declarations;
    if (!specifiers->is_static && parser->scope != program->library)
        jpc_export(program, function);
    jpc_skip_brackets(parser);
}

static bool fits_instance(struct jpc_program *program, const struct jpc_symbol *generic,
                          const struct jpc_symbol *instance, struct jpc_expressions arguments)
{
    const struct jpc_prototype *pattern = generic->type->prototype;
    for (size_t i = 0; i < pattern->parameters.count; i++)
        if (pattern->parameters.items[i]->type->kind == JPC_INFERRED &&
            !jpc_are_compatible(program, instance->type->prototype->parameters.items[i]->type,
                                arguments.items[i]->type))
            return false;
    return true;
}

struct jpc_symbol *jpc_instantiate(struct jpc_program *program, struct jpc_symbol *generic,
                                   struct jpc_expressions arguments)
{
    for (size_t i = 0; i < generic->instances.count; i++)
        if (fits_instance(program, generic, generic->instances.items[i], arguments))
            return generic->instances.items[i];
    struct jpc_location call = program->here;
    struct jpc_parser parser = {program, generic->type->prototype->tokens, generic->scope,
                                .horizon = generic->horizon};
    const struct jpc_prototype *prototype = jpc_parameter_list(&parser, &arguments);
    struct jpc_symbol *instance = jpc_copy(program, generic, sizeof *generic);
    instance->type =
        jpc_derive(program, (struct jpc_type){JPC_FUNCTION, .prototype = prototype}, generic->type->target);
    JPC_PUSH(program, generic->instances, instance);
    program->here = call;
    return instance;
}
