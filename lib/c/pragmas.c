/* #pragma and _Pragma. Those that we do not know are ignored. */
#include <stdlib.h>

#include "lib/c/literals.h"
#include "lib/c/preprocessor.h"

struct saved_macro {
    struct jpc_macro *macro;
    struct saved_macro *earlier;
};

/* pack(N), pack(), pack(push[, name][, N]) and pack(pop[, name]). */
static void pack(struct jpc_preprocessor *preprocessor, const struct jpc_token *tokens, size_t count)
{
    struct jpc_program *program = preprocessor->program;
    if (count == 2)
        preprocessor->pack = 0;
    for (const struct jpc_token *token = tokens; token < tokens + count; token++) {
        if (jpc_is(token, "push")) {
            JPC_PUSH(program, preprocessor->packs, preprocessor->pack);
        } else if (jpc_is(token, "pop") && preprocessor->packs.count) {
            preprocessor->pack = preprocessor->packs.items[--preprocessor->packs.count];
        } else if (token->kind == JPC_NUMBER) {
            uint64_t bytes = jpc_read_number(program, token).integer;
            if (bytes > 16 || bytes & (bytes - 1))
                jpc_fail_at(program, token->location, "#pragma pack takes 1, 2, 4, 8 or 16");
            preprocessor->pack = bytes;
        }
    }
}

static void save_or_restore_macro(struct jpc_preprocessor *preprocessor, const struct jpc_token *string,
                                  bool saves)
{
    struct jpc_program *program = preprocessor->program;
    struct jpc_name *name = jpc_intern(program, string->text + 1, string->length - 2);
    const void *owner = preprocessor->files.items->lexer.file;
    struct saved_macro *top = jpc_get(program, owner, name);
    if (saves) {
        jpc_put(program, owner, name, JPC_NEW(program, struct saved_macro, name->macro, top));
    } else if (top) {
        jpc_set_macro(program, name, top->macro);
        jpc_put(program, owner, name, top->earlier);
    }
}

/* The parser gets __jitprim_unroll(COUNT). */
static void unroll(struct jpc_preprocessor *preprocessor, struct jpc_location location, const char *count)
{
    struct jpc_program *program = preprocessor->program;
    const char *text = jpc_format(program, "__jitprim_unroll(%s)", count);
    struct jpc_tokens tokens = jpc_lex_all(program, NULL, text, strlen(text));
    tokens.count--;
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].location = location;
    jpc_insert_tokens(preprocessor, tokens);
}

void jpc_pragma(struct jpc_preprocessor *preprocessor, const struct jpc_token *tokens, size_t count)
{
    if (count > 1 && jpc_is(tokens, "GCC") && jpc_is(tokens + 1, "unroll")) {
        tokens++;
        count--;
    }
    if (!count)
        return;
    if (jpc_is(tokens, "once"))
        jpc_include_only_once(preprocessor);
    else if (jpc_is(tokens, "pack"))
        pack(preprocessor, tokens + 1, count - 1);
    else if (jpc_is(tokens, "unroll"))
        unroll(preprocessor, tokens->location,
               jpc_spell_tokens(preprocessor->program, tokens + 1, count - 1));
    else if (jpc_is(tokens, "nounroll"))
        unroll(preprocessor, tokens->location, "1");
    else if ((jpc_is(tokens, "push_macro") || jpc_is(tokens, "pop_macro")) && count > 2 &&
             tokens[2].kind == JPC_STRING)
        save_or_restore_macro(preprocessor, tokens + 2, jpc_is(tokens, "push_macro"));
    else if (jpc_is(tokens, "scalar_storage_order") || jpc_is(tokens, "ms_struct"))
        jpc_fail_at(preprocessor->program, tokens->location, "#pragma %s is not supported",
                    tokens->name->text);
}

void jpc_pragma_operator(struct jpc_preprocessor *preprocessor, struct jpc_location location)
{
    struct jpc_program *program = preprocessor->program;
    struct jpc_token open = jpc_next_expanded(preprocessor), string = jpc_next_expanded(preprocessor),
                     close = jpc_next_expanded(preprocessor);
    if (!jpc_is(&open, "(") || string.kind != JPC_STRING || !jpc_is(&close, ")"))
        jpc_fail_at(program, location, "_Pragma takes a string in parentheses");
    struct jpc_text text = {0};
    jpc_decode_quoted(program, &string, 1, &text);
    struct jpc_tokens tokens = jpc_lex_all(program, NULL, jpc_string(&text), strlen(jpc_string(&text)));
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].location = location;
    jpc_pragma(preprocessor, tokens.items, tokens.count - 1);
}
