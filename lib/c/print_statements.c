/* Functions and their statements in C++. No variable has an initializer, so a jump may pass any. */
#include "lib/base/sizes.h"
#include "lib/c/print.h"
#include "lib/c/source.h"

static void print_statement(struct jpi_c_printer *printer, const struct jpi_c_statement *statement);

static void move_to(struct jpi_c_printer *printer, struct jpi_c_location location)
{
    if (!location.file || (location.file == printer->line.file && location.line == printer->line.line))
        return;
    if (location.file != printer->line.file)
        jpi_c_emit(printer, "\n#line %u \"%s\"\n", (uint32_t)jpi_max(location.line, 1), location.file->label);
    else if (location.line == printer->line.line + 1)
        jpi_c_emit(printer, "\n");
    else
        jpi_c_emit(printer, "\n#line %u\n", (uint32_t)jpi_max(location.line, 1));
    printer->line = location;
}

static bool is_collective(const struct jpi_c_expression *expression)
{
    if (!expression)
        return false;
    bool found = expression->kind == JPI_C_SYMBOL
                     ? expression->symbol->is_collective
                     : expression->kind == JPI_C_FOREIGN && expression->is_collective;
    for (size_t i = 0; i < expression->count && !found; i++)
        found = is_collective(expression->operands[i]);
    return found;
}

static bool holds_collective(const struct jpi_c_statement *statement)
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
static void mark(struct jpi_c_printer *printer, const struct jpi_c_statement *statement)
{
    if (printer->function->is_collective && !statement->has_label && holds_collective(statement))
        jpi_c_emit(printer, "JP_STATEMENT ");
}

static void print_body(struct jpi_c_printer *printer, const struct jpi_c_statement *body)
{
    mark(printer, body);
    print_statement(printer, body);
}

static void print_variable(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable)
{
    struct jpi_c_program *program = printer->program;
    jpi_c_emit(
        printer, "%s%s %s; ",
        jpi_c_spell_alignment(program, jpi_max(variable->align, jpi_c_align(variable->type)), variable->type),
        jpi_c_spell_object(program, variable->type), jpi_c_spell_symbol(program, variable));
}

static void print_if(struct jpi_c_printer *printer, const struct jpi_c_statement *statement)
{
    mark(printer, statement);
    for (;; statement = statement->otherwise) {
        const struct jpi_c_statement *dead = jpi_c_dead_arm(statement);
        move_to(printer, statement->location);
        jpi_c_emit(printer, "if (");
        jpi_c_print_condition(printer, statement->expression, JPI_C_COMMA_PRECEDENCE);
        jpi_c_emit(printer, ") { ");
        if (statement->body != dead)
            print_body(printer, statement->body);
        jpi_c_emit(printer, "} ");
        if (!statement->otherwise || statement->otherwise == dead)
            return;
        jpi_c_emit(printer, "else ");
        if (statement->otherwise->kind != JPI_C_IF)
            break;
    }
    print_body(printer, statement->otherwise);
}

static void print_loop(struct jpi_c_printer *printer, const struct jpi_c_statement *loop)
{
    mark(printer, loop);
    jpi_c_emit(printer, "{ ");
    if (loop->number)
        jpi_c_emit(printer, loop->number == JPI_C_UNROLL_ALL ? "JP_UNROLL " : "_Pragma(\"unroll %d\") ",
                   loop->number);
    if (loop->kind == JPI_C_DO) {
        jpi_c_emit(printer, "do { ");
        print_body(printer, loop->body);
        move_to(printer, loop->expression->location);
    }
    jpi_c_emit(printer, loop->kind == JPI_C_DO ? "} while (" : "for (; ");
    if (loop->expression)
        jpi_c_print_condition(printer, loop->expression, JPI_C_COMMA_PRECEDENCE);
    jpi_c_emit(printer, loop->kind == JPI_C_DO ? "); } " : "; ");
    if (loop->kind == JPI_C_DO)
        return;
    if (loop->step)
        jpi_c_print_discarded(printer, loop->step);
    jpi_c_emit(printer, ") { ");
    print_body(printer, loop->body);
    jpi_c_emit(printer, "} } ");
}

static void print_with(struct jpi_c_printer *printer, const char *before,
                       const struct jpi_c_expression *expression, const char *after)
{
    jpi_c_emit(printer, "%s", before);
    if (expression)
        jpi_c_print_expression(printer, expression, JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_emit(printer, "%s", after);
}

static const char *return_of_zero(const struct jpi_c_printer *printer)
{
    return printer->function->type->target->kind == JPI_C_VOID ? "return; " : "return {}; ";
}

static void print_statement(struct jpi_c_printer *printer, const struct jpi_c_statement *statement)
{
    if (statement->kind != JPI_C_BLOCK)
        move_to(printer, statement->location);
    switch (statement->kind) {
    case JPI_C_BLOCK:
        jpi_c_emit(printer, "{ ");
        for (size_t i = 0; i < statement->statements.count; i++)
            print_statement(printer, statement->statements.items[i]);
        return jpi_c_emit(printer, "} ");
    case JPI_C_EVALUATE:
        jpi_c_print_discarded(printer, statement->expression);
        return jpi_c_emit(printer, "; ");
    case JPI_C_DECLARE:
        return statement->symbol->storage == JPI_C_AUTOMATIC ? print_variable(printer, statement->symbol)
                                                             : (void)0;
    case JPI_C_IF:
        return print_if(printer, statement);
    case JPI_C_FOR:
    case JPI_C_DO:
        return print_loop(printer, statement);
    case JPI_C_SWITCH:
        mark(printer, statement);
        print_with(printer, "switch (", statement->expression, ") ");
        return print_statement(printer, statement->body);
    case JPI_C_CASE:
        return print_with(printer, statement->expression ? "case " : "default", statement->expression, ":; ");
    case JPI_C_LABEL:
    case JPI_C_GOTO:
        return jpi_c_emit(printer, statement->kind == JPI_C_GOTO ? "goto jp_label%d; " : "jp_label%d:; ",
                          statement->number);
    case JPI_C_BREAK:
    case JPI_C_CONTINUE:
        return jpi_c_emit(printer, statement->kind == JPI_C_BREAK ? "break; " : "continue; ");
    case JPI_C_RETURN:
        return print_with(printer, "return ", statement->expression, "; ");
    case JPI_C_FAIL:
        return jpi_c_emit(printer, "{ jp_c::fail(%d); %s} ", statement->number, return_of_zero(printer));
    }
}

/* A large parameter is the caller's own struct, until the function changes it. */
static bool is_copied(const struct jpi_c_symbol *parameter)
{
    return parameter->name && jpi_c_is_large(parameter->type) && parameter->is_written;
}

static void print_parameters(struct jpi_c_printer *printer, const struct jpi_c_symbol *function)
{
    struct jpi_c_program *program = printer->program;
    const struct jpi_c_prototype *prototype = function->type->prototype;
    jpi_c_emit(printer, "(");
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        const struct jpi_c_symbol *parameter = prototype->parameters.items[i];
        jpi_c_emit(printer, "%s%s %s%s", i ? ", " : "", jpi_c_spell_parameter(program, parameter->type),
                   is_copied(parameter) ? "jp_given_" : "",
                   parameter->name ? jpi_c_spell_symbol(program, parameter) : "");
    }
    jpi_c_emit(printer, !prototype->is_variadic       ? ")"
                        : prototype->parameters.count ? ", char *jp_further)"
                                                      : "char *jp_further)");
}

static void print_head(struct jpi_c_printer *printer, const struct jpi_c_symbol *function)
{
    static const char *const inlinings[] = {"", "inline ", "JP_DEVICE ", "JP_OUT_OF_LINE "};
    jpi_c_emit(printer, "namespace jp_n%u { %s%s %s", function->number, inlinings[function->inlining],
               jpi_c_spell_result(printer->program, function->type->target),
               jpi_c_spell_name(printer->program, function->name));
    print_parameters(printer, function);
}

void jpi_c_print_prototype(struct jpi_c_printer *printer, const struct jpi_c_symbol *function)
{
    if (function->is_defined) {
        print_head(printer, function);
        jpi_c_emit(printer, "; }\n");
    } else if (jpi_c_spell_symbol(printer->program, function) != function->name->text) {
        jpi_c_emit(printer, "namespace jp_n%u { JP_VENDORS_FUNCTION(%s, %s, ", function->number,
                   jpi_c_spell_result(printer->program, function->type->target), function->name->text);
        print_parameters(printer, function);
        jpi_c_emit(printer, ") }\n");
    }
}

/* Printing it shows which temporaries its operands need, and they are declared before it. */
static void print_outermost_block(struct jpi_c_printer *printer, const struct jpi_c_statement *block)
{
    struct jpi_c_printer inner = {printer->program, .function = printer->function, .line = printer->line};
    print_statement(&inner, block);
    for (size_t i = 0; i < inner.early_operands.count; i++)
        print_variable(printer, inner.early_operands.items[i]);
    jpi_c_append(printer->program, &printer->text, inner.text.items, inner.text.count);
    JPI_C_RELEASE(printer->program, inner.text);
}

void jpi_c_print_function(struct jpi_c_printer *printer, const struct jpi_c_symbol *function)
{
    struct jpi_c_program *program = printer->program;
    const struct jpi_c_prototype *prototype = function->type->prototype;
    printer->function = function;
    printer->line = (struct jpi_c_location){0};
    if (!function->location.file)
        jpi_c_emit(printer, "\n#line 1 \"jitprim/c\"\n");
    move_to(printer, function->location);
    print_head(printer, function);
    jpi_c_emit(printer, " { ");
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        const struct jpi_c_symbol *parameter = prototype->parameters.items[i];
        if (!is_copied(parameter))
            continue;
        print_variable(printer, parameter);
        jpi_c_emit(printer, "jp_c::assign<%1$s>(&%2$s, jp_given_%2$s); ",
                   jpi_c_spell_object(program, parameter->type), jpi_c_spell_symbol(program, parameter));
    }
    for (size_t i = 0; i < function->temporaries.count; i++)
        print_variable(printer, function->temporaries.items[i]);
    print_outermost_block(printer, function->body);
    bool has_returned =
        function->body->statements.count && JPI_C_LAST(function->body->statements)->kind == JPI_C_RETURN;
    jpi_c_emit(printer, "%s} }\n", has_returned ? "" : return_of_zero(printer));
}
