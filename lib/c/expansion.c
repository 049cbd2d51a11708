/* Expanding macros. A macro is not expanded while its own replacement is being read, and its name, once met
 * there, never is. */
#include "lib/c/preprocessor.h"

struct jpi_c_expansion {
    struct jpi_c_tokens tokens; /* with no capacity if they are borrowed */
    size_t read;
    struct jpi_c_macro *macro;
    bool is_all; /* nothing may be read beyond it */
};

struct argument {
    size_t first, count;
    struct jpi_c_tokens expanded;
    bool is_expanded;
};

struct invocation {
    struct jpi_c_macro *macro;
    struct jpi_c_token name;
    struct jpi_c_tokens given, result;
    JPI_C_LIST(struct argument) arguments;
    bool pastes;    /* the next token joins the last */
    bool was_empty; /* the last operand gave no token */
};

void jpi_c_count_tokens(struct jpi_c_program *program, size_t count, struct jpi_c_location location)
{
    if ((program->tokens += count) > JPI_C_MOST_TOKENS)
        jpi_c_refuse(program, JP_ERROR_LIMIT, location,
                     "with its headers and macros, the source has more than %d tokens", JPI_C_MOST_TOKENS);
}

void jpi_c_insert_tokens(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens tokens)
{
    JPI_C_PUSH(preprocessor->program, preprocessor->expansions, (struct jpi_c_expansion){.tokens = tokens});
}

struct jpi_c_token jpi_c_next_unexpanded(struct jpi_c_preprocessor *preprocessor)
{
    for (; preprocessor->expansions.count; preprocessor->expansions.count--) {
        struct jpi_c_expansion *top = &JPI_C_LAST(preprocessor->expansions);
        if (top->read < top->tokens.count) {
            struct jpi_c_token token = top->tokens.items[top->read++];
            token.never_expands |= token.name && token.name->macro && token.name->macro->is_expanding;
            return token;
        }
        if (top->is_all)
            return (struct jpi_c_token){.text = ""};
        if (top->macro)
            top->macro->is_expanding = false;
        JPI_C_RELEASE(preprocessor->program, top->tokens);
    }
    return jpi_c_next_in_file(preprocessor);
}

struct jpi_c_tokens jpi_c_expand(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *tokens,
                                 size_t count)
{
    struct jpi_c_program *program = preprocessor->program;
    struct jpi_c_tokens result = {0};
    if (!count)
        return result;
    jpi_c_enter(program, tokens->location);
    JPI_C_PUSH(program, preprocessor->expansions,
               (struct jpi_c_expansion){{(struct jpi_c_token *)tokens, count, 0}, .is_all = true});
    for (struct jpi_c_token token; (token = jpi_c_next_expanded(preprocessor)).kind != JPI_C_END;)
        JPI_C_PUSH(program, result, token);
    preprocessor->expansions.count--;
    jpi_c_leave(program);
    return result;
}

static void spell(struct jpi_c_program *program, struct jpi_c_text *text, const struct jpi_c_token *tokens,
                  size_t count, bool escapes)
{
    for (const struct jpi_c_token *token = tokens; token < tokens + count; token++) {
        bool quoted = escapes && (token->kind == JPI_C_STRING || token->kind == JPI_C_CHARACTER);
        jpi_c_spend(program, token->length);
        jpi_c_append(program, text, " ", token > tokens && token->after_space);
        for (const char *at = token->text; at < token->text + token->length; at++) {
            jpi_c_append(program, text, "\\", quoted && (*at == '"' || *at == '\\'));
            jpi_c_append(program, text, at, 1);
        }
    }
}

const char *jpi_c_spell_tokens(struct jpi_c_program *program, const struct jpi_c_token *tokens, size_t count)
{
    struct jpi_c_text text = {0};
    if (count)
        spell(program, &text, tokens, count, false);
    return jpi_c_string(&text);
}

static struct jpi_c_token stringize(struct jpi_c_program *program, const struct invocation *call,
                                    const struct argument *argument)
{
    struct jpi_c_text text = {0};
    jpi_c_append(program, &text, "\"", 1);
    spell(program, &text, call->given.items + argument->first, argument->count, true);
    jpi_c_append(program, &text, "\"", 1);
    return (struct jpi_c_token){text.items, NULL, call->name.location, text.count, .kind = JPI_C_STRING};
}

static void paste(struct jpi_c_program *program, struct jpi_c_token *left, const struct jpi_c_token *right)
{
    jpi_c_spend(program, left->length + right->length);
    char *text =
        jpi_c_format(program, "%.*s%.*s", (int)left->length, left->text, (int)right->length, right->text);
    struct jpi_c_lexer lexer = jpi_c_lexer_of(program, NULL, text, strlen(text));
    struct jpi_c_token joined = strncmp(text, "/*", 2) == 0 ? (struct jpi_c_token){0} : jpi_c_lex(&lexer);
    if (joined.kind == JPI_C_END || lexer.at != lexer.end)
        jpi_c_fail_at(program, left->location, "pasting gives '%.100s', which is not one token", text);
    joined.location = left->location;
    joined.after_space = left->after_space;
    *left = joined;
}

/* Adds what one token of the body stands for. */
static void add(struct jpi_c_program *program, struct invocation *call, const struct jpi_c_token *tokens,
                size_t count, bool after_space)
{
    jpi_c_count_tokens(program, count, call->name.location);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 && call->pastes && !call->was_empty) {
            paste(program, &JPI_C_LAST(call->result), tokens);
        } else {
            JPI_C_PUSH(program, call->result, tokens[i]);
            JPI_C_LAST(call->result).after_space = i ? tokens[i].after_space : after_space;
        }
    }
    call->was_empty = !count && (!call->pastes || call->was_empty);
    call->pastes = false;
}

static const struct jpi_c_tokens *expanded(struct jpi_c_preprocessor *preprocessor, struct invocation *call,
                                           struct argument *argument)
{
    if (!argument->is_expanded)
        argument->expanded = jpi_c_expand(preprocessor, call->given.items + argument->first, argument->count);
    argument->is_expanded = true;
    return &argument->expanded;
}

static void add_argument(struct jpi_c_preprocessor *preprocessor, struct invocation *call, size_t at)
{
    const struct jpi_c_macro *macro = call->macro;
    const struct jpi_c_token *token = &macro->definition.items[at];
    struct argument *argument = &call->arguments.items[macro->parameter_of[at]];
    bool is_pasted = call->pastes || (at + 1 < macro->definition.count && jpi_c_is(token + 1, "##"));
    /* gcc's `, ## __VA_ARGS__` drops the comma if there are none. */
    if (call->pastes && !call->was_empty && jpi_c_is(token - 2, ",") && macro->is_variadic &&
        argument == &JPI_C_LAST(call->arguments)) {
        call->result.count -= !argument->count;
        call->pastes = false;
    }
    struct jpi_c_tokens tokens = {call->given.items + argument->first, argument->count, 0};
    if (!is_pasted)
        tokens = *expanded(preprocessor, call, argument);
    add(preprocessor->program, call, tokens.items, tokens.count, token->after_space);
}

/* The index of the ')' that ends a __VA_OPT__ here, or 0 if there is none. */
static size_t end_of_option(const struct jpi_c_macro *macro, size_t at)
{
    const struct jpi_c_token *tokens = macro->definition.items;
    if (!macro->is_variadic || !jpi_c_is(&tokens[at], "__VA_OPT__") || at + 1 == macro->definition.count ||
        !jpi_c_is(&tokens[at + 1], "("))
        return 0;
    for (size_t depth = 0; ++at < macro->definition.count;)
        if ((depth += jpi_c_is(&tokens[at], "(") - jpi_c_is(&tokens[at], ")")) == 0)
            return at;
    return 0;
}

static void substitute(struct jpi_c_preprocessor *preprocessor, struct invocation *call)
{
    struct jpi_c_program *program = preprocessor->program;
    const struct jpi_c_macro *macro = call->macro;
    jpi_c_spend(program, macro->definition.count);
    for (size_t at = macro->body, option_end = 0; at < macro->definition.count; at++) {
        struct jpi_c_token token = macro->definition.items[at];
        token.location = call->name.location;
        if (at == option_end)
            continue;
        if (at > option_end && (option_end = end_of_option(macro, at))) {
            at = expanded(preprocessor, call, &JPI_C_LAST(call->arguments))->count ? at + 1 : option_end;
            if (at == option_end)
                add(program, call, NULL, 0, false);
        } else if (jpi_c_is(&token, "##")) {
            call->pastes = true;
        } else if (macro->is_function && jpi_c_is(&token, "#")) {
            struct jpi_c_token string =
                stringize(program, call, &call->arguments.items[macro->parameter_of[++at]]);
            add(program, call, &string, 1, token.after_space);
        } else if (macro->parameter_of[at] >= 0) {
            add_argument(preprocessor, call, at);
        } else {
            add(program, call, &token, 1, token.after_space);
        }
    }
    if (call->result.count)
        call->result.items->after_space = call->name.after_space;
}

static void read_arguments(struct jpi_c_preprocessor *preprocessor, struct invocation *call)
{
    struct jpi_c_program *program = preprocessor->program;
    const struct jpi_c_macro *macro = call->macro;
    for (int depth = 0;;) {
        struct jpi_c_token token = jpi_c_next_unexpanded(preprocessor);
        if (token.kind == JPI_C_END)
            jpi_c_fail_at(program, call->name.location, "the arguments of macro '%s' never end",
                          call->name.name->text);
        if ((depth += jpi_c_is(&token, "(") - jpi_c_is(&token, ")")) < 0)
            break;
        if (!depth && jpi_c_is(&token, ",") &&
            !(macro->is_variadic && call->arguments.count == macro->parameter_count)) {
            JPI_C_PUSH(program, call->arguments, (struct argument){.first = call->given.count});
        } else {
            JPI_C_PUSH(program, call->given, token);
            JPI_C_LAST(call->arguments).count++;
        }
    }
    jpi_c_count_tokens(program, call->given.count / 4, call->name.location);
    if (macro->is_variadic && call->arguments.count + 1 == macro->parameter_count)
        JPI_C_PUSH(program, call->arguments, (struct argument){0});
    if (call->arguments.count != macro->parameter_count &&
        (macro->parameter_count || call->given.count > 1 || call->arguments.count > 1))
        jpi_c_fail_at(program, call->name.location, "macro '%s' takes %zu argument%s, and is given %zu",
                      call->name.name->text, macro->parameter_count, macro->parameter_count == 1 ? "" : "s",
                      call->arguments.count);
}

static bool parenthesis_follows(struct jpi_c_preprocessor *preprocessor)
{
    struct jpi_c_token next = jpi_c_next_unexpanded(preprocessor);
    if (jpi_c_is(&next, "("))
        return true;
    if (next.kind != JPI_C_END) {
        struct jpi_c_tokens again = {0};
        JPI_C_PUSH(preprocessor->program, again, next);
        jpi_c_insert_tokens(preprocessor, again);
    }
    return false;
}

static void invoke(struct jpi_c_preprocessor *preprocessor, struct jpi_c_macro *macro,
                   const struct jpi_c_token *name)
{
    struct jpi_c_program *program = preprocessor->program;
    struct invocation call = {macro, *name, .was_empty = true};
    program->here = name->location;
    JPI_C_PUSH(program, call.given, call.name); /* so that every argument has an address */
    JPI_C_PUSH(program, call.arguments, (struct argument){.first = 1});
    if (macro->is_function)
        read_arguments(preprocessor, &call);
    substitute(preprocessor, &call);
    for (size_t i = 0; i < call.arguments.count; i++)
        JPI_C_RELEASE(program, call.arguments.items[i].expanded);
    JPI_C_RELEASE(program, call.arguments);
    JPI_C_RELEASE(program, call.given);
    JPI_C_PUSH(program, preprocessor->expansions, (struct jpi_c_expansion){call.result, .macro = macro});
    macro->is_expanding = true;
}

struct jpi_c_token jpi_c_next_expanded(struct jpi_c_preprocessor *preprocessor)
{
    for (;;) {
        struct jpi_c_token token = jpi_c_next_unexpanded(preprocessor);
        struct jpi_c_macro *macro =
            token.name && !token.never_expands ? jpi_c_macro_of(preprocessor->program, token.name) : NULL;
        if (preprocessor->in_condition && jpi_c_is(&token, "defined"))
            jpi_c_compute_defined(preprocessor, &token);
        else if (macro && macro->compute)
            macro->compute(preprocessor, &token);
        if (!macro || macro->compute || (macro->is_function && !parenthesis_follows(preprocessor)))
            return token;
        invoke(preprocessor, macro, &token);
    }
}
