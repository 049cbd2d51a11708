/* Declarations of types and variables. */
#include "lib/c/parser.h"

bool jpi_c_static_assertion(struct jpi_c_parser *parser)
{
    if (!jpi_c_accept(parser, "_Static_assert"))
        return false;
    struct jpi_c_location location = parser->program->here;
    jpi_c_expect(parser, "(");
    bool holds = jpi_c_integer_constant(parser)->integer;
    const char *message = jpi_c_accept(parser, ",") ? jpi_c_string(&jpi_c_string_literal(parser)->image) : "";
    jpi_c_expect(parser, ")");
    jpi_c_expect(parser, ";");
    if (!holds)
        jpi_c_fail_at(parser->program, location, "static assertion failed%s%s", *message ? ": " : "",
                      message);
    return true;
}

static void declare_typedef(struct jpi_c_parser *parser, const struct jpi_c_specifiers *specifiers,
                            const struct jpi_c_declarator *declarator)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_type *type = declarator->type;
    const struct jpi_c_symbol *earlier = jpi_c_symbol_in(program, parser->scope, declarator->name);
    if (earlier && (earlier->kind != JPI_C_TYPEDEF || !jpi_c_are_compatible(program, earlier->type, type)))
        jpi_c_fail_at(program, declarator->location, "'%s' is already declared as something else",
                      declarator->name->text);
    if (specifiers->defines_record && type->record && !type->record->typedef_name)
        type->record->typedef_name = declarator->name;
    if (declarator->attributes.align)
        type = jpi_c_aligned(program, type, declarator->attributes.align);
    if (!earlier)
        jpi_c_declare(program, parser->scope,
                      (struct jpi_c_symbol){JPI_C_TYPEDEF, .name = declarator->name, .type = type,
                                            .location = declarator->location});
}

static void require_size(struct jpi_c_program *program, const struct jpi_c_symbol *variable)
{
    if (jpi_c_has_variable_size(variable->type))
        jpi_c_fail_at(program, variable->location,
                      "the length of array '%s' is no constant, and a GPU's threads have no stack for that; "
                      "give it its largest length",
                      variable->name->text);
    if (!jpi_c_is_complete(variable->type))
        jpi_c_fail_at(program, variable->location, "'%s' is a '%s', whose size is not known here",
                      variable->name->text, jpi_c_type_name(program, variable->type));
}

/* Reads the initializer, if there is one, and settles the variable's type. */
static void initialize(struct jpi_c_parser *parser, struct jpi_c_symbol *variable,
                       struct jpi_c_statement *block)
{
    struct jpi_c_program *program = parser->program;
    if (variable->type->kind != JPI_C_INFERRED &&
        (variable->type->kind != JPI_C_ARRAY || variable->type->is_variably_modified))
        require_size(program, variable);
    if (variable->is_initialized || variable->storage == JPI_C_SHARED)
        jpi_c_fail(program, "'%s' %s", variable->name->text,
                   variable->is_initialized ? "is already defined"
                                            : "is shared, so it cannot have an initializer");
    bool was_static = parser->in_static_initializer;
    parser->in_static_initializer = variable->storage != JPI_C_AUTOMATIC;
    struct jpi_c_initializer initializer = jpi_c_initializer(parser, variable->type);
    parser->in_static_initializer = was_static;
    variable->type = initializer.type;
    require_size(program, variable);
    if (variable->storage != JPI_C_AUTOMATIC) {
        jpi_c_initialize_static(program, variable, initializer);
        return;
    }
    struct jpi_c_expressions assignments = jpi_c_initialize(program, variable, initializer);
    for (size_t i = 0; i < assignments.count; i++)
        jpi_c_evaluate(program, block, assignments.items[i]);
    JPI_C_RELEASE(program, assignments);
}

static enum jpi_c_storage storage_of(const struct jpi_c_specifiers *specifiers, bool is_local)
{
    if (specifiers->is_shared || specifiers->is_per_thread)
        return specifiers->is_shared ? JPI_C_SHARED : JPI_C_PER_THREAD;
    return is_local && !specifiers->is_static ? JPI_C_AUTOMATIC : JPI_C_STATIC;
}

static void declare_local(struct jpi_c_parser *parser, const struct jpi_c_specifiers *specifiers,
                          const struct jpi_c_declarator *declarator, struct jpi_c_statement *block)
{
    struct jpi_c_program *program = parser->program;
    if (jpi_c_symbol_in(program, parser->scope, declarator->name))
        jpi_c_fail_at(program, declarator->location, "'%s' is already declared", declarator->name->text);
    if (declarator->attributes.has_cleanup)
        jpi_c_fail_at(program, declarator->location,
                      "attribute 'cleanup' is not supported; call the function");
    struct jpi_c_symbol *variable =
        jpi_c_declare(program, parser->scope,
                      (struct jpi_c_symbol){JPI_C_VARIABLE, storage_of(specifiers, true), declarator->name,
                                            declarator->type, declarator->location,
                                            .align = declarator->attributes.align, .is_defined = true});
    struct jpi_c_statement *declaration = jpi_c_statement(program, JPI_C_DECLARE, NULL);
    declaration->symbol = variable;
    jpi_c_add_statement(program, block, declaration);
    if (jpi_c_accept(parser, "="))
        initialize(parser, variable, block);
    require_size(program, variable);
}

static void declare_global(struct jpi_c_parser *parser, const struct jpi_c_specifiers *specifiers,
                           const struct jpi_c_declarator *declarator, struct jpi_c_statement *block)
{
    if (specifiers->is_shared && specifiers->is_extern)
        jpi_c_fail_at(parser->program, specifiers->storage_class->location,
                      "shared memory is static here; give the array a size, and no 'extern'");
    struct jpi_c_symbol *symbol = jpi_c_declare_linked(parser, specifiers, declarator);
    if (symbol->kind != JPI_C_VARIABLE || block)
        return;
    symbol->storage = storage_of(specifiers, false);
    symbol->is_defined |= !specifiers->is_extern || jpi_c_sees(parser, "=");
    if (symbol->is_defined && !specifiers->is_static)
        jpi_c_export(parser->program, symbol);
    if (jpi_c_accept(parser, "="))
        initialize(parser, symbol, NULL);
}

void jpi_c_declaration(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    if (jpi_c_static_assertion(parser))
        return;
    size_t lengths = parser->lengths.count;
    struct jpi_c_specifiers specifiers = jpi_c_specifiers(parser);
    if (jpi_c_accept(parser, ";"))
        return;
    bool is_first = true;
    do {
        struct jpi_c_declarator declarator = jpi_c_declarator(parser, &specifiers);
        if (!declarator.name)
            jpi_c_expected(parser, "a name");
        bool is_function = declarator.type->kind == JPI_C_FUNCTION;
        if (is_first && is_function && !specifiers.is_typedef &&
            (jpi_c_sees(parser, "{") ||
             (declarator.type->prototype->is_unspecified && declarator.type->prototype->parameters.count))) {
            jpi_c_function_definition(parser, &specifiers, declarator);
            return;
        }
        if (block && parser->lengths.count > lengths)
            jpi_c_evaluate(parser->program, block,
                           jpi_c_after_lengths(parser, lengths, jpi_c_nothing(parser->program)));
        if (specifiers.is_typedef)
            declare_typedef(parser, &specifiers, &declarator);
        else
            (block && !is_function && !specifiers.is_extern ? declare_local : declare_global)(
                parser, &specifiers, &declarator, block);
        is_first = false;
    } while (jpi_c_accept(parser, ","));
    jpi_c_expect(parser, ";");
}

void jpi_c_external_declaration(struct jpi_c_parser *parser)
{
    while (jpi_c_accept(parser, "__extension__"))
        ;
    if (jpi_c_sees(parser, "}"))
        jpi_c_fail_at(parser->program, parser->at->location, "this '}' closes nothing");
    if (jpi_c_sees(parser, "asm") && jpi_c_is(parser->at + 1, "(") && jpi_c_advance(parser))
        jpi_c_skip_brackets(parser);
    else if (!jpi_c_accept(parser, ";"))
        jpi_c_declaration(parser, NULL);
}
