/* #pragma and _Pragma. Those that we do not know are ignored. */
#include <stdlib.h>

#include "lib/c/literals.h"
#include "lib/c/preprocessor.h"

struct saved_macro {
    struct jpi_c_macro *macro;
    struct saved_macro *earlier;
};

/* pack(N), pack(), pack(push[, name][, N]) and pack(pop[, name]). */
static void pack(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *tokens, size_t count)
{
    struct jpi_c_program *program = preprocessor->program;
    if (count == 2)
        preprocessor->pack = 0;
    for (const struct jpi_c_token *token = tokens; token < tokens + count; token++) {
        if (jpi_c_is(token, "push")) {
            JPI_C_PUSH(program, preprocessor->packs, preprocessor->pack);
        } else if (jpi_c_is(token, "pop") && preprocessor->packs.count) {
            preprocessor->pack = preprocessor->packs.items[--preprocessor->packs.count];
        } else if (token->kind == JPI_C_NUMBER) {
            uint64_t bytes = jpi_c_read_number(program, token).integer;
            if (bytes > 16 || bytes & (bytes - 1))
                jpi_c_fail_at(program, token->location, "#pragma pack takes 1, 2, 4, 8 or 16");
            preprocessor->pack = bytes;
        }
    }
}

static void save_or_restore_macro(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *string,
                                  bool saves)
{
    struct jpi_c_program *program = preprocessor->program;
    struct jpi_c_name *name = jpi_c_intern(program, string->text + 1, string->length - 2);
    const void *owner = preprocessor->files.items->lexer.file;
    struct saved_macro *top = jpi_c_get(program, owner, name);
    if (saves) {
        jpi_c_put(program, owner, name, JPI_C_NEW(program, struct saved_macro, name->macro, top));
    } else if (top) {
        jpi_c_set_macro(program, name, top->macro);
        jpi_c_put(program, owner, name, top->earlier);
    }
}

/* The parser gets __jitprim_unroll(COUNT). */
static void unroll(struct jpi_c_preprocessor *preprocessor, struct jpi_c_location location, const char *count)
{
    struct jpi_c_program *program = preprocessor->program;
    const char *text = jpi_c_format(program, "__jitprim_unroll(%s)", count);
    struct jpi_c_tokens tokens = jpi_c_lex_all(program, NULL, text, strlen(text));
    tokens.count--;
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].location = location;
    jpi_c_insert_tokens(preprocessor, tokens);
}

void jpi_c_pragma(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *tokens, size_t count)
{
    if (count > 1 && jpi_c_is(tokens, "GCC") && jpi_c_is(tokens + 1, "unroll")) {
        tokens++;
        count--;
    }
    if (!count)
        return;
    if (jpi_c_is(tokens, "once"))
        jpi_c_include_only_once(preprocessor);
    else if (jpi_c_is(tokens, "pack"))
        pack(preprocessor, tokens + 1, count - 1);
    else if (jpi_c_is(tokens, "unroll"))
        unroll(preprocessor, tokens->location,
               jpi_c_spell_tokens(preprocessor->program, tokens + 1, count - 1));
    else if (jpi_c_is(tokens, "nounroll"))
        unroll(preprocessor, tokens->location, "1");
    else if ((jpi_c_is(tokens, "push_macro") || jpi_c_is(tokens, "pop_macro")) && count > 2 &&
             tokens[2].kind == JPI_C_STRING)
        save_or_restore_macro(preprocessor, tokens + 2, jpi_c_is(tokens, "push_macro"));
    else if (jpi_c_is(tokens, "scalar_storage_order") || jpi_c_is(tokens, "ms_struct"))
        jpi_c_fail_at(preprocessor->program, tokens->location, "#pragma %s is not supported",
                      tokens->name->text);
}

void jpi_c_pragma_operator(struct jpi_c_preprocessor *preprocessor, struct jpi_c_location location)
{
    struct jpi_c_program *program = preprocessor->program;
    struct jpi_c_token open = jpi_c_next_expanded(preprocessor), string = jpi_c_next_expanded(preprocessor),
                       close = jpi_c_next_expanded(preprocessor);
    if (!jpi_c_is(&open, "(") || string.kind != JPI_C_STRING || !jpi_c_is(&close, ")"))
        jpi_c_fail_at(program, location, "_Pragma takes a string in parentheses");
    struct jpi_c_text text = {0};
    jpi_c_decode_quoted(program, &string, 1, &text);
    struct jpi_c_tokens tokens =
        jpi_c_lex_all(program, NULL, jpi_c_string(&text), strlen(jpi_c_string(&text)));
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].location = location;
    jpi_c_pragma(preprocessor, tokens.items, tokens.count - 1);
}
