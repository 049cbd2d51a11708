/* What an operator reaches: the functions that it may call, and the data that they use. */
#include "lib/c/parser.h"
#include "lib/c/source.h"

#define ALLOCATORS " malloc calloc realloc free aligned_alloc posix_memalign alloca strdup strndup "

enum use { DISCARDED, READ, WRITTEN, EXPOSED };

static void check_library_symbol(struct jpi_c_program *program, const struct jpi_c_symbol *symbol)
{
    const struct jpi_c_name *name = symbol->name;
    if (!symbol->is_provided)
        jpi_c_fail(program, "'%s' is not available in a snippet%s", name->text,
                   jpi_c_is_among(name->text, name->length, ALLOCATORS)
                       ? "; use an array of fixed length, or one from jp_bind_array"
                   : strcmp(name->text, "exit") == 0 ? "; use abort"
                   : strstr(name->text, "printf")    ? "; use printf or snprintf"
                                                     : "");
    if (program->options.lacks_printf && strcmp(name->text, "printf") == 0)
        jpi_c_fail(program,
                   "printf is not available on this device; debug on the device \"cpu\", or use assert");
}

static void check_variable(struct jpi_c_program *program, const struct jpi_c_symbol *variable)
{
    const char *name = variable->name ? variable->name->text : "";
    if (!variable->is_defined)
        jpi_c_fail(
            program,
            "'%s' is declared but never defined; a snippet cannot see the host's variables, so pass it "
            "with jp_bind",
            name);
    if (variable->storage == JPI_C_PER_THREAD)
        jpi_c_fail(program,
                   "'%s' is _Thread_local, which a GPU's threads do not have; make it a local variable",
                   name);
    if (!jpi_c_is_complete(variable->type))
        jpi_c_fail(program, "the size of '%s' is never given", name);
    if (program->constructor && variable->scope && variable->scope->is_file &&
        !(variable->type->qualifiers & JPI_C_CONST))
        jpi_c_fail(program,
                   "'%s' may be set up by the constructor '%s', which never runs on a device; give it an "
                   "initializer and make it const",
                   name, program->constructor->name->text);
}

static void check_function(struct jpi_c_program *program, const struct jpi_c_symbol *function)
{
    const struct jpi_c_prototype *prototype = function->type->prototype;
    if (!function->is_defined &&
        (prototype->is_variadic || prototype->is_unspecified || prototype->is_generic))
        jpi_c_fail(program, "'%s' is declared but never defined", function->name->text);
    if (prototype->is_generic)
        jpi_c_fail(program, "'%s' takes its parameters' types from its arguments, so it can only be called",
                   function->name->text);
    for (size_t i = 0; i <= prototype->parameters.count; i++) {
        const struct jpi_c_type *type = i ? prototype->parameters.items[i - 1]->type : function->type->target;
        if (!jpi_c_is_complete(type) && type->kind != JPI_C_VOID)
            jpi_c_fail_at(program, function->location, "'%s' has a '%s', which is never defined",
                          function->name->text, jpi_c_type_name(program, type));
    }
}

static void reach_symbol(struct jpi_c_program *program, struct jpi_c_symbol *user,
                         struct jpi_c_symbol *symbol, enum use use)
{
    symbol->is_written |= use >= WRITTEN;
    symbol->is_exposed |= use == EXPOSED;
    if (symbol->kind == JPI_C_FUNCTION_NAME && user)
        JPI_C_PUSH(program, symbol->callers, user);
    if (symbol->number || symbol->storage == JPI_C_AUTOMATIC)
        return;
    symbol->number = ++program->serial;
    if (user && symbol->storage == JPI_C_TEMPORARY) {
        JPI_C_PUSH(program, user->temporaries, symbol);
        return;
    }
    if (symbol->scope == program->library && !symbol->is_defined)
        check_library_symbol(program, symbol);
    else
        (symbol->kind == JPI_C_VARIABLE ? check_variable : check_function)(program, symbol);
    symbol->caller = user;
    symbol->reached_at = user ? program->here : (struct jpi_c_location){0};
    JPI_C_PUSH(program, program->reached, symbol);
}

static void visit(struct jpi_c_program *program, struct jpi_c_symbol *function,
                  const struct jpi_c_expression *expression, enum use use);

static void note_address(struct jpi_c_program *program, const struct jpi_c_expression *place)
{
    const struct jpi_c_expression *whole = jpi_c_whole_of(place);
    program->addresses_locals |=
        whole && (whole->kind != JPI_C_SYMBOL || whole->symbol->storage < JPI_C_STATIC);
}

/* For a pointer that is followed at once, so that reading a table's item does not count as exposing the
 * table. */
static void visit_target(struct jpi_c_program *program, struct jpi_c_symbol *function,
                         const struct jpi_c_expression *pointer, enum use use)
{
    if (pointer->kind == JPI_C_ADDRESS) {
        note_address(program, pointer->operands[0]);
        visit(program, function, pointer->operands[0], use);
    } else if (pointer->kind == JPI_C_BINARY) {
        visit_target(program, function, pointer->operands[0], use);
        visit(program, function, pointer->operands[1], READ);
    } else {
        visit(program, function, pointer, READ);
    }
}

/* As memcpy's arguments are, which may lie anywhere. */
static bool is_cast_to_bytes(const struct jpi_c_expression *expression)
{
    return expression->kind == JPI_C_CAST && expression->type->kind == JPI_C_POINTER &&
           expression->operands[0]->type->kind == JPI_C_POINTER && jpi_c_align(expression->type->target) <= 1;
}

static bool is_step(const struct jpi_c_expression *value)
{
    return value->kind == JPI_C_BINARY && value->operands[0]->kind == JPI_C_LOAD;
}

static enum use use_of_operand(const struct jpi_c_expression *expression, size_t index, enum use use)
{
    switch (expression->kind) {
    case JPI_C_MEMBER:
        return use;
    case JPI_C_ADDRESS:
    case JPI_C_FOREIGN:
        return EXPOSED;
    case JPI_C_ASSIGN:
    case JPI_C_CLEAR:
        return index ? READ : WRITTEN;
    case JPI_C_SEQUENCE:
        return index + 1 < expression->count ? DISCARDED : use;
    default:
        return expression->type->kind == JPI_C_VOID && expression->kind != JPI_C_CALL ? DISCARDED : READ;
    }
}

static void visit_call(struct jpi_c_program *program, struct jpi_c_symbol *function,
                       const struct jpi_c_expression *call, enum use use)
{
    struct jpi_c_symbol *callee = jpi_c_callee(call->operands[0]);
    if (call->operands[0]->kind == JPI_C_INTEGER)
        jpi_c_fail(program, "this calls a function that is never defined");
    if (!callee) {
        visit(program, function, call->operands[0], READ);
        return;
    }
    reach_symbol(program, function, callee, READ);
    callee->result_is_used |= use != DISCARDED && call->type->kind != JPI_C_VOID;
    function->has_return |= callee->never_returns;
}

static void visit(struct jpi_c_program *program, struct jpi_c_symbol *function,
                  const struct jpi_c_expression *expression, enum use use)
{
    if (expression->kind == JPI_C_ADDRESS)
        note_address(program, expression->operands[0]);
    if (expression->location.file)
        program->here = expression->location;
    jpi_c_spend(program, 1);
    if (expression->kind == JPI_C_REFUSAL)
        jpi_c_fail(program, "%s", expression->text);
    if (jpi_c_innermost(expression->type)->kind == JPI_C_UNSUPPORTED ||
        expression->type->kind == JPI_C_INFERRED)
        jpi_c_fail(program, "'%s' is not supported here", jpi_c_type_name(program, expression->type));
    if (expression->kind == JPI_C_DEREFERENCE) {
        visit_target(program, function, expression->operands[0], use);
        return;
    }
    if (is_cast_to_bytes(expression)) {
        visit_target(program, function, expression->operands[0], EXPOSED);
        return;
    }
    program->has_misaligned_pointers |=
        expression->kind == JPI_C_ADDRESS &&
        jpi_c_known_align(expression->operands[0]) < jpi_c_align(expression->type->target);
    if (expression->kind == JPI_C_SYMBOL) {
        struct jpi_c_symbol *symbol = expression->symbol;
        if (symbol->is_provided &&
            (symbol->type->prototype->is_unspecified || symbol->type->prototype->is_variadic))
            jpi_c_fail(program, "'%s' is built in, and can only be called", symbol->name->text);
        reach_symbol(program, function, symbol, use);
    }
    if (expression->kind == JPI_C_ASSIGN && expression->operands[0]->kind == JPI_C_SYMBOL)
        expression->operands[0]->symbol->origins += !is_step(expression->operands[1]);
    if (expression->kind == JPI_C_CALL)
        visit_call(program, function, expression, use);
    function->is_collective |= expression->kind == JPI_C_FOREIGN && expression->is_collective;
    for (size_t i = expression->kind == JPI_C_CALL; i < expression->count; i++)
        visit(program, function, expression->operands[i], use_of_operand(expression, i, use));
}

const struct jpi_c_statement *jpi_c_dead_arm(const struct jpi_c_statement *choice)
{
    if (choice->kind != JPI_C_IF || choice->expression->kind != JPI_C_INTEGER)
        return NULL;
    const struct jpi_c_statement *arm = choice->expression->integer ? choice->otherwise : choice->body;
    return arm && !arm->has_label ? arm : NULL;
}

static void visit_statement(struct jpi_c_program *program, struct jpi_c_symbol *function,
                            struct jpi_c_statement *statement)
{
    for (const struct jpi_c_statement *dead = NULL; statement && statement != dead;
         statement = statement->otherwise) {
        dead = jpi_c_dead_arm(statement);
        if (statement->expression)
            visit(program, function, statement->expression,
                  statement->kind == JPI_C_EVALUATE ? DISCARDED : READ);
        if (statement->step)
            visit(program, function, statement->step, DISCARDED);
        if (statement->body && statement->body != dead)
            visit_statement(program, function, statement->body);
        for (size_t i = 0; i < statement->statements.count; i++)
            visit_statement(program, function, statement->statements.items[i]);
        function->has_return |= statement->kind == JPI_C_RETURN || statement->kind == JPI_C_FAIL;
        if (statement->kind == JPI_C_FAIL) {
            JPI_C_PUSH(program, program->failures,
                       (struct jpi_c_failure){statement->location, statement->text});
            statement->number = (int)program->failures.count;
        }
    }
}

static void visit_data(struct jpi_c_program *program, struct jpi_c_symbol *variable)
{
    for (size_t i = 0; i < variable->relocations.count; i++) {
        struct jpi_c_relocation *relocation = variable->relocations.items[i];
        if (!relocation->symbol)
            continue;
        relocation->symbol = jpi_c_definition_of(program, relocation->symbol->scope, relocation->symbol);
        program->has_misaligned_pointers |= relocation->is_misaligned;
        program->here = variable->location;
        visit(program, variable, jpi_c_refer_to(program, relocation->symbol), EXPOSED);
    }
}

void jpi_c_reach(struct jpi_c_program *program, struct jpi_c_symbol *symbol)
{
    size_t first = program->visited;
    program->here = symbol->location;
    reach_symbol(program, NULL, symbol, READ);
    while (program->visited < program->reached.count) {
        struct jpi_c_symbol *next = program->reached.items[program->visited++];
        program->function = next;
        if (next->kind == JPI_C_VARIABLE)
            visit_data(program, next);
        else if (next->is_defined && !next->body)
            jpi_c_read_body(program, next);
        for (size_t i = 0; next->body && i < next->type->prototype->parameters.count; i++)
            next->type->prototype->parameters.items[i]->origins++;
        visit_statement(program, next, next->body);
    }
    for (size_t i = first; i < program->reached.count; i++) {
        const struct jpi_c_symbol *function = program->function = program->reached.items[i];
        if (function->body && function->result_is_used && !function->has_return)
            jpi_c_fail_at(program, function->location, "'%s' has a result, but no return statement",
                          function->name->text);
    }
    program->function = NULL;
}
