/* The lines that begin with '#'. */
#include <stdlib.h>

#include "lib/c/preprocessor.h"

struct jpi_c_conditional {
    struct jpi_c_location location;
    bool is_active, is_settled, has_else; /* once it is settled, no later group is taken */
};

static bool is_skipping(const struct jpi_c_preprocessor *preprocessor)
{
    return preprocessor->conditionals.count && !JPI_C_LAST(preprocessor->conditionals).is_active;
}

static struct jpi_c_tokens rest_of_line(struct jpi_c_preprocessor *preprocessor,
                                        struct jpi_c_location location)
{
    struct jpi_c_lexer *lexer = &JPI_C_LAST(preprocessor->files).lexer;
    struct jpi_c_tokens line = {0};
    while (!jpi_c_line_has_ended(lexer))
        JPI_C_PUSH(preprocessor->program, line, jpi_c_lex(lexer));
    jpi_c_count_tokens(preprocessor->program, line.count + 1, location);
    return line;
}

static struct jpi_c_name *macro_name(struct jpi_c_program *program, const struct jpi_c_token *directive,
                                     struct jpi_c_tokens line)
{
    if (!line.count || !line.items->name)
        jpi_c_fail_at(program, directive->location, "#%s needs a macro's name", directive->name->text);
    return line.items->name;
}

/* `test` is the directive's name from its "if" on. */
static bool holds(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *directive,
                  const char *test, struct jpi_c_tokens line)
{
    if (strcmp(test, "if") == 0)
        return jpi_c_condition_holds(preprocessor, line, directive->location);
    return (macro_name(preprocessor->program, directive, line)->macro != NULL) ==
           (strcmp(test, "ifdef") == 0);
}

/* Gives whether the directive is one of the conditionals. */
static bool follow_conditional(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *directive,
                               struct jpi_c_tokens line)
{
    struct jpi_c_program *program = preprocessor->program;
    if (jpi_c_is_among(directive->text, directive->length, " if ifdef ifndef ")) {
        bool skips = is_skipping(preprocessor),
             active = !skips && holds(preprocessor, directive, directive->name->text, line);
        JPI_C_PUSH(program, preprocessor->conditionals,
                   (struct jpi_c_conditional){directive->location, active, active || skips, false});
        return true;
    }
    if (!jpi_c_is_among(directive->text, directive->length, " elif elifdef elifndef else endif "))
        return false;
    if (preprocessor->conditionals.count == JPI_C_LAST(preprocessor->files).conditionals)
        jpi_c_fail_at(program, directive->location, "this #%s has no #if", directive->name->text);
    struct jpi_c_conditional *open = &JPI_C_LAST(preprocessor->conditionals);
    if (jpi_c_is(directive, "endif")) {
        preprocessor->conditionals.count--;
        return true;
    }
    if (open->has_else)
        jpi_c_fail_at(program, directive->location, "this #%s follows an #else", directive->name->text);
    open->has_else = jpi_c_is(directive, "else");
    open->is_active =
        !open->is_settled &&
        (open->has_else || holds(preprocessor, directive, directive->name->text + strlen("el"), line));
    open->is_settled |= open->is_active;
    return true;
}

/* The file's name is left as it is. */
static void set_line(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *directive,
                     struct jpi_c_tokens line)
{
    struct jpi_c_tokens operands = jpi_c_expand(preprocessor, line.items, line.count);
    const struct jpi_c_token *number = directive->kind == JPI_C_NUMBER ? directive : operands.items;
    if (!number || number->kind != JPI_C_NUMBER)
        jpi_c_fail_at(preprocessor->program, directive->location, "#line needs a number");
    JPI_C_LAST(preprocessor->files).lexer.line = (strtoul(number->text, NULL, 10) & INT32_MAX) - 1;
}

static void obey(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *directive,
                 struct jpi_c_tokens line)
{
    struct jpi_c_program *program = preprocessor->program;
    if (jpi_c_is(directive, "undef"))
        jpi_c_set_macro(program, macro_name(program, directive, line), NULL);
    else if (jpi_c_is(directive, "include"))
        jpi_c_include(preprocessor, line, directive->location);
    else if (jpi_c_is(directive, "pragma"))
        jpi_c_pragma(preprocessor, line.items, line.count);
    else if (jpi_c_is(directive, "line") || directive->kind == JPI_C_NUMBER)
        set_line(preprocessor, directive, line);
    else if (jpi_c_is(directive, "error"))
        jpi_c_fail_at(program, directive->location, "#error %s",
                      jpi_c_spell_tokens(program, line.items, line.count));
    else if (!jpi_c_is_among(directive->text, directive->length, " warning ident sccs "))
        jpi_c_fail_at(program, directive->location, "'#%.*s' is no directive of C's", (int)directive->length,
                      directive->text);
}

static void read_directive(struct jpi_c_preprocessor *preprocessor)
{
    struct jpi_c_lexer *lexer = &JPI_C_LAST(preprocessor->files).lexer;
    if (jpi_c_line_has_ended(lexer))
        return;
    struct jpi_c_token directive = jpi_c_lex(lexer);
    struct jpi_c_tokens line = rest_of_line(preprocessor, directive.location);
    preprocessor->program->here = directive.location;
    if (!follow_conditional(preprocessor, &directive, line) && !is_skipping(preprocessor)) {
        if (jpi_c_is(&directive, "define")) {
            jpi_c_define(preprocessor->program, line, directive.location);
            return;
        }
        obey(preprocessor, &directive, line);
    }
    JPI_C_RELEASE(preprocessor->program, line);
}

struct jpi_c_token jpi_c_next_in_file(struct jpi_c_preprocessor *preprocessor)
{
    /* A pragma may insert tokens. */
    while (!preprocessor->expansions.count) {
        struct jpi_c_open_file *file = &JPI_C_LAST(preprocessor->files);
        struct jpi_c_token token = jpi_c_lex(&file->lexer);
        jpi_c_count_tokens(preprocessor->program, 1, token.location);
        if (token.kind == JPI_C_END && preprocessor->conditionals.count > file->conditionals)
            jpi_c_fail_at(preprocessor->program, JPI_C_LAST(preprocessor->conditionals).location,
                          "this conditional has no #endif");
        if (token.kind == JPI_C_END && preprocessor->files.count > 1)
            preprocessor->files.count--;
        else if (token.starts_line && jpi_c_is(&token, "#"))
            read_directive(preprocessor);
        else if (!is_skipping(preprocessor))
            return token;
    }
    return jpi_c_next_unexpanded(preprocessor);
}

const struct jpi_c_token *jpi_c_preprocess(struct jpi_c_program *program, const struct jpi_c_file *file)
{
    struct jpi_c_preprocessor preprocessor = {.program = program};
    struct jpi_c_tokens tokens = {0};
    jpi_c_open_file(&preprocessor, file);
    for (;;) {
        struct jpi_c_token token = jpi_c_next_expanded(&preprocessor);
        if (jpi_c_is(&token, "_Pragma")) {
            jpi_c_pragma_operator(&preprocessor, token.location);
            continue;
        }
        jpi_c_finish_token(program, &token);
        token.pack = preprocessor.pack;
        if (token.kind == JPI_C_END && tokens.count)
            token.location = JPI_C_LAST(tokens).location;
        JPI_C_PUSH(program, tokens, token);
        if (token.kind == JPI_C_END)
            return tokens.items;
    }
}
