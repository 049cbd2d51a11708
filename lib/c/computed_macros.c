/* The macros whose values depend on where they stand, or on their operands. */
#include "lib/c/library.h"
#include "lib/c/preprocessor.h"

/* Those that we heed, and those that a program loses nothing by if they are ignored. */
#define ATTRIBUTES \
    " alias aligned always_inline cold const deprecated fallthrough format hot malloc may_alias mode " \
    "noinline " \
    "nonnull noreturn nothrow packed pure unused used visibility warn_unused_result weak "

static void become(struct jpc_token *token, enum jpc_token_kind kind, const char *text)
{
    *token = (struct jpc_token){text,         NULL, token->location,
                                strlen(text), kind, .after_space = token->after_space};
}

static void become_number(struct jpc_preprocessor *preprocessor, struct jpc_token *token, uint32_t number)
{
    become(token, JPC_NUMBER,
           number > 1 ? jpc_format(preprocessor->program, "%u", number)
           : number   ? "1"
                      : "0");
}

static void compute_line(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    become_number(preprocessor, token, token->location.line);
}

static void compute_counter(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    become_number(preprocessor, token, preprocessor->program->counter++);
}

static void compute_file(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    const char *label = JPC_LAST(preprocessor->files).lexer.file->label;
    become(token, JPC_STRING, jpc_format(preprocessor->program, "\"%s\"", strchr(label, '/') + 1));
}

void jpc_compute_defined(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    struct jpc_token operand = jpc_next_unexpanded(preprocessor), close = {.text = ")", .length = 1};
    if (jpc_is(&operand, "(")) {
        operand = jpc_next_unexpanded(preprocessor);
        close = jpc_next_unexpanded(preprocessor);
    }
    if (!operand.name || !jpc_is(&close, ")"))
        jpc_fail_at(preprocessor->program, token->location, "'defined' needs a macro's name");
    become_number(preprocessor, token, operand.name->macro != NULL);
}

static struct jpc_tokens read_operand(struct jpc_preprocessor *preprocessor, const struct jpc_token *name)
{
    struct jpc_tokens operand = {0};
    struct jpc_token token = jpc_next_unexpanded(preprocessor);
    for (int depth = jpc_is(&token, "("); depth && token.kind != JPC_END;) {
        token = jpc_next_unexpanded(preprocessor);
        if ((depth += jpc_is(&token, "(") - jpc_is(&token, ")")))
            JPC_PUSH(preprocessor->program, operand, token);
    }
    if (!operand.count || token.kind == JPC_END)
        jpc_fail_at(preprocessor->program, name->location, "%s needs an operand in parentheses",
                    name->name->text);
    return operand;
}

static void compute_has_include(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    become_number(preprocessor, token,
                  jpc_can_include(preprocessor, read_operand(preprocessor, token), token->location));
}

static void compute_has_attribute(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    const struct jpc_token *name = read_operand(preprocessor, token).items;
    size_t trimmed = name->length > 4 && *name->text == '_' ? 2 : 0;
    become_number(preprocessor, token,
                  jpc_is_among(name->text + trimmed, name->length - 2 * trimmed, ATTRIBUTES));
}

static void compute_has_builtin(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    const struct jpc_name *name = read_operand(preprocessor, token).items->name;
    become_number(preprocessor, token, name && jpc_has_builtin(preprocessor->program, name));
}

static void compute_has_not(struct jpc_preprocessor *preprocessor, struct jpc_token *token)
{
    read_operand(preprocessor, token);
    become_number(preprocessor, token, 0);
}

void jpc_define_computed_macros(struct jpc_program *program)
{
    static const struct {
        const char *name;
        void (*compute)(struct jpc_preprocessor *, struct jpc_token *);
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
        jpc_name(program, macros[i].name)->macro =
            JPC_NEW(program, struct jpc_macro, .compute = macros[i].compute);
}
