/* Declarations of types and variables. */
#include "lib/c/parser.h"

bool jpc_static_assertion(struct jpc_parser *parser)
{
    if (!jpc_accept(parser, "_Static_assert"))
        return false;
    struct jpc_location location = parser->program->here;
    jpc_expect(parser, "(");
    bool holds = jpc_integer_constant(parser)->integer;
    const char *message = jpc_accept(parser, ",") ? jpc_string(&jpc_string_literal(parser)->image) : "";
    jpc_expect(parser, ")");
    jpc_expect(parser, ";");
    if (!holds)
        jpc_fail_at(parser->program, location, "static assertion failed%s%s", *message ? ": " : "", message);
    return true;
}

static void declare_typedef(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                            const struct jpc_declarator *declarator)
{
    struct jpc_program *program = parser->program;
    const struct jpc_type *type = declarator->type;
    const struct jpc_symbol *earlier = jpc_symbol_in(program, parser->scope, declarator->name);
    if (earlier && (earlier->kind != JPC_TYPEDEF || !jpc_are_compatible(program, earlier->type, type)))
        jpc_fail_at(program, declarator->location, "'%s' is already declared as something else",
                    declarator->name->text);
    if (specifiers->defines_record && type->record && !type->record->typedef_name)
        type->record->typedef_name = declarator->name;
    if (declarator->attributes.align)
        type = jpc_aligned(program, type, declarator->attributes.align);
    if (!earlier)
        jpc_declare(program, parser->scope,
                    (struct jpc_symbol){JPC_TYPEDEF, .name = declarator->name, .type = type,
                                        .location = declarator->location});
}

static void require_size(struct jpc_program *program, const struct jpc_symbol *variable)
{
    if (jpc_has_variable_size(variable->type))
        jpc_fail_at(program, variable->location,
                    "the length of array '%s' is no constant, and a GPU's threads have no stack for that; "
                    "give it its largest length",
                    variable->name->text);
    if (!jpc_is_complete(variable->type))
        jpc_fail_at(program, variable->location, "'%s' is a '%s', whose size is not known here",
                    variable->name->text, jpc_type_name(program, variable->type));
}

/* Reads the initializer, if there is one, and settles the variable's type. */
static void initialize(struct jpc_parser *parser, struct jpc_symbol *variable, struct jpc_statement *block)
{
    struct jpc_program *program = parser->program;
    if (variable->type->kind != JPC_INFERRED &&
        (variable->type->kind != JPC_ARRAY || variable->type->is_variably_modified))
        require_size(program, variable);
    if (variable->is_initialized || variable->storage == JPC_SHARED)
        jpc_fail(program, "'%s' %s", variable->name->text,
                 variable->is_initialized ? "is already defined"
                                          : "is shared, so it cannot have an initializer");
    bool was_static = parser->in_static_initializer;
    parser->in_static_initializer = variable->storage != JPC_AUTOMATIC;
    struct jpc_initializer initializer = jpc_initializer(parser, variable->type);
    parser->in_static_initializer = was_static;
    variable->type = initializer.type;
    require_size(program, variable);
    if (variable->storage != JPC_AUTOMATIC) {
        jpc_initialize_static(program, variable, initializer);
        return;
    }
    struct jpc_expressions assignments = jpc_initialize(program, variable, initializer);
    for (size_t i = 0; i < assignments.count; i++)
        jpc_evaluate(program, block, assignments.items[i]);
    JPC_RELEASE(program, assignments);
}

static enum jpc_storage storage_of(const struct jpc_specifiers *specifiers, bool is_local)
{
    if (specifiers->is_shared || specifiers->is_per_thread)
        return specifiers->is_shared ? JPC_SHARED : JPC_PER_THREAD;
    return is_local && !specifiers->is_static ? JPC_AUTOMATIC : JPC_STATIC;
}

static void declare_local(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                          const struct jpc_declarator *declarator, struct jpc_statement *block)
{
    struct jpc_program *program = parser->program;
    if (jpc_symbol_in(program, parser->scope, declarator->name))
        jpc_fail_at(program, declarator->location, "'%s' is already declared", declarator->name->text);
    if (declarator->attributes.has_cleanup)
        jpc_fail_at(program, declarator->location, "attribute 'cleanup' is not supported; call the function");
    struct jpc_symbol *variable = jpc_declare(
        program, parser->scope,
        (struct jpc_symbol){JPC_VARIABLE, storage_of(specifiers, true), declarator->name, declarator->type,
                            declarator->location, .align = declarator->attributes.align, .is_defined = true});
    struct jpc_statement *declaration = jpc_statement(program, JPC_DECLARE, NULL);
    declaration->symbol = variable;
    jpc_add_statement(program, block, declaration);
    if (jpc_accept(parser, "="))
        initialize(parser, variable, block);
    require_size(program, variable);
}

static void declare_global(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                           const struct jpc_declarator *declarator, struct jpc_statement *block)
{
    if (specifiers->is_shared && specifiers->is_extern)
        jpc_fail_at(parser->program, specifiers->storage_class->location,
                    "shared memory is static here; give the array a size, and no 'extern'");
    struct jpc_symbol *symbol = jpc_declare_linked(parser, specifiers, declarator);
    if (symbol->kind != JPC_VARIABLE || block)
        return;
    symbol->storage = storage_of(specifiers, false);
    symbol->is_defined |= !specifiers->is_extern || jpc_sees(parser, "=");
    if (symbol->is_defined && !specifiers->is_static)
        jpc_export(parser->program, symbol);
    if (jpc_accept(parser, "="))
        initialize(parser, symbol, NULL);
}

void jpc_declaration(struct jpc_parser *parser, struct jpc_statement *block)
{
    if (jpc_static_assertion(parser))
        return;
    size_t lengths = parser->lengths.count;
    struct jpc_specifiers specifiers = jpc_specifiers(parser);
    if (jpc_accept(parser, ";"))
        return;
    bool is_first = true;
    do {
        struct jpc_declarator declarator = jpc_declarator(parser, &specifiers);
        if (!declarator.name)
            jpc_expected(parser, "a name");
        bool is_function = declarator.type->kind == JPC_FUNCTION;
        if (is_first && is_function && !specifiers.is_typedef &&
            (jpc_sees(parser, "{") ||
             (declarator.type->prototype->is_unspecified && declarator.type->prototype->parameters.count))) {
            jpc_function_definition(parser, &specifiers, declarator);
            return;
        }
        if (block && parser->lengths.count > lengths)
            jpc_evaluate(parser->program, block,
                         jpc_after_lengths(parser, lengths, jpc_nothing(parser->program)));
        if (specifiers.is_typedef)
            declare_typedef(parser, &specifiers, &declarator);
        else
            (block && !is_function && !specifiers.is_extern ? declare_local : declare_global)(
                parser, &specifiers, &declarator, block);
        is_first = false;
    } while (jpc_accept(parser, ","));
    jpc_expect(parser, ";");
}

void jpc_external_declaration(struct jpc_parser *parser)
{
    while (jpc_accept(parser, "__extension__"))
        ;
    if (jpc_sees(parser, "}"))
        jpc_fail_at(parser->program, parser->at->location, "this '}' closes nothing");
    if (jpc_sees(parser, "asm") && jpc_is(parser->at + 1, "(") && jpc_advance(parser))
        jpc_skip_brackets(parser);
    else if (!jpc_accept(parser, ";"))
        jpc_declaration(parser, NULL);
}
