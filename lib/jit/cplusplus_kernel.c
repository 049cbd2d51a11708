/* A kernel in C++ goes around the front end. Only a GPU's words and the standard headers are taken out of it,
 * and its votes are marked. Lines stay where they are. */
#include <ctype.h>

#include "lib/c/library.h"
#include "lib/c/preprocessor.h"
#include "lib/jit/composer.h"
#include "lib/jit/templates.h"

struct editor {
    struct jpi_composer *composer;
    char *text;
    struct jpi_c_text inherited, undefined; /* what goes before it, and after */
    JPI_C_LIST(const struct jpi_c_name *) mentioned;
};

static void insert(struct editor *editor, uint32_t offset, const char *text)
{
    JPI_C_PUSH(editor->composer->program, editor->composer->source->insertions,
               (struct jpi_insertion){offset, text});
}

/* With a text that is no longer. */
static void replace(struct editor *editor, const struct jpi_c_token *token, const char *text)
{
    memcpy(memset(editor->text + token->location.offset, ' ', token->length), text, strlen(text));
}

static void edit_include(struct editor *editor, const struct jpi_c_token *hash)
{
    const struct jpi_c_token *end = hash + 2;
    while (end->kind != JPI_C_END && !end->starts_line)
        end++;
    const char *name =
        end - hash > 4 ? jpi_c_spell_tokens(editor->composer->program, hash + 3, end - hash - 4) : "";
    if (jpi_c_is_our_header(name) || strcmp(name, "jitprim_device.h") == 0) {
        for (; hash < end; hash++)
            replace(editor, hash, "");
        return;
    }
    /* #error, since the directive may stand in a branch that is left out. */
    replace(editor, hash + 1, "error");
    insert(editor, hash[1].location.offset + hash[1].length,
           "a kernel in C++ can include only C's standard headers, and not ");
}

/* A function that takes views is a template, which cannot have C's linkage. */
static void edit_extern(struct editor *editor, const struct jpi_c_token *word)
{
    if (jpi_c_is(word + 1, "__shared__") || jpi_c_is(word + 1, "JP_SHARED"))
        jpi_c_fail_at(editor->composer->program, word->location,
                      "shared memory is static here; give the array a size, and no 'extern'");
    if (!jpi_c_is(word + 1, "\"C\"") || jpi_c_is(word + 2, "__device__"))
        return;
    if (jpi_c_is(word + 2, "{")) {
        insert(editor, word[1].location.offset + 2, "++");
    } else {
        replace(editor, word, "");
        replace(editor, word + 1, "");
    }
}

static void edit(struct editor *editor, const struct jpi_c_token *token)
{
    static const char *const gpu_words[][2] = {{"__global__", ""},
                                               {"__device__", ""},
                                               {"__host__", ""},
                                               {"__forceinline__", "inline"},
                                               {"__launch_bounds__", "JP_NO_BOUNDS"},
                                               {"__shared__", "JP_SHARED"}};
    struct jpi_c_program *program = editor->composer->program;
    for (size_t i = 0; i < JPI_COUNT(gpu_words); i++)
        if (jpi_c_is(token, gpu_words[i][0]))
            replace(editor, token, gpu_words[i][1]);
    if (jpi_c_is(token, "extern"))
        edit_extern(editor, token);
    /* An enum of a type's source is its integer here. */
    if (jpi_c_is(token, "enum") && token[1].name && !jpi_c_is(token + 2, "{") && !jpi_c_is(token + 2, ":") &&
        jpi_c_look_up_tag(program, editor->composer->scope, token[1].name, JPI_C_ALL_DECLARATIONS))
        replace(editor, token, "");
    if (token->starts_line && jpi_c_is(token, "#") && jpi_c_is(token + 1, "include"))
        edit_include(editor, token);
    if (token->starts_line && jpi_c_is(token, "#") && jpi_c_is(token + 1, "define") && token[2].name)
        jpi_c_print(program, &editor->undefined, "#undef %s\n", token[2].name->text);
}

static void mention(struct editor *editor, struct jpi_c_tokens tokens)
{
    struct jpi_c_program *program = editor->composer->program;
    for (size_t i = 0; i < tokens.count; i++) {
        const struct jpi_c_name *name = tokens.items[i].name;
        if (name && !jpi_c_get(program, editor, name)) {
            jpi_c_put(program, editor, name, name);
            JPI_C_PUSH(program, editor->mentioned, name);
        }
    }
}

/* Of the library's macros it gets the constants, where snippet/cplusplus_macros.h has none of that name. */
static void inherit(struct editor *editor, const struct jpi_c_name *name)
{
    struct jpi_c_program *program = editor->composer->program;
    const char *definition = jpi_c_macro_definition(program, name);
    if (definition && (name->macro->definition.items->location.file || isupper((unsigned char)*name->text))) {
        jpi_c_print(program, &editor->inherited, "#ifndef %s\n#define %s\n#endif\n", name->text, definition);
        if (name->macro->definition.items->location.file)
            jpi_c_print(program, &editor->undefined, "#undef %s\n", name->text);
        mention(editor, name->macro->definition);
    } else {
        jpi_c_print(program, &editor->inherited, "%s",
                    jpi_c_print_using(program, editor->composer->scope, name));
    }
}

void jpi_compose_cplusplus(struct jpi_composer *composer, const char *definitions)
{
    struct jpi_c_program *program = composer->program;
    struct jpi_source *source = composer->source;
    const struct jpi_own_kernel *kernel = source->description->root.own_kernel;
    const struct jpi_c_file *file = source->cplusplus =
        jpi_file_of(composer, kernel->source, jpi_kernel_owner(composer), kernel->name->raw);
    struct jpi_c_tokens tokens = jpi_c_lex_all(program, file, file->text, strlen(file->text));
    struct editor editor = {composer, .text = jpi_c_format(program, "%s", file->text)};
    const bool *votes = jpi_find_voting_statements(program, tokens);
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        if (votes[i])
            insert(&editor, tokens.items[i].location.offset, " JP_STATEMENT ");
        edit(&editor, &tokens.items[i]);
    }
    mention(&editor, tokens);
    for (size_t i = 0; i < editor.mentioned.count; i++)
        inherit(&editor, editor.mentioned.items[i]);

    struct jpi_c_text *text = &composer->definitions;
    jpi_c_print(program, text,
                "%sJP_SNIPPETS_BEGIN\nnamespace jp_types {\n%snamespace jp_kernel {\n%s#line 1 \"%s\"\n",
                strstr(jpi_template_text("snippet/cplusplus_macros.h"), "#undef"),
                jpi_c_string(&editor.inherited), definitions, file->label);
    size_t copied = 0;
    for (size_t i = 0; i < source->insertions.count; copied = source->insertions.items[i++].offset)
        jpi_c_print(program, text, "%.*s%s", (int)(source->insertions.items[i].offset - copied),
                    editor.text + copied, source->insertions.items[i].text);
    /* So that a last declaration that is left open fails here. The blank line ends any continued one. */
    jpi_c_print(program, text, "%s\n\nstatic_assert(true);\n} }\nJP_SNIPPETS_END\n%s", editor.text + copied,
                jpi_c_string(&editor.undefined));
}
