/* What an operator reaches: the functions that it may call, and the data that they use. */
#include "lib/c/parser.h"
#include "lib/c/source.h"

#define ALLOCATORS " malloc calloc realloc free aligned_alloc posix_memalign alloca strdup strndup "

enum use { DISCARDED, READ, WRITTEN, EXPOSED };

static void check_library_symbol(struct jpc_program *program, const struct jpc_symbol *symbol)
{
    const struct jpc_name *name = symbol->name;
    if (!symbol->is_provided)
        jpc_fail(program, "'%s' is not available in a snippet%s", name->text,
                 jpc_is_among(name->text, name->length, ALLOCATORS)
                     ? "; use an array of fixed length, or one from jp_bind_array"
                 : strstr(name->text, "printf") ? "; use printf"
                                                : "");
    if (program->options.lacks_printf && strcmp(name->text, "printf") == 0)
        jpc_fail(program,
                 "printf is not available on this device; debug on the device \"cpu\", or use assert");
}

static void check_variable(struct jpc_program *program, const struct jpc_symbol *variable)
{
    const char *name = variable->name ? variable->name->text : "";
    if (!variable->is_defined)
        jpc_fail(program,
                 "'%s' is declared but never defined; a snippet cannot see the host's variables, so pass it "
                 "with jp_bind",
                 name);
    if (variable->storage == JPC_PER_THREAD)
        jpc_fail(program,
                 "'%s' is _Thread_local, which a GPU's threads do not have; make it a local variable", name);
    if (!jpc_is_complete(variable->type))
        jpc_fail(program, "the size of '%s' is never given", name);
    if (program->constructor && variable->scope && variable->scope->is_file &&
        !(variable->type->qualifiers & JPC_CONST))
        jpc_fail(program,
                 "'%s' may be set up by the constructor '%s', which never runs on a device; give it an "
                 "initializer and make it const",
                 name, program->constructor->name->text);
}

static void check_function(struct jpc_program *program, const struct jpc_symbol *function)
{
    const struct jpc_prototype *prototype = function->type->prototype;
    if (!function->is_defined &&
        (prototype->is_variadic || prototype->is_unspecified || prototype->is_generic))
        jpc_fail(program, "'%s' is declared but never defined", function->name->text);
    if (prototype->is_generic)
        jpc_fail(program, "'%s' takes its parameters' types from its arguments, so it can only be called",
                 function->name->text);
    for (size_t i = 0; i <= prototype->parameters.count; i++) {
        const struct jpc_type *type = i ? prototype->parameters.items[i - 1]->type : function->type->target;
        if (!jpc_is_complete(type) && type->kind != JPC_VOID)
            jpc_fail_at(program, function->location, "'%s' has a '%s', which is never defined",
                        function->name->text, jpc_type_name(program, type));
    }
}

static void reach_symbol(struct jpc_program *program, struct jpc_symbol *user, struct jpc_symbol *symbol,
                         enum use use)
{
    symbol->is_written |= use >= WRITTEN;
    symbol->is_exposed |= use == EXPOSED;
    if (symbol->kind == JPC_FUNCTION_NAME && user)
        JPC_PUSH(program, symbol->callers, user);
    if (symbol->number || symbol->storage == JPC_AUTOMATIC)
        return;
    symbol->number = ++program->serial;
    if (symbol->storage == JPC_TEMPORARY) {
        JPC_PUSH(program, user->temporaries, symbol);
        return;
    }
    if (symbol->scope == program->library && !symbol->is_defined)
        check_library_symbol(program, symbol);
    else
        (symbol->kind == JPC_VARIABLE ? check_variable : check_function)(program, symbol);
    symbol->caller = user;
    symbol->reached_at = user ? program->here : (struct jpc_location){0};
    JPC_PUSH(program, program->reached, symbol);
}

static void visit(struct jpc_program *program, struct jpc_symbol *function,
                  const struct jpc_expression *expression, enum use use);

/* For a pointer that is followed at once, so that reading a table's item does not count as exposing the
 * table. */
static void visit_target(struct jpc_program *program, struct jpc_symbol *function,
                         const struct jpc_expression *pointer, enum use use)
{
    if (pointer->kind == JPC_ADDRESS) {
        visit(program, function, pointer->operands[0], use);
    } else if (pointer->kind == JPC_BINARY) {
        visit_target(program, function, pointer->operands[0], use);
        visit(program, function, pointer->operands[1], READ);
    } else {
        visit(program, function, pointer, READ);
    }
}

static enum use use_of_operand(const struct jpc_expression *expression, size_t index, enum use use)
{
    switch (expression->kind) {
    case JPC_MEMBER:
        return use;
    case JPC_ADDRESS:
    case JPC_FOREIGN:
        return EXPOSED;
    case JPC_ASSIGN:
    case JPC_CLEAR:
        return index ? READ : WRITTEN;
    case JPC_SEQUENCE:
        return index + 1 < expression->count ? DISCARDED : use;
    default:
        return expression->type->kind == JPC_VOID && expression->kind != JPC_CALL ? DISCARDED : READ;
    }
}

static void visit_call(struct jpc_program *program, struct jpc_symbol *function,
                       const struct jpc_expression *call, enum use use)
{
    struct jpc_symbol *callee = jpc_callee(call->operands[0]);
    if (call->operands[0]->kind == JPC_INTEGER)
        jpc_fail(program, "this calls a function that is never defined");
    if (!callee) {
        visit(program, function, call->operands[0], READ);
        return;
    }
    reach_symbol(program, function, callee, READ);
    callee->result_is_used |= use != DISCARDED && call->type->kind != JPC_VOID;
    function->has_return |= callee->never_returns;
}

static void visit(struct jpc_program *program, struct jpc_symbol *function,
                  const struct jpc_expression *expression, enum use use)
{
    if (expression->location.file)
        program->here = expression->location;
    jpc_spend(program, 1);
    if (expression->kind == JPC_REFUSAL)
        jpc_fail(program, "%s", expression->text);
    if (jpc_innermost(expression->type)->kind == JPC_UNSUPPORTED || expression->type->kind == JPC_INFERRED)
        jpc_fail(program, "'%s' is not supported here", jpc_type_name(program, expression->type));
    if (expression->kind == JPC_DEREFERENCE) {
        visit_target(program, function, expression->operands[0], use);
        return;
    }
    if (expression->kind == JPC_SYMBOL) {
        struct jpc_symbol *symbol = expression->symbol;
        if (symbol->is_provided &&
            (symbol->type->prototype->is_unspecified || symbol->type->prototype->is_variadic))
            jpc_fail(program, "'%s' is built in, and can only be called", symbol->name->text);
        reach_symbol(program, function, symbol, use);
    }
    if (expression->kind == JPC_CALL)
        visit_call(program, function, expression, use);
    function->is_collective |= expression->kind == JPC_FOREIGN && expression->is_collective;
    for (size_t i = expression->kind == JPC_CALL; i < expression->count; i++)
        visit(program, function, expression->operands[i], use_of_operand(expression, i, use));
}

const struct jpc_statement *jpc_dead_arm(const struct jpc_statement *choice)
{
    if (choice->kind != JPC_IF || choice->expression->kind != JPC_INTEGER)
        return NULL;
    const struct jpc_statement *arm = choice->expression->integer ? choice->otherwise : choice->body;
    return arm && !arm->has_label ? arm : NULL;
}

static void visit_statement(struct jpc_program *program, struct jpc_symbol *function,
                            struct jpc_statement *statement)
{
    for (const struct jpc_statement *dead = NULL; statement && statement != dead;
         statement = statement->otherwise) {
        dead = jpc_dead_arm(statement);
        if (statement->expression)
            visit(program, function, statement->expression,
                  statement->kind == JPC_EVALUATE ? DISCARDED : READ);
        if (statement->step)
            visit(program, function, statement->step, DISCARDED);
        if (statement->body && statement->body != dead)
            visit_statement(program, function, statement->body);
        for (size_t i = 0; i < statement->statements.count; i++)
            visit_statement(program, function, statement->statements.items[i]);
        function->has_return |= statement->kind == JPC_RETURN || statement->kind == JPC_FAIL;
        if (statement->kind == JPC_FAIL) {
            JPC_PUSH(program, program->failures, (struct jpc_failure){statement->location, statement->text});
            statement->number = (int)program->failures.count;
        }
    }
}

static void visit_data(struct jpc_program *program, struct jpc_symbol *variable)
{
    for (size_t i = 0; i < variable->relocations.count; i++) {
        struct jpc_relocation *relocation = variable->relocations.items[i];
        if (!relocation->symbol)
            continue;
        relocation->symbol = jpc_definition_of(program, relocation->symbol->scope, relocation->symbol);
        program->here = variable->location;
        visit(program, variable, jpc_refer_to(program, relocation->symbol), EXPOSED);
    }
}

void jpc_reach(struct jpc_program *program, struct jpc_symbol *symbol)
{
    size_t first = program->visited;
    program->here = symbol->location;
    reach_symbol(program, NULL, symbol, READ);
    while (program->visited < program->reached.count) {
        struct jpc_symbol *next = program->reached.items[program->visited++];
        program->function = next;
        if (next->kind == JPC_VARIABLE)
            visit_data(program, next);
        else if (next->is_defined && !next->body)
            jpc_read_body(program, next);
        visit_statement(program, next, next->body);
    }
    for (size_t i = first; i < program->reached.count; i++) {
        const struct jpc_symbol *function = program->function = program->reached.items[i];
        if (function->body && function->result_is_used && !function->has_return)
            jpc_fail_at(program, function->location, "'%s' has a result, but no return statement",
                        function->name->text);
    }
    program->function = NULL;
}
