/* Statements, and functions' bodies. */
#include <stdlib.h>

#include "lib/c/parser.h"

struct label {
    const struct jpi_c_token *first_use;
    int number;
    bool is_defined;
};

struct case_range {
    struct jpi_c_expression *low, *high;
};

struct cases {
    const struct jpi_c_type *type;
    JPI_C_LIST(struct case_range) ranges;
    bool has_default;
};

struct jpi_c_body {
    struct jpi_c_symbol *function;
    JPI_C_LIST(struct label *) labels;
    size_t labels_defined;
    struct cases *cases; /* of the innermost switch */
    unsigned loops;
};

static void statement(struct jpi_c_parser *parser, struct jpi_c_statement *block);
static void block_item(struct jpi_c_parser *parser, struct jpi_c_statement *block);

static struct jpi_c_statement *new_block(struct jpi_c_parser *parser)
{
    return jpi_c_statement(parser->program, JPI_C_BLOCK, NULL);
}

static struct jpi_c_statement *substatement(struct jpi_c_parser *parser)
{
    struct jpi_c_statement *block = new_block(parser);
    jpi_c_open_scope(parser);
    if (jpi_c_accept(parser, "{"))
        while (!jpi_c_accept(parser, "}"))
            block_item(parser, block);
    else
        statement(parser, block);
    jpi_c_close_scope(parser);
    return block;
}

static struct jpi_c_expression *in_parentheses(struct jpi_c_parser *parser)
{
    jpi_c_expect(parser, "(");
    struct jpi_c_expression *expression = jpi_c_expression(parser);
    jpi_c_expect(parser, ")");
    return expression;
}

static struct jpi_c_statement *new_if(struct jpi_c_program *program, struct jpi_c_statement *block,
                                      struct jpi_c_expression *condition)
{
    condition = jpi_c_condition(program, jpi_c_hoist(program, block, jpi_c_condition(program, condition)));
    struct jpi_c_statement *choice = jpi_c_statement(program, JPI_C_IF, condition);
    jpi_c_add_statement(program, block, choice);
    return choice;
}

/* A chain of `else if` is read in a loop, so that it can have any length. */
static void if_statement(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    struct jpi_c_program *program = parser->program;
    JPI_C_LIST(struct jpi_c_statement *) chain = {0};
    size_t nesting = program->nesting, labeled = 0;
    for (struct jpi_c_statement *last = new_if(program, block, in_parentheses(parser)), *next; last;
         last = next) {
        JPI_C_PUSH(program, chain, last);
        last->body = substatement(parser);
        bool has_else = jpi_c_accept(parser, "else"), goes_on = has_else && jpi_c_accept(parser, "if");
        struct jpi_c_statement *rest = goes_on ? new_block(parser) : has_else ? substatement(parser) : NULL;
        next = goes_on ? new_if(program, rest, in_parentheses(parser)) : NULL;
        last->otherwise = goes_on && rest->statements.count == 1 ? next : rest;
        if (goes_on && last->otherwise == rest)
            jpi_c_enter(program, rest->location);
        labeled = last->body->has_label || (rest && rest->has_label) ? chain.count : labeled;
    }
    for (size_t i = 0; i < labeled; i++) {
        chain.items[i]->has_label = block->has_label = true;
        if (i + 1 < labeled)
            chain.items[i]->otherwise->has_label = true;
    }
    program->nesting = nesting;
    JPI_C_RELEASE(program, chain);
}

static void leave_unless(struct jpi_c_program *program, struct jpi_c_statement *block,
                         struct jpi_c_expression *condition)
{
    struct jpi_c_statement *choice = new_if(program, block, jpi_c_unary(program, '!', condition));
    choice->body = jpi_c_statement(program, JPI_C_BREAK, NULL);
}

/* Statements have no place in a loop's head, so what holds them moves to the top of its body. */
static void move_head_into_body(struct jpi_c_program *program, struct jpi_c_statement *block,
                                struct jpi_c_statement *loop)
{
    struct jpi_c_expression *is_later = jpi_c_temporary(program, JPI_C_TYPE(INT));
    struct jpi_c_statement *body = jpi_c_statement(program, JPI_C_BLOCK, NULL),
                           *later = new_if(program, body, is_later);
    later->body = jpi_c_statement(program, JPI_C_BLOCK, NULL);
    if (loop->step)
        jpi_c_evaluate(program, later->body, loop->step);
    if (loop->expression)
        leave_unless(program, loop->kind == JPI_C_DO ? later->body : body, loop->expression);
    jpi_c_add_statement(program, body, loop->body);
    jpi_c_evaluate(program, block,
                   jpi_c_store(program, is_later, jpi_c_integer(program, JPI_C_TYPE(INT), 0)));
    loop->kind = JPI_C_FOR;
    loop->expression = NULL;
    loop->step = jpi_c_store(program, is_later, jpi_c_integer(program, JPI_C_TYPE(INT), 1));
    loop->body = body;
}

static void for_head(struct jpi_c_parser *parser, struct jpi_c_statement *block, struct jpi_c_statement *loop)
{
    jpi_c_expect(parser, "(");
    if (jpi_c_begins_specifiers(parser, parser->at)) {
        jpi_c_declaration(parser, block);
    } else if (!jpi_c_accept(parser, ";")) {
        jpi_c_evaluate(parser->program, block, jpi_c_expression(parser));
        jpi_c_expect(parser, ";");
    }
    loop->expression =
        jpi_c_sees(parser, ";") ? NULL : jpi_c_condition(parser->program, jpi_c_expression(parser));
    jpi_c_expect(parser, ";");
    loop->step = jpi_c_sees(parser, ")") ? NULL : jpi_c_value(parser->program, jpi_c_expression(parser));
    jpi_c_expect(parser, ")");
}

static void iteration_statement(struct jpi_c_parser *parser, struct jpi_c_statement *outer, int unroll)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_token *keyword = jpi_c_advance(parser);
    struct jpi_c_statement *block = new_block(parser),
                           *loop =
                               jpi_c_statement(program, jpi_c_is(keyword, "do") ? JPI_C_DO : JPI_C_FOR, NULL);
    loop->number = unroll;
    jpi_c_open_scope(parser);
    if (jpi_c_is(keyword, "for"))
        for_head(parser, block, loop);
    else if (jpi_c_is(keyword, "while"))
        loop->expression = jpi_c_condition(program, in_parentheses(parser));
    parser->body->loops++;
    loop->body = substatement(parser);
    parser->body->loops--;
    if (loop->kind == JPI_C_DO) {
        jpi_c_expect(parser, "while");
        loop->expression = jpi_c_condition(program, in_parentheses(parser));
        jpi_c_expect(parser, ";");
    }
    jpi_c_close_scope(parser);
    if ((loop->expression && loop->expression->has_statements) || (loop->step && loop->step->has_statements))
        move_head_into_body(program, block, loop);
    loop->has_label = loop->body->has_label;
    jpi_c_add_statement(program, block, loop);
    jpi_c_add_statement(program, outer, block->statements.count > 1 ? block : loop);
}

static bool is_below(const struct jpi_c_expression *a, const struct jpi_c_expression *b)
{
    return a->type->is_signed ? (__int128)a->integer < (__int128)b->integer : a->integer < b->integer;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct case_range *a = first, *b = second;
    return is_below(b->low, a->low) - is_below(a->low, b->low);
}

/* Not every compiler has ranges of cases, so a value within one first becomes its lowest. */
static struct jpi_c_expression *settle_cases(struct jpi_c_program *program, struct jpi_c_statement *block,
                                             struct cases *cases, struct jpi_c_expression *value)
{
    struct jpi_c_expression *variable = NULL;
    if (cases->ranges.count)
        qsort(cases->ranges.items, cases->ranges.count, sizeof *cases->ranges.items, compare_ranges);
    for (size_t i = 0; i < cases->ranges.count; i++) {
        const struct case_range *range = &cases->ranges.items[i];
        if (i && !is_below(range[-1].high, range->low))
            jpi_c_fail_at(program, range->low->location, "the switch has this case twice");
        if (range->high == range->low)
            continue;
        if (!variable)
            jpi_c_evaluate(program, block,
                           jpi_c_store(program, variable = jpi_c_temporary(program, value->type), value));
        struct jpi_c_expression *within =
            jpi_c_binary(program, JPI_C_AND, jpi_c_binary(program, JPI_C_GREATER, variable, range->low),
                         jpi_c_binary(program, JPI_C_LESS_EQUAL, variable, range->high));
        new_if(program, block, within)->body =
            jpi_c_statement(program, JPI_C_EVALUATE, jpi_c_store(program, variable, range->low));
    }
    return variable ? jpi_c_value(program, variable) : value;
}

static void switch_statement(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_body *body = parser->body;
    struct jpi_c_statement *choice = jpi_c_statement(program, JPI_C_SWITCH, NULL);
    struct jpi_c_expression *value =
        jpi_c_hoist(program, block, jpi_c_promote(program, in_parentheses(parser)));
    if (!jpi_c_is_integer(value->type))
        jpi_c_fail(program, "a switch needs an integer, and this is a '%s'",
                   jpi_c_type_name(program, value->type));
    struct cases cases = {.type = value->type}, *outer = body->cases;
    size_t labels_before = body->labels_defined;
    body->cases = &cases;
    choice->body = substatement(parser);
    body->cases = outer;
    program->here = choice->location;
    choice->expression = settle_cases(program, block, &cases, value);
    choice->has_label = body->labels_defined > labels_before;
    jpi_c_add_statement(program, block, choice);
}

static struct label *new_label(struct jpi_c_parser *parser, const void *owner,
                               const struct jpi_c_token *token)
{
    struct label *label = JPI_C_NEW(parser->program, struct label, .number = (int)parser->body->labels.count);
    JPI_C_PUSH(parser->program, parser->body->labels, label);
    jpi_c_put(parser->program, owner, token->name, label);
    return label;
}

static struct label *label_named(struct jpi_c_parser *parser, const struct jpi_c_token *token)
{
    struct label *label = NULL;
    for (const struct jpi_c_scope *scope = parser->scope; !label && !scope->is_file; scope = scope->parent)
        label = scope->has_labels ? jpi_c_get(parser->program, &scope->has_labels, token->name) : NULL;
    label = label ? label : jpi_c_get(parser->program, parser->body->function, token->name);
    return label ? label : new_label(parser, parser->body->function, token);
}

static void local_labels(struct jpi_c_parser *parser)
{
    parser->scope->has_labels = true;
    do {
        jpi_c_identifier(parser);
        new_label(parser, &parser->scope->has_labels, parser->at - 1);
    } while (jpi_c_accept(parser, ","));
    jpi_c_expect(parser, ";");
}

static struct jpi_c_statement *case_label(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    struct cases *cases = parser->body->cases;
    bool is_default = jpi_c_is(jpi_c_advance(parser), "default");
    struct jpi_c_statement *label = jpi_c_statement(program, JPI_C_CASE, NULL);
    if (!cases || (is_default && cases->has_default))
        jpi_c_fail(program, cases ? "the switch has this case twice" : "this case is in no switch");
    cases->has_default |= is_default;
    if (is_default)
        return label;
    struct case_range range = {.low = label->expression =
                                   jpi_c_cast(program, jpi_c_integer_constant(parser), cases->type)};
    range.high = jpi_c_accept(parser, "...")
                     ? jpi_c_cast(program, jpi_c_integer_constant(parser), cases->type)
                     : range.low;
    if (is_below(range.high, range.low))
        jpi_c_fail(program, "this range is empty");
    JPI_C_PUSH(program, cases->ranges, range);
    return label;
}

static struct jpi_c_statement *named_label(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = jpi_c_advance(parser);
    struct label *label = label_named(parser, token);
    if (label->is_defined)
        jpi_c_fail(parser->program, "there is already a label '%s'", token->name->text);
    label->is_defined = true;
    parser->body->labels_defined++;
    struct jpi_c_statement *statement = jpi_c_statement(parser->program, JPI_C_LABEL, NULL);
    statement->number = label->number;
    return statement;
}

static bool sees_label(const struct jpi_c_parser *parser)
{
    return jpi_c_sees(parser, "case") || jpi_c_sees(parser, "default") ||
           (parser->at->kind == JPI_C_IDENTIFIER && jpi_c_is(parser->at + 1, ":"));
}

static void labels(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    while (sees_label(parser)) {
        jpi_c_add_statement(parser->program, block,
                            (parser->at->kind == JPI_C_KEYWORD ? case_label : named_label)(parser));
        jpi_c_expect(parser, ":");
    }
}

static struct jpi_c_expression *returned(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_symbol *function = parser->body->function;
    const struct jpi_c_type *type = function->type->target;
    if (jpi_c_sees(parser, ";") && type->kind != JPI_C_VOID)
        jpi_c_fail(program, "'%s' must return a '%s'", function->name->text, jpi_c_type_name(program, type));
    if (jpi_c_sees(parser, ";"))
        return NULL;
    struct jpi_c_expression *value = jpi_c_expression(parser);
    if (type->kind != JPI_C_VOID)
        return jpi_c_hoist(program, block, jpi_c_convert(program, value, type, "the result"));
    if (value->type->kind != JPI_C_VOID)
        jpi_c_fail_at(program, value->location, "'%s' is void, so it returns no value", function->name->text);
    jpi_c_evaluate(program, block, value);
    return NULL;
}

static void jump_statement(struct jpi_c_parser *parser, struct jpi_c_statement *block,
                           enum jpi_c_statement_kind kind)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_statement *jump = jpi_c_statement(program, kind, NULL);
    if (kind == JPI_C_RETURN) {
        jump->expression = returned(parser, block);
    } else if (kind == JPI_C_GOTO) {
        jpi_c_identifier(parser);
        struct label *label = label_named(parser, parser->at - 1);
        label->first_use = label->first_use ? label->first_use : parser->at - 1;
        jump->number = label->number;
    } else if (!parser->body->loops && (kind == JPI_C_CONTINUE || !parser->body->cases)) {
        jpi_c_fail(program, "this is in no loop%s", kind == JPI_C_BREAK ? " or switch" : "");
    }
    jpi_c_expect(parser, ";");
    jpi_c_add_statement(program, block, jump);
}

/* One with no instructions only holds the optimizer back. */
static void assembly(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    struct jpi_c_expression *refusal =
        jpi_c_refusal(parser->program, JPI_C_TYPE(VOID), "assembly cannot run on every device");
    while (parser->at->kind == JPI_C_KEYWORD)
        jpi_c_advance(parser);
    if (!jpi_c_sees(parser, "("))
        jpi_c_expected(parser, "'('");
    const struct jpi_c_token *text = parser->at + 1;
    bool is_empty = jpi_c_is(text, "\"\"") && text[1].kind != JPI_C_STRING;
    jpi_c_skip_brackets(parser);
    for (; text < parser->at; text++)
        is_empty &= !(text->kind == JPI_C_STRING && text->text[1] == '=');
    if (!is_empty)
        jpi_c_evaluate(parser->program, block, refusal);
    jpi_c_expect(parser, ";");
}

static int unroll_pragma(struct jpi_c_parser *parser)
{
    if (!jpi_c_accept(parser, "__jitprim_unroll"))
        return 0;
    jpi_c_expect(parser, "(");
    unsigned __int128 count = jpi_c_sees(parser, ")") ? INT32_MAX : jpi_c_integer_constant(parser)->integer;
    jpi_c_expect(parser, ")");
    return count >= INT32_MAX ? JPI_C_UNROLL_ALL : count ? (int)count : 1;
}

static void unlabeled_statement(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    static const char *const jumps[] = {"goto", "break", "continue", "return"};
    int unroll = unroll_pragma(parser);
    for (int i = 0; parser->at->kind == JPI_C_KEYWORD && i < (int)JPI_COUNT(jumps); i++) {
        if (jpi_c_accept(parser, jumps[i])) {
            jump_statement(parser, block, JPI_C_GOTO + i);
            return;
        }
    }
    if (jpi_c_sees(parser, "{")) {
        jpi_c_add_statement(parser->program, block, substatement(parser));
    } else if (jpi_c_sees(parser, "for") || jpi_c_sees(parser, "while") || jpi_c_sees(parser, "do")) {
        iteration_statement(parser, block, unroll);
    } else if (jpi_c_accept(parser, "if")) {
        if_statement(parser, block);
    } else if (jpi_c_accept(parser, "switch")) {
        switch_statement(parser, block);
    } else if (jpi_c_accept(parser, "asm")) {
        assembly(parser, block);
    } else if (!jpi_c_accept(parser, ";")) {
        struct jpi_c_expression *expression = jpi_c_expression(parser);
        jpi_c_expect(parser, ";");
        parser->program->here = expression->location;
        jpi_c_evaluate(parser->program, block, expression);
    }
}

static void statement(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    jpi_c_enter(parser->program, parser->at->location);
    labels(parser, block);
    jpi_c_attributes(parser, &(struct jpi_c_attributes){0});
    unlabeled_statement(parser, block);
    jpi_c_leave(parser->program);
}

static bool sees_declaration(struct jpi_c_parser *parser)
{
    struct jpi_c_parser ahead = *parser;
    while (jpi_c_accept(&ahead, "__extension__") || jpi_c_attributes(&ahead, &(struct jpi_c_attributes){0}))
        ;
    bool has_unknown_type = ahead.at->kind == JPI_C_IDENTIFIER && ahead.at[1].kind == JPI_C_IDENTIFIER;
    return has_unknown_type || jpi_c_sees(&ahead, "_Static_assert") ||
           jpi_c_begins_specifiers(parser, ahead.at);
}

static void block_item(struct jpi_c_parser *parser, struct jpi_c_statement *block)
{
    labels(parser, block);
    if (jpi_c_accept(parser, "__label__"))
        local_labels(parser);
    else if (sees_declaration(parser))
        jpi_c_declaration(parser, block);
    else if (!jpi_c_sees(parser, "}"))
        statement(parser, block);
}

static bool sees_expression_statement(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = parser->at;
    return !jpi_c_is_among(token->text, token->length,
                           " { } ; if for while do switch goto break continue return asm "
                           "__label__ __attribute__ [ __jitprim_unroll ") &&
           !sees_declaration(parser);
}

struct jpi_c_expression *jpi_c_statement_expression(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    if (!parser->body)
        jpi_c_fail(program, "a statement expression can only stand in a function");
    struct jpi_c_statement *block = new_block(parser);
    struct jpi_c_expression *result = jpi_c_nothing(program);
    struct cases *cases = parser->body->cases;
    struct cases none = {JPI_C_TYPE(INT), .has_default = true};
    parser->body->cases = cases ? &none : NULL;
    jpi_c_advance(parser);
    jpi_c_open_scope(parser);
    for (labels(parser, block); !jpi_c_accept(parser, "}"); labels(parser, block)) {
        if (!sees_expression_statement(parser)) {
            block_item(parser, block);
            continue;
        }
        struct jpi_c_expression *value = jpi_c_value(program, jpi_c_expression(parser));
        jpi_c_expect(parser, ";");
        if (jpi_c_sees(parser, "}") && value->type->kind != JPI_C_VOID) {
            struct jpi_c_expression *variable = jpi_c_temporary(program, value->type);
            result = jpi_c_value(program, variable);
            value = jpi_c_store(program, variable, value);
        }
        jpi_c_evaluate(program, block, value);
    }
    if (none.ranges.count)
        jpi_c_fail(program, "a switch cannot jump into a statement expression");
    jpi_c_close_scope(parser);
    parser->body->cases = cases;
    block->has_label = false;
    result = JPI_C_NODE(program, JPI_C_STATEMENTS, result->type, result);
    result->statements = block;
    return result;
}

/* An operator's expression, whose type becomes its function's result. */
static void expression_as_body(struct jpi_c_parser *parser, struct jpi_c_symbol *function)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_expression *value = jpi_c_value(program, jpi_c_expression(parser));
    while (jpi_c_accept(parser, ";"))
        ;
    if (parser->at->kind != JPI_C_END)
        jpi_c_expected(parser, "an operator");
    function->type = jpi_c_derive(program, *function->type, value->type);
    value = jpi_c_hoist(program, function->body, value);
    jpi_c_add_statement(
        program, function->body,
        jpi_c_statement(program, value->type->kind == JPI_C_VOID ? JPI_C_EVALUATE : JPI_C_RETURN, value));
}

void jpi_c_read_body(struct jpi_c_program *program, struct jpi_c_symbol *function)
{
    const struct jpi_c_prototype *prototype = function->type->prototype;
    struct jpi_c_body body = {.function = function};
    struct jpi_c_parser parser = {program, function->body_tokens, prototype->scope, function->horizon,
                                  .body = &body};
    program->function = function;
    program->here = function->location;
    function->body = new_block(&parser);
    if (prototype->lengths)
        jpi_c_evaluate(program, function->body, prototype->lengths);
    if (function->is_expression)
        expression_as_body(&parser, function);
    else
        for (jpi_c_advance(&parser); !jpi_c_accept(&parser, "}");)
            block_item(&parser, function->body);
    for (size_t i = 0; i < body.labels.count; i++) {
        const struct jpi_c_token *use = body.labels.items[i]->first_use;
        if (use && !body.labels.items[i]->is_defined)
            jpi_c_fail_at(program, use->location, "there is no label '%s'", use->name->text);
    }
}
