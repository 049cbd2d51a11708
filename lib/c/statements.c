/* Statements, and functions' bodies. */
#include <stdlib.h>

#include "lib/c/parser.h"

struct label {
    const struct jpc_token *first_use;
    int number;
    bool is_defined;
};

struct case_range {
    struct jpc_expression *low, *high;
};

struct cases {
    const struct jpc_type *type;
    JPC_LIST(struct case_range) ranges;
    bool has_default;
};

struct jpc_body {
    struct jpc_symbol *function;
    JPC_LIST(struct label *) labels;
    size_t labels_defined;
    struct cases *cases; /* of the innermost switch */
    unsigned loops;
};

static void statement(struct jpc_parser *parser, struct jpc_statement *block);
static void block_item(struct jpc_parser *parser, struct jpc_statement *block);

static struct jpc_statement *new_block(struct jpc_parser *parser)
{
    return jpc_statement(parser->program, JPC_BLOCK, NULL);
}

static struct jpc_statement *substatement(struct jpc_parser *parser)
{
    struct jpc_statement *block = new_block(parser);
    jpc_open_scope(parser);
    if (jpc_accept(parser, "{"))
        while (!jpc_accept(parser, "}"))
            block_item(parser, block);
    else
        statement(parser, block);
    jpc_close_scope(parser);
    return block;
}

static struct jpc_expression *in_parentheses(struct jpc_parser *parser)
{
    jpc_expect(parser, "(");
    struct jpc_expression *expression = jpc_expression(parser);
    jpc_expect(parser, ")");
    return expression;
}

static struct jpc_statement *new_if(struct jpc_program *program, struct jpc_statement *block,
                                    struct jpc_expression *condition)
{
    condition = jpc_condition(program, jpc_hoist(program, block, jpc_condition(program, condition)));
    struct jpc_statement *choice = jpc_statement(program, JPC_IF, condition);
    jpc_add_statement(program, block, choice);
    return choice;
}

/* A chain of `else if` is read in a loop, so that it can have any length. */
static void if_statement(struct jpc_parser *parser, struct jpc_statement *block)
{
    struct jpc_program *program = parser->program;
    JPC_LIST(struct jpc_statement *) chain = {0};
    size_t nesting = program->nesting, labeled = 0;
    for (struct jpc_statement *last = new_if(program, block, in_parentheses(parser)), *next; last;
         last = next) {
        JPC_PUSH(program, chain, last);
        last->body = substatement(parser);
        bool has_else = jpc_accept(parser, "else"), goes_on = has_else && jpc_accept(parser, "if");
        struct jpc_statement *rest = goes_on ? new_block(parser) : has_else ? substatement(parser) : NULL;
        next = goes_on ? new_if(program, rest, in_parentheses(parser)) : NULL;
        last->otherwise = goes_on && rest->statements.count == 1 ? next : rest;
        if (goes_on && last->otherwise == rest)
            jpc_enter(program, rest->location);
        labeled = last->body->has_label || (rest && rest->has_label) ? chain.count : labeled;
    }
    for (size_t i = 0; i < labeled; i++) {
        chain.items[i]->has_label = block->has_label = true;
        if (i + 1 < labeled)
            chain.items[i]->otherwise->has_label = true;
    }
    program->nesting = nesting;
    JPC_RELEASE(program, chain);
}

static void leave_unless(struct jpc_program *program, struct jpc_statement *block,
                         struct jpc_expression *condition)
{
    struct jpc_statement *choice = new_if(program, block, jpc_unary(program, '!', condition));
    choice->body = jpc_statement(program, JPC_BREAK, NULL);
}

/* Statements have no place in a loop's head, so what holds them moves to the top of its body. */
static void move_head_into_body(struct jpc_program *program, struct jpc_statement *block,
                                struct jpc_statement *loop)
{
    struct jpc_expression *is_later = jpc_temporary(program, JPC_TYPE(INT));
    struct jpc_statement *body = jpc_statement(program, JPC_BLOCK, NULL),
                         *later = new_if(program, body, is_later);
    later->body = jpc_statement(program, JPC_BLOCK, NULL);
    if (loop->step)
        jpc_evaluate(program, later->body, loop->step);
    if (loop->expression)
        leave_unless(program, loop->kind == JPC_DO ? later->body : body, loop->expression);
    jpc_add_statement(program, body, loop->body);
    jpc_evaluate(program, block, jpc_store(program, is_later, jpc_integer(program, JPC_TYPE(INT), 0)));
    loop->kind = JPC_FOR;
    loop->expression = NULL;
    loop->step = jpc_store(program, is_later, jpc_integer(program, JPC_TYPE(INT), 1));
    loop->body = body;
}

static void for_head(struct jpc_parser *parser, struct jpc_statement *block, struct jpc_statement *loop)
{
    jpc_expect(parser, "(");
    if (jpc_begins_specifiers(parser, parser->at)) {
        jpc_declaration(parser, block);
    } else if (!jpc_accept(parser, ";")) {
        jpc_evaluate(parser->program, block, jpc_expression(parser));
        jpc_expect(parser, ";");
    }
    loop->expression = jpc_sees(parser, ";") ? NULL : jpc_condition(parser->program, jpc_expression(parser));
    jpc_expect(parser, ";");
    loop->step = jpc_sees(parser, ")") ? NULL : jpc_value(parser->program, jpc_expression(parser));
    jpc_expect(parser, ")");
}

static void iteration_statement(struct jpc_parser *parser, struct jpc_statement *outer, int unroll)
{
    struct jpc_program *program = parser->program;
    const struct jpc_token *keyword = jpc_advance(parser);
    struct jpc_statement *block = new_block(parser),
                         *loop = jpc_statement(program, jpc_is(keyword, "do") ? JPC_DO : JPC_FOR, NULL);
    loop->number = unroll;
    jpc_open_scope(parser);
    if (jpc_is(keyword, "for"))
        for_head(parser, block, loop);
    else if (jpc_is(keyword, "while"))
        loop->expression = jpc_condition(program, in_parentheses(parser));
    parser->body->loops++;
    loop->body = substatement(parser);
    parser->body->loops--;
    if (loop->kind == JPC_DO) {
        jpc_expect(parser, "while");
        loop->expression = jpc_condition(program, in_parentheses(parser));
        jpc_expect(parser, ";");
    }
    jpc_close_scope(parser);
    if ((loop->expression && loop->expression->has_statements) || (loop->step && loop->step->has_statements))
        move_head_into_body(program, block, loop);
    loop->has_label = loop->body->has_label;
    jpc_add_statement(program, block, loop);
    jpc_add_statement(program, outer, block->statements.count > 1 ? block : loop);
}

static bool is_below(const struct jpc_expression *a, const struct jpc_expression *b)
{
    return a->type->is_signed ? (__int128)a->integer < (__int128)b->integer : a->integer < b->integer;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct case_range *a = first, *b = second;
    return is_below(b->low, a->low) - is_below(a->low, b->low);
}

/* Not every compiler has ranges of cases, so a value within one first becomes its lowest. */
static struct jpc_expression *settle_cases(struct jpc_program *program, struct jpc_statement *block,
                                           struct cases *cases, struct jpc_expression *value)
{
    struct jpc_expression *variable = NULL;
    if (cases->ranges.count)
        qsort(cases->ranges.items, cases->ranges.count, sizeof *cases->ranges.items, compare_ranges);
    for (size_t i = 0; i < cases->ranges.count; i++) {
        const struct case_range *range = &cases->ranges.items[i];
        if (i && !is_below(range[-1].high, range->low))
            jpc_fail_at(program, range->low->location, "the switch has this case twice");
        if (range->high == range->low)
            continue;
        if (!variable)
            jpc_evaluate(program, block,
                         jpc_store(program, variable = jpc_temporary(program, value->type), value));
        struct jpc_expression *within =
            jpc_binary(program, JPC_AND, jpc_binary(program, JPC_GREATER, variable, range->low),
                       jpc_binary(program, JPC_LESS_EQUAL, variable, range->high));
        new_if(program, block, within)->body =
            jpc_statement(program, JPC_EVALUATE, jpc_store(program, variable, range->low));
    }
    return variable ? jpc_value(program, variable) : value;
}

static void switch_statement(struct jpc_parser *parser, struct jpc_statement *block)
{
    struct jpc_program *program = parser->program;
    struct jpc_body *body = parser->body;
    struct jpc_statement *choice = jpc_statement(program, JPC_SWITCH, NULL);
    struct jpc_expression *value = jpc_hoist(program, block, jpc_promote(program, in_parentheses(parser)));
    if (!jpc_is_integer(value->type))
        jpc_fail(program, "a switch needs an integer, and this is a '%s'",
                 jpc_type_name(program, value->type));
    struct cases cases = {.type = value->type}, *outer = body->cases;
    size_t labels_before = body->labels_defined;
    body->cases = &cases;
    choice->body = substatement(parser);
    body->cases = outer;
    program->here = choice->location;
    choice->expression = settle_cases(program, block, &cases, value);
    choice->has_label = body->labels_defined > labels_before;
    jpc_add_statement(program, block, choice);
}

static struct label *new_label(struct jpc_parser *parser, const void *owner, const struct jpc_token *token)
{
    struct label *label = JPC_NEW(parser->program, struct label, .number = (int)parser->body->labels.count);
    JPC_PUSH(parser->program, parser->body->labels, label);
    jpc_put(parser->program, owner, token->name, label);
    return label;
}

static struct label *label_named(struct jpc_parser *parser, const struct jpc_token *token)
{
    struct label *label = NULL;
    for (const struct jpc_scope *scope = parser->scope; !label && !scope->is_file; scope = scope->parent)
        label = scope->has_labels ? jpc_get(parser->program, &scope->has_labels, token->name) : NULL;
    label = label ? label : jpc_get(parser->program, parser->body->function, token->name);
    return label ? label : new_label(parser, parser->body->function, token);
}

static void local_labels(struct jpc_parser *parser)
{
    parser->scope->has_labels = true;
    do {
        jpc_identifier(parser);
        new_label(parser, &parser->scope->has_labels, parser->at - 1);
    } while (jpc_accept(parser, ","));
    jpc_expect(parser, ";");
}

static struct jpc_statement *case_label(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    struct cases *cases = parser->body->cases;
    bool is_default = jpc_is(jpc_advance(parser), "default");
    struct jpc_statement *label = jpc_statement(program, JPC_CASE, NULL);
    if (!cases || (is_default && cases->has_default))
        jpc_fail(program, cases ? "the switch has this case twice" : "this case is in no switch");
    cases->has_default |= is_default;
    if (is_default)
        return label;
    struct case_range range = {.low = label->expression =
                                   jpc_cast(program, jpc_integer_constant(parser), cases->type)};
    range.high =
        jpc_accept(parser, "...") ? jpc_cast(program, jpc_integer_constant(parser), cases->type) : range.low;
    if (is_below(range.high, range.low))
        jpc_fail(program, "this range is empty");
    JPC_PUSH(program, cases->ranges, range);
    return label;
}

static struct jpc_statement *named_label(struct jpc_parser *parser)
{
    const struct jpc_token *token = jpc_advance(parser);
    struct label *label = label_named(parser, token);
    if (label->is_defined)
        jpc_fail(parser->program, "there is already a label '%s'", token->name->text);
    label->is_defined = true;
    parser->body->labels_defined++;
    struct jpc_statement *statement = jpc_statement(parser->program, JPC_LABEL, NULL);
    statement->number = label->number;
    return statement;
}

static bool sees_label(const struct jpc_parser *parser)
{
    return jpc_sees(parser, "case") || jpc_sees(parser, "default") ||
           (parser->at->kind == JPC_IDENTIFIER && jpc_is(parser->at + 1, ":"));
}

static void labels(struct jpc_parser *parser, struct jpc_statement *block)
{
    while (sees_label(parser)) {
        jpc_add_statement(parser->program, block,
                          (parser->at->kind == JPC_KEYWORD ? case_label : named_label)(parser));
        jpc_expect(parser, ":");
    }
}

static struct jpc_expression *returned(struct jpc_parser *parser, struct jpc_statement *block)
{
    struct jpc_program *program = parser->program;
    const struct jpc_symbol *function = parser->body->function;
    const struct jpc_type *type = function->type->target;
    if (jpc_sees(parser, ";") && type->kind != JPC_VOID)
        jpc_fail(program, "'%s' must return a '%s'", function->name->text, jpc_type_name(program, type));
    if (jpc_sees(parser, ";"))
        return NULL;
    struct jpc_expression *value = jpc_expression(parser);
    if (type->kind != JPC_VOID)
        return jpc_hoist(program, block, jpc_convert(program, value, type, "the result"));
    if (value->type->kind != JPC_VOID)
        jpc_fail_at(program, value->location, "'%s' is void, so it returns no value", function->name->text);
    jpc_evaluate(program, block, value);
    return NULL;
}

static void jump_statement(struct jpc_parser *parser, struct jpc_statement *block,
                           enum jpc_statement_kind kind)
{
    struct jpc_program *program = parser->program;
    struct jpc_statement *jump = jpc_statement(program, kind, NULL);
    if (kind == JPC_RETURN) {
        jump->expression = returned(parser, block);
    } else if (kind == JPC_GOTO) {
        jpc_identifier(parser);
        struct label *label = label_named(parser, parser->at - 1);
        label->first_use = label->first_use ? label->first_use : parser->at - 1;
        jump->number = label->number;
    } else if (!parser->body->loops && (kind == JPC_CONTINUE || !parser->body->cases)) {
        jpc_fail(program, "this is in no loop%s", kind == JPC_BREAK ? " or switch" : "");
    }
    jpc_expect(parser, ";");
    jpc_add_statement(program, block, jump);
}

/* One with no instructions only holds the optimizer back. */
static void assembly(struct jpc_parser *parser, struct jpc_statement *block)
{
    struct jpc_expression *refusal =
        jpc_refusal(parser->program, JPC_TYPE(VOID), "assembly cannot run on every device");
    while (parser->at->kind == JPC_KEYWORD)
        jpc_advance(parser);
    if (!jpc_sees(parser, "("))
        jpc_expected(parser, "'('");
    const struct jpc_token *text = parser->at + 1;
    bool is_empty = jpc_is(text, "\"\"") && text[1].kind != JPC_STRING;
    jpc_skip_brackets(parser);
    for (; text < parser->at; text++)
        is_empty &= !(text->kind == JPC_STRING && text->text[1] == '=');
    if (!is_empty)
        jpc_evaluate(parser->program, block, refusal);
    jpc_expect(parser, ";");
}

static int unroll_pragma(struct jpc_parser *parser)
{
    if (!jpc_accept(parser, "__jitprim_unroll"))
        return 0;
    jpc_expect(parser, "(");
    unsigned __int128 count = jpc_sees(parser, ")") ? INT32_MAX : jpc_integer_constant(parser)->integer;
    jpc_expect(parser, ")");
    return count >= INT32_MAX ? JPC_UNROLL_ALL : count ? (int)count : 1;
}

static void unlabeled_statement(struct jpc_parser *parser, struct jpc_statement *block)
{
    static const char *const jumps[] = {"goto", "break", "continue", "return"};
    int unroll = unroll_pragma(parser);
    for (int i = 0; parser->at->kind == JPC_KEYWORD && i < (int)JPI_COUNT(jumps); i++) {
        if (jpc_accept(parser, jumps[i])) {
            jump_statement(parser, block, JPC_GOTO + i);
            return;
        }
    }
    if (jpc_sees(parser, "{")) {
        jpc_add_statement(parser->program, block, substatement(parser));
    } else if (jpc_sees(parser, "for") || jpc_sees(parser, "while") || jpc_sees(parser, "do")) {
        iteration_statement(parser, block, unroll);
    } else if (jpc_accept(parser, "if")) {
        if_statement(parser, block);
    } else if (jpc_accept(parser, "switch")) {
        switch_statement(parser, block);
    } else if (jpc_accept(parser, "asm")) {
        assembly(parser, block);
    } else if (!jpc_accept(parser, ";")) {
        struct jpc_expression *expression = jpc_expression(parser);
        jpc_expect(parser, ";");
        parser->program->here = expression->location;
        jpc_evaluate(parser->program, block, expression);
    }
}

static void statement(struct jpc_parser *parser, struct jpc_statement *block)
{
    jpc_enter(parser->program, parser->at->location);
    labels(parser, block);
    jpc_attributes(parser, &(struct jpc_attributes){0});
    unlabeled_statement(parser, block);
    jpc_leave(parser->program);
}

static bool sees_declaration(struct jpc_parser *parser)
{
    struct jpc_parser ahead = *parser;
    while (jpc_accept(&ahead, "__extension__") || jpc_attributes(&ahead, &(struct jpc_attributes){0}))
        ;
    bool has_unknown_type = ahead.at->kind == JPC_IDENTIFIER && ahead.at[1].kind == JPC_IDENTIFIER;
    return has_unknown_type || jpc_sees(&ahead, "_Static_assert") || jpc_begins_specifiers(parser, ahead.at);
}

static void block_item(struct jpc_parser *parser, struct jpc_statement *block)
{
    labels(parser, block);
    if (jpc_accept(parser, "__label__"))
        local_labels(parser);
    else if (sees_declaration(parser))
        jpc_declaration(parser, block);
    else if (!jpc_sees(parser, "}"))
        statement(parser, block);
}

static bool sees_expression_statement(struct jpc_parser *parser)
{
    const struct jpc_token *token = parser->at;
    return !jpc_is_among(token->text, token->length,
                         " { } ; if for while do switch goto break continue return asm "
                         "__label__ __attribute__ [ __jitprim_unroll ") &&
           !sees_declaration(parser);
}

struct jpc_expression *jpc_statement_expression(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    if (!parser->body)
        jpc_fail(program, "a statement expression can only stand in a function");
    struct jpc_statement *block = new_block(parser);
    struct jpc_expression *result = jpc_nothing(program);
    struct cases *cases = parser->body->cases;
    struct cases none = {JPC_TYPE(INT), .has_default = true};
    parser->body->cases = cases ? &none : NULL;
    jpc_advance(parser);
    jpc_open_scope(parser);
    for (labels(parser, block); !jpc_accept(parser, "}"); labels(parser, block)) {
        if (!sees_expression_statement(parser)) {
            block_item(parser, block);
            continue;
        }
        struct jpc_expression *value = jpc_value(program, jpc_expression(parser));
        jpc_expect(parser, ";");
        if (jpc_sees(parser, "}") && value->type->kind != JPC_VOID) {
            struct jpc_expression *variable = jpc_temporary(program, value->type);
            result = jpc_value(program, variable);
            value = jpc_store(program, variable, value);
        }
        jpc_evaluate(program, block, value);
    }
    if (none.ranges.count)
        jpc_fail(program, "a switch cannot jump into a statement expression");
    jpc_close_scope(parser);
    parser->body->cases = cases;
    block->has_label = false;
    result = JPC_NODE(program, JPC_STATEMENTS, result->type, result);
    result->statements = block;
    return result;
}

/* An operator's expression, whose type becomes its function's result. */
static void expression_as_body(struct jpc_parser *parser, struct jpc_symbol *function)
{
    struct jpc_program *program = parser->program;
    struct jpc_expression *value = jpc_value(program, jpc_expression(parser));
    while (jpc_accept(parser, ";"))
        ;
    if (parser->at->kind != JPC_END)
        jpc_expected(parser, "an operator");
    function->type = jpc_derive(program, *function->type, value->type);
    value = jpc_hoist(program, function->body, value);
    jpc_add_statement(
        program, function->body,
        jpc_statement(program, value->type->kind == JPC_VOID ? JPC_EVALUATE : JPC_RETURN, value));
}

void jpc_read_body(struct jpc_program *program, struct jpc_symbol *function)
{
    const struct jpc_prototype *prototype = function->type->prototype;
    struct jpc_body body = {.function = function};
    struct jpc_parser parser = {program, function->body_tokens, prototype->scope, function->horizon,
                                .body = &body};
    program->function = function;
    program->here = function->location;
    function->body = new_block(&parser);
    if (prototype->lengths)
        jpc_evaluate(program, function->body, prototype->lengths);
    if (function->is_expression)
        expression_as_body(&parser, function);
    else
        for (jpc_advance(&parser); !jpc_accept(&parser, "}");)
            block_item(&parser, function->body);
    for (size_t i = 0; i < body.labels.count; i++) {
        const struct jpc_token *use = body.labels.items[i]->first_use;
        if (use && !body.labels.items[i]->is_defined)
            jpc_fail_at(program, use->location, "there is no label '%s'", use->name->text);
    }
}
