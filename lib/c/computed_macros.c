/* The macros whose values depend on where they stand, or on their operands. */
#include "lib/c/library.h"
#include "lib/c/preprocessor.h"

/* Those that we heed, and those that a program loses nothing by if they are ignored. */
#define ATTRIBUTES \
    " alias aligned always_inline cold const deprecated fallthrough format hot malloc may_alias mode " \
    "noinline " \
    "nonnull noreturn nothrow packed pure unused used visibility warn_unused_result weak "

static void become(struct jpi_c_token *token, enum jpi_c_token_kind kind, const char *text)
{
    *token = (struct jpi_c_token){text,         NULL, token->location,
                                  strlen(text), kind, .after_space = token->after_space};
}

static void become_number(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token, uint32_t number)
{
    become(token, JPI_C_NUMBER,
           number > 1 ? jpi_c_format(preprocessor->program, "%u", number)
           : number   ? "1"
                      : "0");
}

static void compute_line(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    become_number(preprocessor, token, token->location.line);
}

static void compute_counter(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    become_number(preprocessor, token, preprocessor->program->counter++);
}

static void compute_file(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    const char *label = JPI_C_LAST(preprocessor->files).lexer.file->label;
    become(token, JPI_C_STRING, jpi_c_format(preprocessor->program, "\"%s\"", strchr(label, '/') + 1));
}

void jpi_c_compute_defined(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    struct jpi_c_token operand = jpi_c_next_unexpanded(preprocessor), close = {.text = ")", .length = 1};
    if (jpi_c_is(&operand, "(")) {
        operand = jpi_c_next_unexpanded(preprocessor);
        close = jpi_c_next_unexpanded(preprocessor);
    }
    if (!operand.name || !jpi_c_is(&close, ")"))
        jpi_c_fail_at(preprocessor->program, token->location, "'defined' needs a macro's name");
    become_number(preprocessor, token, operand.name->macro != NULL);
}

static struct jpi_c_tokens read_operand(struct jpi_c_preprocessor *preprocessor,
                                        const struct jpi_c_token *name)
{
    struct jpi_c_tokens operand = {0};
    struct jpi_c_token token = jpi_c_next_unexpanded(preprocessor);
    for (int depth = jpi_c_is(&token, "("); depth && token.kind != JPI_C_END;) {
        token = jpi_c_next_unexpanded(preprocessor);
        if ((depth += jpi_c_is(&token, "(") - jpi_c_is(&token, ")")))
            JPI_C_PUSH(preprocessor->program, operand, token);
    }
    if (!operand.count || token.kind == JPI_C_END)
        jpi_c_fail_at(preprocessor->program, name->location, "%s needs an operand in parentheses",
                      name->name->text);
    return operand;
}

static void compute_has_include(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    become_number(preprocessor, token,
                  jpi_c_can_include(preprocessor, read_operand(preprocessor, token), token->location));
}

static void compute_has_attribute(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    const struct jpi_c_token *name = read_operand(preprocessor, token).items;
    size_t trimmed = name->length > 4 && *name->text == '_' ? 2 : 0;
    become_number(preprocessor, token,
                  jpi_c_is_among(name->text + trimmed, name->length - 2 * trimmed, ATTRIBUTES));
}

static void compute_has_builtin(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    const struct jpi_c_name *name = read_operand(preprocessor, token).items->name;
    become_number(preprocessor, token, name && jpi_c_has_builtin(preprocessor->program, name));
}

static void compute_has_not(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token)
{
    read_operand(preprocessor, token);
    become_number(preprocessor, token, 0);
}

void jpi_c_define_computed_macros(struct jpi_c_program *program)
{
    static const struct {
        const char *name;
        void (*compute)(struct jpi_c_preprocessor *, struct jpi_c_token *);
    } macros[] = {{"__LINE__", compute_line},
                  {"__FILE__", compute_file},
                  {"__COUNTER__", compute_counter},
                  {"__has_include", compute_has_include},
                  {"__has_attribute", compute_has_attribute},
                  {"__has_builtin", compute_has_builtin},
                  {"__has_c_attribute", compute_has_not},
                  {"__has_cpp_attribute", compute_has_not},
                  {"__has_extension", compute_has_not},
                  {"__has_feature", compute_has_not}};
    for (size_t i = 0; i < JPI_COUNT(macros); i++)
        jpi_c_name(program, macros[i].name)->macro =
            JPI_C_NEW(program, struct jpi_c_macro, .compute = macros[i].compute);
}
