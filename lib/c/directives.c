/* The lines that begin with '#'. */
#include <stdlib.h>

#include "lib/c/preprocessor.h"

struct jpc_conditional {
    struct jpc_location location;
    bool is_active, is_settled, has_else; /* once it is settled, no later group is taken */
};

static bool is_skipping(const struct jpc_preprocessor *preprocessor)
{
    return preprocessor->conditionals.count && !JPC_LAST(preprocessor->conditionals).is_active;
}

static struct jpc_tokens rest_of_line(struct jpc_preprocessor *preprocessor, struct jpc_location location)
{
    struct jpc_lexer *lexer = &JPC_LAST(preprocessor->files).lexer;
    struct jpc_tokens line = {0};
    while (!jpc_line_has_ended(lexer))
        JPC_PUSH(preprocessor->program, line, jpc_lex(lexer));
    jpc_count_tokens(preprocessor->program, line.count + 1, location);
    return line;
}

static struct jpc_name *macro_name(struct jpc_program *program, const struct jpc_token *directive,
                                   struct jpc_tokens line)
{
    if (!line.count || !line.items->name)
        jpc_fail_at(program, directive->location, "#%s needs a macro's name", directive->name->text);
    return line.items->name;
}

/* `test` is the directive's name from its "if" on. */
static bool holds(struct jpc_preprocessor *preprocessor, const struct jpc_token *directive, const char *test,
                  struct jpc_tokens line)
{
    if (strcmp(test, "if") == 0)
        return jpc_condition_holds(preprocessor, line, directive->location);
    return (macro_name(preprocessor->program, directive, line)->macro != NULL) ==
           (strcmp(test, "ifdef") == 0);
}

/* Gives whether the directive is one of the conditionals. */
static bool follow_conditional(struct jpc_preprocessor *preprocessor, const struct jpc_token *directive,
                               struct jpc_tokens line)
{
    struct jpc_program *program = preprocessor->program;
    if (jpc_is_among(directive->text, directive->length, " if ifdef ifndef ")) {
        bool skips = is_skipping(preprocessor),
             active = !skips && holds(preprocessor, directive, directive->name->text, line);
        JPC_PUSH(program, preprocessor->conditionals,
                 (struct jpc_conditional){directive->location, active, active || skips, false});
        return true;
    }
    if (!jpc_is_among(directive->text, directive->length, " elif elifdef elifndef else endif "))
        return false;
    if (preprocessor->conditionals.count == JPC_LAST(preprocessor->files).conditionals)
        jpc_fail_at(program, directive->location, "this #%s has no #if", directive->name->text);
    struct jpc_conditional *open = &JPC_LAST(preprocessor->conditionals);
    if (jpc_is(directive, "endif")) {
        preprocessor->conditionals.count--;
        return true;
    }
    if (open->has_else)
        jpc_fail_at(program, directive->location, "this #%s follows an #else", directive->name->text);
    open->has_else = jpc_is(directive, "else");
    open->is_active =
        !open->is_settled &&
        (open->has_else || holds(preprocessor, directive, directive->name->text + strlen("el"), line));
    open->is_settled |= open->is_active;
    return true;
}

/* The file's name is left as it is. */
static void set_line(struct jpc_preprocessor *preprocessor, const struct jpc_token *directive,
                     struct jpc_tokens line)
{
    struct jpc_tokens operands = jpc_expand(preprocessor, line.items, line.count);
    const struct jpc_token *number = directive->kind == JPC_NUMBER ? directive : operands.items;
    if (!number || number->kind != JPC_NUMBER)
        jpc_fail_at(preprocessor->program, directive->location, "#line needs a number");
    JPC_LAST(preprocessor->files).lexer.line = (strtoul(number->text, NULL, 10) & INT32_MAX) - 1;
}

static void obey(struct jpc_preprocessor *preprocessor, const struct jpc_token *directive,
                 struct jpc_tokens line)
{
    struct jpc_program *program = preprocessor->program;
    if (jpc_is(directive, "undef"))
        jpc_set_macro(program, macro_name(program, directive, line), NULL);
    else if (jpc_is(directive, "include"))
        jpc_include(preprocessor, line, directive->location);
    else if (jpc_is(directive, "pragma"))
        jpc_pragma(preprocessor, line.items, line.count);
    else if (jpc_is(directive, "line") || directive->kind == JPC_NUMBER)
        set_line(preprocessor, directive, line);
    else if (jpc_is(directive, "error"))
        jpc_fail_at(program, directive->location, "#error %s",
                    jpc_spell_tokens(program, line.items, line.count));
    else if (!jpc_is_among(directive->text, directive->length, " warning ident sccs "))
        jpc_fail_at(program, directive->location, "'#%.*s' is no directive of C's", (int)directive->length,
                    directive->text);
}

static void read_directive(struct jpc_preprocessor *preprocessor)
{
    struct jpc_lexer *lexer = &JPC_LAST(preprocessor->files).lexer;
    if (jpc_line_has_ended(lexer))
        return;
    struct jpc_token directive = jpc_lex(lexer);
    struct jpc_tokens line = rest_of_line(preprocessor, directive.location);
    preprocessor->program->here = directive.location;
    if (!follow_conditional(preprocessor, &directive, line) && !is_skipping(preprocessor)) {
        if (jpc_is(&directive, "define")) {
            jpc_define(preprocessor->program, line, directive.location);
            return;
        }
        obey(preprocessor, &directive, line);
    }
    JPC_RELEASE(preprocessor->program, line);
}

struct jpc_token jpc_next_in_file(struct jpc_preprocessor *preprocessor)
{
    /* A pragma may insert tokens. */
    while (!preprocessor->expansions.count) {
        struct jpc_open_file *file = &JPC_LAST(preprocessor->files);
        struct jpc_token token = jpc_lex(&file->lexer);
        jpc_count_tokens(preprocessor->program, 1, token.location);
        if (token.kind == JPC_END && preprocessor->conditionals.count > file->conditionals)
            jpc_fail_at(preprocessor->program, JPC_LAST(preprocessor->conditionals).location,
                        "this conditional has no #endif");
        if (token.kind == JPC_END && preprocessor->files.count > 1)
            preprocessor->files.count--;
        else if (token.starts_line && jpc_is(&token, "#"))
            read_directive(preprocessor);
        else if (!is_skipping(preprocessor))
            return token;
    }
    return jpc_next_unexpanded(preprocessor);
}

const struct jpc_token *jpc_preprocess(struct jpc_program *program, const struct jpc_file *file)
{
    struct jpc_preprocessor preprocessor = {.program = program};
    struct jpc_tokens tokens = {0};
    jpc_open_file(&preprocessor, file);
    for (;;) {
        struct jpc_token token = jpc_next_expanded(&preprocessor);
        if (jpc_is(&token, "_Pragma")) {
            jpc_pragma_operator(&preprocessor, token.location);
            continue;
        }
        jpc_finish_token(program, &token);
        token.pack = preprocessor.pack;
        if (token.kind == JPC_END && tokens.count)
            token.location = JPC_LAST(tokens).location;
        JPC_PUSH(program, tokens, token);
        if (token.kind == JPC_END)
            return tokens.items;
    }
}
