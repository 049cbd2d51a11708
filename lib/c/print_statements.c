/* Functions and their statements in C++. No variable has an initializer, so a jump may pass any. */
#include "lib/base/sizes.h"
#include "lib/c/print.h"
#include "lib/c/source.h"

static void print_statement(struct jpc_printer *printer, const struct jpc_statement *statement);

static void move_to(struct jpc_printer *printer, struct jpc_location location)
{
    if (!location.file || (location.file == printer->line.file && location.line == printer->line.line))
        return;
    if (location.file != printer->line.file)
        jpc_emit(printer, "\n#line %u \"%s\"\n", (uint32_t)jpi_max(location.line, 1), location.file->label);
    else if (location.line == printer->line.line + 1)
        jpc_emit(printer, "\n");
    else
        jpc_emit(printer, "\n#line %u\n", (uint32_t)jpi_max(location.line, 1));
    printer->line = location;
}

static bool is_collective(const struct jpc_expression *expression)
{
    if (!expression)
        return false;
    bool found = expression->kind == JPC_SYMBOL
                     ? expression->symbol->is_collective
                     : expression->kind == JPC_FOREIGN && expression->is_collective;
    for (size_t i = 0; i < expression->count && !found; i++)
        found = is_collective(expression->operands[i]);
    return found;
}

static bool holds_collective(const struct jpc_statement *statement)
{
    bool found = false;
    for (; statement && !found; statement = statement->otherwise) {
        found = is_collective(statement->expression) || is_collective(statement->step) ||
                holds_collective(statement->body);
        for (size_t i = 0; i < statement->statements.count && !found; i++)
            found = holds_collective(statement->statements.items[i]);
    }
    return found;
}

/* The mark declares a variable, past which nothing may jump. */
static void mark(struct jpc_printer *printer, const struct jpc_statement *statement)
{
    if (printer->function->is_collective && !statement->has_label && holds_collective(statement))
        jpc_emit(printer, "JP_STATEMENT ");
}

static void print_body(struct jpc_printer *printer, const struct jpc_statement *body)
{
    mark(printer, body);
    print_statement(printer, body);
}

static void print_variable(struct jpc_printer *printer, const struct jpc_symbol *variable)
{
    struct jpc_program *program = printer->program;
    jpc_emit(
        printer, "%s%s %s; ",
        jpc_spell_alignment(program, jpi_max(variable->align, jpc_align(variable->type)), variable->type),
        jpc_spell_object(program, variable->type), jpc_spell_symbol(program, variable));
}

static void print_if(struct jpc_printer *printer, const struct jpc_statement *statement)
{
    mark(printer, statement);
    for (;; statement = statement->otherwise) {
        const struct jpc_statement *dead = jpc_dead_arm(statement);
        move_to(printer, statement->location);
        jpc_emit(printer, "if (");
        jpc_print_condition(printer, statement->expression, JPC_COMMA_PRECEDENCE);
        jpc_emit(printer, ") { ");
        if (statement->body != dead)
            print_body(printer, statement->body);
        jpc_emit(printer, "} ");
        if (!statement->otherwise || statement->otherwise == dead)
            return;
        jpc_emit(printer, "else ");
        if (statement->otherwise->kind != JPC_IF)
            break;
    }
    print_body(printer, statement->otherwise);
}

static void print_loop(struct jpc_printer *printer, const struct jpc_statement *loop)
{
    mark(printer, loop);
    jpc_emit(printer, "{ ");
    if (loop->number)
        jpc_emit(printer, loop->number == JPC_UNROLL_ALL ? "JP_UNROLL " : "_Pragma(\"unroll %d\") ",
                 loop->number);
    if (loop->kind == JPC_DO) {
        jpc_emit(printer, "do { ");
        print_body(printer, loop->body);
        move_to(printer, loop->expression->location);
    }
    jpc_emit(printer, loop->kind == JPC_DO ? "} while (" : "for (; ");
    if (loop->expression)
        jpc_print_condition(printer, loop->expression, JPC_COMMA_PRECEDENCE);
    jpc_emit(printer, loop->kind == JPC_DO ? "); } " : "; ");
    if (loop->kind == JPC_DO)
        return;
    if (loop->step)
        jpc_print_discarded(printer, loop->step);
    jpc_emit(printer, ") { ");
    print_body(printer, loop->body);
    jpc_emit(printer, "} } ");
}

static void print_with(struct jpc_printer *printer, const char *before,
                       const struct jpc_expression *expression, const char *after)
{
    jpc_emit(printer, "%s", before);
    if (expression)
        jpc_print_expression(printer, expression, JPC_ASSIGNMENT_PRECEDENCE);
    jpc_emit(printer, "%s", after);
}

static const char *return_of_zero(const struct jpc_printer *printer)
{
    return printer->function->type->target->kind == JPC_VOID ? "return; " : "return {}; ";
}

static void print_statement(struct jpc_printer *printer, const struct jpc_statement *statement)
{
    if (statement->kind != JPC_BLOCK)
        move_to(printer, statement->location);
    switch (statement->kind) {
    case JPC_BLOCK:
        jpc_emit(printer, "{ ");
        for (size_t i = 0; i < statement->statements.count; i++)
            print_statement(printer, statement->statements.items[i]);
        return jpc_emit(printer, "} ");
    case JPC_EVALUATE:
        jpc_print_discarded(printer, statement->expression);
        return jpc_emit(printer, "; ");
    case JPC_DECLARE:
        return statement->symbol->storage == JPC_AUTOMATIC ? print_variable(printer, statement->symbol)
                                                           : (void)0;
    case JPC_IF:
        return print_if(printer, statement);
    case JPC_FOR:
    case JPC_DO:
        return print_loop(printer, statement);
    case JPC_SWITCH:
        mark(printer, statement);
        print_with(printer, "switch (", statement->expression, ") ");
        return print_statement(printer, statement->body);
    case JPC_CASE:
        return print_with(printer, statement->expression ? "case " : "default", statement->expression, ":; ");
    case JPC_LABEL:
    case JPC_GOTO:
        return jpc_emit(printer, statement->kind == JPC_GOTO ? "goto jp_label%d; " : "jp_label%d:; ",
                        statement->number);
    case JPC_BREAK:
    case JPC_CONTINUE:
        return jpc_emit(printer, statement->kind == JPC_BREAK ? "break; " : "continue; ");
    case JPC_RETURN:
        return print_with(printer, "return ", statement->expression, "; ");
    case JPC_FAIL:
        return jpc_emit(printer, "{ jp_c::fail(%d); %s} ", statement->number, return_of_zero(printer));
    }
}

/* A large parameter is the caller's own struct, until the function changes it. */
static bool is_copied(const struct jpc_symbol *parameter)
{
    return parameter->name && jpc_is_large(parameter->type) && parameter->is_written;
}

static void print_parameters(struct jpc_printer *printer, const struct jpc_symbol *function)
{
    struct jpc_program *program = printer->program;
    const struct jpc_prototype *prototype = function->type->prototype;
    jpc_emit(printer, "(");
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        const struct jpc_symbol *parameter = prototype->parameters.items[i];
        jpc_emit(printer, "%s%s %s%s", i ? ", " : "", jpc_spell_parameter(program, parameter->type),
                 is_copied(parameter) ? "jp_given_" : "",
                 parameter->name ? jpc_spell_symbol(program, parameter) : "");
    }
    jpc_emit(printer, !prototype->is_variadic       ? ")"
                      : prototype->parameters.count ? ", char *jp_further)"
                                                    : "char *jp_further)");
}

static void print_head(struct jpc_printer *printer, const struct jpc_symbol *function)
{
    static const char *const inlinings[] = {"", "inline ", "JP_DEVICE ", "JP_OUT_OF_LINE "};
    jpc_emit(printer, "namespace jp_n%u { %s%s %s", function->number, inlinings[function->inlining],
             jpc_spell_result(printer->program, function->type->target),
             jpc_spell_name(printer->program, function->name));
    print_parameters(printer, function);
}

void jpc_print_prototype(struct jpc_printer *printer, const struct jpc_symbol *function)
{
    if (function->is_defined) {
        print_head(printer, function);
        jpc_emit(printer, "; }\n");
    } else if (jpc_spell_symbol(printer->program, function) != function->name->text) {
        jpc_emit(printer, "namespace jp_n%u { JP_VENDORS_FUNCTION(%s, %s, ", function->number,
                 jpc_spell_result(printer->program, function->type->target), function->name->text);
        print_parameters(printer, function);
        jpc_emit(printer, ") }\n");
    }
}

void jpc_print_function(struct jpc_printer *printer, const struct jpc_symbol *function)
{
    struct jpc_program *program = printer->program;
    const struct jpc_prototype *prototype = function->type->prototype;
    printer->function = function;
    printer->line = (struct jpc_location){0};
    if (!function->location.file)
        jpc_emit(printer, "\n#line 1 \"jitprim/c\"\n");
    move_to(printer, function->location);
    print_head(printer, function);
    jpc_emit(printer, " { ");
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        const struct jpc_symbol *parameter = prototype->parameters.items[i];
        if (!is_copied(parameter))
            continue;
        print_variable(printer, parameter);
        jpc_emit(printer, "jp_c::assign<%1$s>(&%2$s, jp_given_%2$s); ",
                 jpc_spell_object(program, parameter->type), jpc_spell_symbol(program, parameter));
    }
    for (size_t i = 0; i < function->temporaries.count; i++)
        print_variable(printer, function->temporaries.items[i]);
    print_statement(printer, function->body);
    bool has_returned =
        function->body->statements.count && JPC_LAST(function->body->statements)->kind == JPC_RETURN;
    jpc_emit(printer, "%s} }\n", has_returned ? "" : return_of_zero(printer));
}
