/* Expanding macros. A macro is not expanded while its own replacement is being read, and its name, once met
 * there, never is. */
#include "lib/c/preprocessor.h"

struct jpc_expansion {
    struct jpc_tokens tokens; /* with no capacity if they are borrowed */
    size_t read;
    struct jpc_macro *macro;
    bool is_all; /* nothing may be read beyond it */
};

struct argument {
    size_t first, count;
    struct jpc_tokens expanded;
    bool is_expanded;
};

struct invocation {
    struct jpc_macro *macro;
    struct jpc_token name;
    struct jpc_tokens given, result;
    JPC_LIST(struct argument) arguments;
    bool pastes;    /* the next token joins the last */
    bool was_empty; /* the last operand gave no token */
};

void jpc_count_tokens(struct jpc_program *program, size_t count, struct jpc_location location)
{
    if ((program->tokens += count) > JPC_MOST_TOKENS)
        jpc_refuse(program, JP_ERROR_LIMIT, location,
                   "with its headers and macros, the source has more than %d tokens", JPC_MOST_TOKENS);
}

void jpc_insert_tokens(struct jpc_preprocessor *preprocessor, struct jpc_tokens tokens)
{
    JPC_PUSH(preprocessor->program, preprocessor->expansions, (struct jpc_expansion){.tokens = tokens});
}

struct jpc_token jpc_next_unexpanded(struct jpc_preprocessor *preprocessor)
{
    for (; preprocessor->expansions.count; preprocessor->expansions.count--) {
        struct jpc_expansion *top = &JPC_LAST(preprocessor->expansions);
        if (top->read < top->tokens.count) {
            struct jpc_token token = top->tokens.items[top->read++];
            token.never_expands |= token.name && token.name->macro && token.name->macro->is_expanding;
            return token;
        }
        if (top->is_all)
            return (struct jpc_token){.text = ""};
        if (top->macro)
            top->macro->is_expanding = false;
        JPC_RELEASE(preprocessor->program, top->tokens);
    }
    return jpc_next_in_file(preprocessor);
}

struct jpc_tokens jpc_expand(struct jpc_preprocessor *preprocessor, const struct jpc_token *tokens,
                             size_t count)
{
    struct jpc_program *program = preprocessor->program;
    struct jpc_tokens result = {0};
    if (!count)
        return result;
    jpc_enter(program, tokens->location);
    JPC_PUSH(program, preprocessor->expansions,
             (struct jpc_expansion){{(struct jpc_token *)tokens, count, 0}, .is_all = true});
    for (struct jpc_token token; (token = jpc_next_expanded(preprocessor)).kind != JPC_END;)
        JPC_PUSH(program, result, token);
    preprocessor->expansions.count--;
    jpc_leave(program);
    return result;
}

static void spell(struct jpc_program *program, struct jpc_text *text, const struct jpc_token *tokens,
                  size_t count, bool escapes)
{
    for (const struct jpc_token *token = tokens; token < tokens + count; token++) {
        bool quoted = escapes && (token->kind == JPC_STRING || token->kind == JPC_CHARACTER);
        jpc_spend(program, token->length);
        jpc_append(program, text, " ", token > tokens && token->after_space);
        for (const char *at = token->text; at < token->text + token->length; at++) {
            jpc_append(program, text, "\\", quoted && (*at == '"' || *at == '\\'));
            jpc_append(program, text, at, 1);
        }
    }
}

const char *jpc_spell_tokens(struct jpc_program *program, const struct jpc_token *tokens, size_t count)
{
    struct jpc_text text = {0};
    if (count)
        spell(program, &text, tokens, count, false);
    return jpc_string(&text);
}

static struct jpc_token stringize(struct jpc_program *program, const struct invocation *call,
                                  const struct argument *argument)
{
    struct jpc_text text = {0};
    jpc_append(program, &text, "\"", 1);
    spell(program, &text, call->given.items + argument->first, argument->count, true);
    jpc_append(program, &text, "\"", 1);
    return (struct jpc_token){text.items, NULL, call->name.location, text.count, .kind = JPC_STRING};
}

static void paste(struct jpc_program *program, struct jpc_token *left, const struct jpc_token *right)
{
    jpc_spend(program, left->length + right->length);
    char *text =
        jpc_format(program, "%.*s%.*s", (int)left->length, left->text, (int)right->length, right->text);
    struct jpc_lexer lexer = jpc_lexer_of(program, NULL, text, strlen(text));
    struct jpc_token joined = strncmp(text, "/*", 2) == 0 ? (struct jpc_token){0} : jpc_lex(&lexer);
    if (joined.kind == JPC_END || lexer.at != lexer.end)
        jpc_fail_at(program, left->location, "pasting gives '%.100s', which is not one token", text);
    joined.location = left->location;
    joined.after_space = left->after_space;
    *left = joined;
}

/* Adds what one token of the body stands for. */
static void add(struct jpc_program *program, struct invocation *call, const struct jpc_token *tokens,
                size_t count, bool after_space)
{
    jpc_count_tokens(program, count, call->name.location);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 && call->pastes && !call->was_empty) {
            paste(program, &JPC_LAST(call->result), tokens);
        } else {
            JPC_PUSH(program, call->result, tokens[i]);
            JPC_LAST(call->result).after_space = i ? tokens[i].after_space : after_space;
        }
    }
    call->was_empty = !count && (!call->pastes || call->was_empty);
    call->pastes = false;
}

static const struct jpc_tokens *expanded(struct jpc_preprocessor *preprocessor, struct invocation *call,
                                         struct argument *argument)
{
    if (!argument->is_expanded)
        argument->expanded = jpc_expand(preprocessor, call->given.items + argument->first, argument->count);
    argument->is_expanded = true;
    return &argument->expanded;
}

static void add_argument(struct jpc_preprocessor *preprocessor, struct invocation *call, size_t at)
{
    const struct jpc_macro *macro = call->macro;
    const struct jpc_token *token = &macro->definition.items[at];
    struct argument *argument = &call->arguments.items[macro->parameter_of[at]];
    bool is_pasted = call->pastes || (at + 1 < macro->definition.count && jpc_is(token + 1, "##"));
    /* gcc's `, ## __VA_ARGS__` drops the comma if there are none. */
    if (call->pastes && !call->was_empty && jpc_is(token - 2, ",") && macro->is_variadic &&
        argument == &JPC_LAST(call->arguments)) {
        call->result.count -= !argument->count;
        call->pastes = false;
    }
    struct jpc_tokens tokens = {call->given.items + argument->first, argument->count, 0};
    if (!is_pasted)
        tokens = *expanded(preprocessor, call, argument);
    add(preprocessor->program, call, tokens.items, tokens.count, token->after_space);
}

/* The index of the ')' that ends a __VA_OPT__ here, or 0 if there is none. */
static size_t end_of_option(const struct jpc_macro *macro, size_t at)
{
    const struct jpc_token *tokens = macro->definition.items;
    if (!macro->is_variadic || !jpc_is(&tokens[at], "__VA_OPT__") || at + 1 == macro->definition.count ||
        !jpc_is(&tokens[at + 1], "("))
        return 0;
    for (size_t depth = 0; ++at < macro->definition.count;)
        if ((depth += jpc_is(&tokens[at], "(") - jpc_is(&tokens[at], ")")) == 0)
            return at;
    return 0;
}

static void substitute(struct jpc_preprocessor *preprocessor, struct invocation *call)
{
    struct jpc_program *program = preprocessor->program;
    const struct jpc_macro *macro = call->macro;
    jpc_spend(program, macro->definition.count);
    for (size_t at = macro->body, option_end = 0; at < macro->definition.count; at++) {
        struct jpc_token token = macro->definition.items[at];
        token.location = call->name.location;
        if (at == option_end)
            continue;
        if (at > option_end && (option_end = end_of_option(macro, at))) {
            at = expanded(preprocessor, call, &JPC_LAST(call->arguments))->count ? at + 1 : option_end;
            if (at == option_end)
                add(program, call, NULL, 0, false);
        } else if (jpc_is(&token, "##")) {
            call->pastes = true;
        } else if (macro->is_function && jpc_is(&token, "#")) {
            struct jpc_token string =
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

static void read_arguments(struct jpc_preprocessor *preprocessor, struct invocation *call)
{
    struct jpc_program *program = preprocessor->program;
    const struct jpc_macro *macro = call->macro;
    JPC_PUSH(program, call->given, call->name); /* so that every argument has an address */
    JPC_PUSH(program, call->arguments, (struct argument){.first = 1});
    for (int depth = 0;;) {
        struct jpc_token token = jpc_next_unexpanded(preprocessor);
        if (token.kind == JPC_END)
            jpc_fail_at(program, call->name.location, "the arguments of macro '%s' never end",
                        call->name.name->text);
        if ((depth += jpc_is(&token, "(") - jpc_is(&token, ")")) < 0)
            break;
        if (!depth && jpc_is(&token, ",") &&
            !(macro->is_variadic && call->arguments.count == macro->parameter_count)) {
            JPC_PUSH(program, call->arguments, (struct argument){.first = call->given.count});
        } else {
            JPC_PUSH(program, call->given, token);
            JPC_LAST(call->arguments).count++;
        }
    }
    jpc_count_tokens(program, call->given.count / 4, call->name.location);
    if (macro->is_variadic && call->arguments.count + 1 == macro->parameter_count)
        JPC_PUSH(program, call->arguments, (struct argument){0});
    if (call->arguments.count != macro->parameter_count &&
        (macro->parameter_count || call->given.count > 1 || call->arguments.count > 1))
        jpc_fail_at(program, call->name.location, "macro '%s' takes %zu argument%s, and is given %zu",
                    call->name.name->text, macro->parameter_count, macro->parameter_count == 1 ? "" : "s",
                    call->arguments.count);
}

static bool parenthesis_follows(struct jpc_preprocessor *preprocessor)
{
    struct jpc_token next = jpc_next_unexpanded(preprocessor);
    if (jpc_is(&next, "("))
        return true;
    if (next.kind != JPC_END) {
        struct jpc_tokens again = {0};
        JPC_PUSH(preprocessor->program, again, next);
        jpc_insert_tokens(preprocessor, again);
    }
    return false;
}

static void invoke(struct jpc_preprocessor *preprocessor, struct jpc_macro *macro,
                   const struct jpc_token *name)
{
    struct jpc_program *program = preprocessor->program;
    struct invocation call = {macro, *name, .was_empty = true};
    program->here = name->location;
    if (macro->is_function)
        read_arguments(preprocessor, &call);
    substitute(preprocessor, &call);
    for (size_t i = 0; i < call.arguments.count; i++)
        JPC_RELEASE(program, call.arguments.items[i].expanded);
    JPC_RELEASE(program, call.arguments);
    JPC_RELEASE(program, call.given);
    JPC_PUSH(program, preprocessor->expansions, (struct jpc_expansion){call.result, .macro = macro});
    macro->is_expanding = true;
}

struct jpc_token jpc_next_expanded(struct jpc_preprocessor *preprocessor)
{
    for (;;) {
        struct jpc_token token = jpc_next_unexpanded(preprocessor);
        struct jpc_macro *macro =
            token.name && !token.never_expands ? jpc_macro_of(preprocessor->program, token.name) : NULL;
        if (preprocessor->in_condition && jpc_is(&token, "defined"))
            jpc_compute_defined(preprocessor, &token);
        else if (macro && macro->compute)
            macro->compute(preprocessor, &token);
        if (!macro || macro->compute || (macro->is_function && !parenthesis_follows(preprocessor)))
            return token;
        invoke(preprocessor, macro, &token);
    }
}
