#include "lib/c/library.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>

#include "lib/c/parser.h"
#include "lib/c/preprocessor.h"

#define STANDARD_HEADERS \
    " assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h math.h " \
    "setjmp.h " \
    "signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h " \
    "string.h tgmath.h threads.h time.h uchar.h wchar.h wctype.h "
#define DEFINE "#define "
#define INCLUDE "#include <"
#define BUILTIN "__builtin_"

/* Where a name comes from. */
struct origin {
    const char *header, *declaration; /* the second is NULL for a macro */
};

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *text_of(const char *name)
{
    const struct jpi_c_our_header *header = jpi_c_our_headers;
    while (header->name && strcmp(header->name, name) != 0)
        header++;
    return header->text;
}

bool jpi_c_is_our_header(const char *name)
{
    return !begins(name, "jitprim/") && text_of(name);
}

bool jpi_c_is_standard_header(const char *name)
{
    return jpi_c_is_among(name, strlen(name), STANDARD_HEADERS);
}

static const char *end_of_entry(const char *at)
{
    do
        at = strchr(at, '\n') + 1;
    while (*at == ' ' || *at == '{' || *at == '}');
    return at;
}

/* With a header, this only notes where the name could come from. */
static void note_name(struct jpi_c_program *program, struct jpi_c_name *name, struct origin origin)
{
    if (!origin.header)
        name->declaration = origin.declaration;
    else if (!jpi_c_get(program, jpi_c_our_headers, name))
        jpi_c_put(program, jpi_c_our_headers, name, jpi_c_copy(program, &origin, sizeof origin));
}

/* A declared name is a word outside all brackets that a sign follows, or is an enum's constant. */
static void note_declared_names(struct jpi_c_program *program, const char *end, struct origin origin)
{
    const char *at = origin.declaration;
    int lowest = begins(at, "enum") || begins(at, "typedef enum"), depth = 0;
    while (at < end && !(at[0] == '\n' && at[1] == '{')) {
        const char *word = at;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        if (at == word) {
            depth += (*at == '(' || *at == '{' || *at == '[') - (*at == ')' || *at == '}' || *at == ']');
            at++;
        } else if (depth <= lowest && strchr("(,;[{}=", at[strspn(at, " \n")])) {
            note_name(program, jpi_c_intern(program, word, at - word), origin);
        }
    }
}

static void index_text(struct jpi_c_program *program, const char *text, const char *header)
{
    for (const char *end; *text; text = end) {
        end = end_of_entry(text);
        const char *operand = text + (begins(text, DEFINE) ? strlen(DEFINE) : strlen(INCLUDE));
        if (begins(text, DEFINE) && header)
            note_name(program, jpi_c_intern(program, operand, strcspn(operand, " (\n")),
                      (struct origin){header, NULL});
        else if (begins(text, DEFINE))
            jpi_c_define_lazily(program, operand);
        else if (begins(text, INCLUDE) && !header)
            jpi_c_include_our_header(program, jpi_c_copy_string(program, operand, strcspn(operand, ">")));
        else if (isalpha((unsigned char)*text) || *text == '_')
            note_declared_names(program, end, (struct origin){header, text});
    }
}

void jpi_c_extend_library(struct jpi_c_program *program, const char *text)
{
    index_text(program, text, NULL);
}

void jpi_c_include_our_header(struct jpi_c_program *program, const char *name)
{
    struct jpi_c_name *mark = jpi_c_name(program, jpi_c_format(program, "<%s>", name));
    if (!mark->macro) {
        jpi_c_set_macro(program, mark, JPI_C_NEW(program, struct jpi_c_macro, 0));
        index_text(program, text_of(name), NULL);
    }
    if (strcmp(name, "assert.h") == 0)
        jpi_c_define_lazily(program, jpi_c_name(program, "NDEBUG")->macro ? "assert(...) ((void)0)"
                                                                          : "assert __jitprim_assert");
}

static void define_number(struct jpi_c_program *program, const char *name, long value)
{
    jpi_c_define_lazily(program, jpi_c_format(program, value < 0 ? "%s (%ld)" : "%s %ld", name, value));
}

/* These follow the host, so that its types and the device's agree. */
static void define_host_macros(struct jpi_c_program *program)
{
    bool is_double = program->options.short_long_double;
    if (CHAR_MIN == 0)
        define_number(program, "__CHAR_UNSIGNED__", 1);
    define_number(program, "CHAR_MIN", CHAR_MIN);
    define_number(program, "CHAR_MAX", CHAR_MAX);
    define_number(program, "__SIZEOF_LONG_DOUBLE__", (long)jpi_c_long_double(program)->size);
#define INTEGER(fact) define_number(program, "LDBL_" #fact, is_double ? DBL_##fact : LDBL_##fact)
#define REAL(fact) \
    jpi_c_define_lazily(program, \
                        jpi_c_format(program, "LDBL_" #fact " %LaL", is_double ? DBL_##fact : LDBL_##fact))
    INTEGER(MANT_DIG), INTEGER(DIG), INTEGER(DECIMAL_DIG), INTEGER(MIN_EXP), INTEGER(MAX_EXP),
        INTEGER(MIN_10_EXP), INTEGER(MAX_10_EXP);
    REAL(MAX), REAL(MIN), REAL(TRUE_MIN), REAL(EPSILON);
    /* For our own functions, which see no macros. */
    int precision = is_double ? DBL_MANT_DIG : LDBL_MANT_DIG;
    jpi_c_extend_library(
        program,
        jpi_c_format(program,
                     "enum { __jitprim_long_double_precision = %d, __jitprim_long_double_lowest = %d };\n",
                     precision, (is_double ? DBL_MIN_EXP : LDBL_MIN_EXP) - precision));
}

struct jpi_c_scope *jpi_c_open_library(struct jpi_c_program *program)
{
    program->library = jpi_c_new_scope(program, NULL, true);
    jpi_c_learn_keywords(program);
    jpi_c_define_computed_macros(program);
    jpi_c_declare_builtins(program);
    define_host_macros(program);
    index_text(program, text_of("jitprim/predefined.h"), NULL);
    return program->library;
}

void jpi_c_read_library_declaration(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    const char *text = name->declaration;
    if (!text || jpi_c_get(program, &program->library, text))
        return;
    jpi_c_put(program, &program->library, text, text);
    struct jpi_c_location here = program->here;
    struct jpi_c_tokens tokens = jpi_c_lex_all(program, NULL, text, end_of_entry(text) - text);
    for (size_t i = 0; i < tokens.count; i++)
        jpi_c_finish_token(program, &tokens.items[i]);
    /* Our text is shallow, and must not fail halfway for the depth of the user's. */
    size_t nesting = program->nesting;
    program->nesting = 0;
    jpi_c_declaration(
        &(struct jpi_c_parser){program, tokens.items, program->library, .horizon = JPI_C_ALL_DECLARATIONS},
        NULL);
    program->nesting = nesting;
    program->here = here;
}

static const struct origin *origin_of(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    if (!jpi_c_get(program, jpi_c_our_headers, NULL)) {
        jpi_c_put(program, jpi_c_our_headers, NULL, jpi_c_our_headers);
        for (const struct jpi_c_our_header *header = jpi_c_our_headers; header->name; header++)
            if (strcmp(header->name, "tgmath.h") != 0)
                index_text(program, header->text, header->name);
    }
    return jpi_c_get(program, jpi_c_our_headers, name);
}

const char *jpi_c_header_that_declares(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    const struct origin *origin = origin_of(program, name);
    return origin && jpi_c_is_our_header(origin->header) ? origin->header : NULL;
}

struct jpi_c_symbol *jpi_c_any_library_symbol(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    const struct origin *origin = name->declaration ? NULL : origin_of(program, name);
    if (origin && origin->declaration) {
        size_t macros = jpi_c_mark_macros(program);
        jpi_c_include_our_header(program, origin->header);
        jpi_c_restore_macros(program, macros);
    }
    return jpi_c_library_symbol(program, name);
}

bool jpi_c_has_builtin(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    if (strncmp(name->text, "__", 2) != 0)
        return false;
    if (name->macro || jpi_c_library_symbol(program, name))
        return true;
    const struct jpi_c_symbol *plain =
        begins(name->text, BUILTIN)
            ? jpi_c_any_library_symbol(program, jpi_c_name(program, name->text + strlen(BUILTIN)))
            : NULL;
    return plain && (plain->is_provided || plain->is_defined);
}
