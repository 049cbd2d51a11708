/* #include. */
#include "lib/base/hash.h"
#include "lib/c/library.h"
#include "lib/c/preprocessor.h"

struct header_name {
    const char *text;
    bool is_quoted;
};

void jpc_open_file(struct jpc_preprocessor *preprocessor, const struct jpc_file *file)
{
    struct jpc_program *program = preprocessor->program;
    JPC_PUSH(program, preprocessor->files,
             (struct jpc_open_file){jpc_lexer_of(program, file, file->text, strlen(file->text)),
                                    preprocessor->conditionals.count});
}

static struct header_name read_name(struct jpc_preprocessor *preprocessor, struct jpc_tokens operand,
                                    struct jpc_location location)
{
    struct jpc_program *program = preprocessor->program;
    if (operand.count && operand.items->name)
        operand = jpc_expand(preprocessor, operand.items, operand.count);
    const struct jpc_token *first = operand.items;
    if (operand.count && *first->text == '"' && first->kind == JPC_STRING)
        return (struct header_name){jpc_copy_string(program, first->text + 1, first->length - 2), true};
    for (size_t i = 2; i < operand.count && jpc_is(first, "<"); i++)
        if (jpc_is(&first[i], ">"))
            return (struct header_name){jpc_spell_tokens(program, first + 1, i - 1), false};
    jpc_fail_at(program, location, "expected a header's name, in quotes or in < and >");
}

static struct jpc_header find(struct jpc_preprocessor *preprocessor, struct header_name name,
                              struct jpc_location location)
{
    const struct jpc_options *options = &preprocessor->program->options;
    struct jpc_header header = {0};
    jp_status status =
        options->find_header
            ? options->find_header(options->finder, JPC_LAST(preprocessor->files).lexer.file->handle,
                                   name.text, name.is_quoted, &header)
            : JP_OK;
    if (status)
        jpc_refuse(preprocessor->program, status, location, "%s", jp_last_error());
    return header;
}

/* A macro that no text can name marks a file that is included only once. Like gcc, we know a file by its
 * text. */
static struct jpc_name *mark_of(struct jpc_program *program, const struct jpc_file *file)
{
    return jpc_name(program, jpc_format(program, "#%lx", XXH3_64bits(file->text, strlen(file->text))));
}

void jpc_include_only_once(struct jpc_preprocessor *preprocessor)
{
    struct jpc_program *program = preprocessor->program;
    jpc_set_macro(program, mark_of(program, JPC_LAST(preprocessor->files).lexer.file),
                  JPC_NEW(program, struct jpc_macro, 0));
}

bool jpc_can_include(struct jpc_preprocessor *preprocessor, struct jpc_tokens operand,
                     struct jpc_location location)
{
    struct header_name name = read_name(preprocessor, operand, location);
    return jpc_is_our_header(name.text) || find(preprocessor, name, location).text;
}

/* Each source has its own file for a header, so that messages name the right one. */
static const struct jpc_file *file_of(struct jpc_program *program, const struct jpc_file *snippet,
                                      struct jpc_header header)
{
    const struct jpc_file *file = jpc_get(program, snippet, header.handle);
    if (!file) {
        file = jpc_add_file(
            program, (struct jpc_file){header.text, header.name, snippet->owner, .handle = header.handle},
            header.size, header.name);
        jpc_put(program, snippet, header.handle, file);
        jpc_put(program, file, file, mark_of(program, file));
    }
    return file;
}

void jpc_include(struct jpc_preprocessor *preprocessor, struct jpc_tokens operand,
                 struct jpc_location location)
{
    struct jpc_program *program = preprocessor->program;
    struct header_name name = read_name(preprocessor, operand, location);
    /* Of our headers, only those that are not standard give way to the user's, and only to a name in quotes.
     */
    bool is_ours = jpc_is_our_header(name.text),
         gives_way = name.is_quoted && !jpc_is_standard_header(name.text);
    struct jpc_header header =
        !is_ours || gives_way ? find(preprocessor, name, location) : (struct jpc_header){0};
    if (!header.text && !is_ours)
        jpc_fail_at(program, location,
                    "there is no header '%.200s'; give its text to jp_add_header, or its directory to "
                    "jp_add_include_directory or in JITPRIM_INCLUDE_PATH",
                    name.text);
    if (!header.text) {
        jpc_include_our_header(program, name.text);
        return;
    }
    if (preprocessor->files.count > JPC_DEEPEST_INCLUDE)
        jpc_refuse(program, JP_ERROR_LIMIT, location, "headers include each other more than %d deep",
                   JPC_DEEPEST_INCLUDE);
    const struct jpc_file *file = file_of(program, preprocessor->files.items->lexer.file, header);
    const struct jpc_name *mark = jpc_get(program, file, file);
    if (mark->macro)
        return;
    jpc_spend(program, header.size / 8);
    jpc_open_file(preprocessor, file);
}
