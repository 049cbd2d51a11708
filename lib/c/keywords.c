/* From preprocessing tokens to C's. */
#include "lib/c/tokens.h"

/* Each line has a keyword and then its other spellings. The last three are for our own headers and pragmas.
 */
static const char *const keywords[] = {"auto",
                                       "break",
                                       "case",
                                       "char",
                                       "const __const __const__",
                                       "continue",
                                       "default",
                                       "do",
                                       "double _Float64 _Float32x",
                                       "else",
                                       "enum",
                                       "extern",
                                       "float _Float32",
                                       "for",
                                       "goto",
                                       "if",
                                       "inline __inline __inline__",
                                       "int",
                                       "long",
                                       "register",
                                       "restrict __restrict __restrict__",
                                       "return",
                                       "short",
                                       "signed __signed __signed__",
                                       "sizeof",
                                       "static",
                                       "struct",
                                       "switch",
                                       "typedef",
                                       "union",
                                       "unsigned",
                                       "void",
                                       "volatile __volatile __volatile__",
                                       "while",
                                       "_Alignas",
                                       "_Alignof __alignof __alignof__",
                                       "_Atomic",
                                       "_Bool",
                                       "_Complex __complex__",
                                       "_Generic",
                                       "_Noreturn",
                                       "_Static_assert",
                                       "_Thread_local __thread",
                                       "_Float16",
                                       "asm __asm __asm__",
                                       "typeof __typeof __typeof__",
                                       "__typeof_unqual__",
                                       "__attribute__ __attribute",
                                       "__auto_type",
                                       "__bf16",
                                       "__extension__",
                                       "__float128 _Float128",
                                       "__imag__ __imag",
                                       "__int128",
                                       "__label__",
                                       "__real__ __real",
                                       "__jitprim_provided",
                                       "__jitprim_shared",
                                       "__jitprim_unroll"};

void jpi_c_learn_keywords(struct jpi_c_program *program)
{
    for (size_t i = 0; i < JPI_COUNT(keywords); i++) {
        const char *standard = NULL;
        for (const char *word = keywords[i]; *word; word += strspn(word, " ")) {
            struct jpi_c_name *name = jpi_c_intern(program, word, strcspn(word, " "));
            name->keyword = standard = standard ? standard : name->text;
            word += name->length;
        }
    }
}

void jpi_c_finish_token(struct jpi_c_program *program, struct jpi_c_token *token)
{
    if (token->kind == JPI_C_IDENTIFIER && token->name->keyword) {
        token->kind = JPI_C_KEYWORD;
        token->text = token->name->keyword;
        token->length = strlen(token->text);
    }
    if (token->kind != JPI_C_STRAY)
        return;
    unsigned char first = *token->text;
    if (first >= 0x80)
        jpi_c_fail_at(program, token->location,
                      "'%.*s' only looks like one of C's spaces, quotes or dashes; type it again",
                      (int)token->length, token->text);
    if (strchr("'\"uUL", first))
        jpi_c_fail_at(program, token->location, "this quote is never closed");
    if (first < ' ' || first == 0x7f)
        jpi_c_fail_at(program, token->location, "stray control character 0x%02x", first);
    jpi_c_fail_at(program, token->location, "stray '%c'", first);
}
