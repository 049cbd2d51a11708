/* #include. */
#include "lib/base/hash.h"
#include "lib/c/library.h"
#include "lib/c/preprocessor.h"

struct header_name {
    const char *text;
    bool is_quoted;
};

void jpi_c_open_file(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_file *file)
{
    struct jpi_c_program *program = preprocessor->program;
    JPI_C_PUSH(program, preprocessor->files,
               (struct jpi_c_open_file){jpi_c_lexer_of(program, file, file->text, strlen(file->text)),
                                        preprocessor->conditionals.count});
}

static struct header_name read_name(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens operand,
                                    struct jpi_c_location location)
{
    struct jpi_c_program *program = preprocessor->program;
    if (operand.count && operand.items->name)
        operand = jpi_c_expand(preprocessor, operand.items, operand.count);
    const struct jpi_c_token *first = operand.items;
    if (operand.count && *first->text == '"' && first->kind == JPI_C_STRING)
        return (struct header_name){jpi_c_copy_string(program, first->text + 1, first->length - 2), true};
    for (size_t i = 2; i < operand.count && jpi_c_is(first, "<"); i++)
        if (jpi_c_is(&first[i], ">"))
            return (struct header_name){jpi_c_spell_tokens(program, first + 1, i - 1), false};
    jpi_c_fail_at(program, location, "expected a header's name, in quotes or in < and >");
}

static struct jpi_c_header find(struct jpi_c_preprocessor *preprocessor, struct header_name name,
                                struct jpi_c_location location)
{
    const struct jpi_c_options *options = &preprocessor->program->options;
    struct jpi_c_header header = {0};
    jp_status status =
        options->find_header
            ? options->find_header(options->finder, JPI_C_LAST(preprocessor->files).lexer.file->handle,
                                   name.text, name.is_quoted, &header)
            : JP_OK;
    if (status)
        jpi_c_refuse(preprocessor->program, status, location, "%s", jp_last_error());
    return header;
}

/* A macro that no text can name marks a file that is included only once. Like gcc, we know a file by its
 * text. */
static struct jpi_c_name *mark_of(struct jpi_c_program *program, const struct jpi_c_file *file)
{
    return jpi_c_name(program, jpi_c_format(program, "#%lx", XXH3_64bits(file->text, strlen(file->text))));
}

void jpi_c_include_only_once(struct jpi_c_preprocessor *preprocessor)
{
    struct jpi_c_program *program = preprocessor->program;
    jpi_c_set_macro(program, mark_of(program, JPI_C_LAST(preprocessor->files).lexer.file),
                    JPI_C_NEW(program, struct jpi_c_macro, 0));
}

bool jpi_c_can_include(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens operand,
                       struct jpi_c_location location)
{
    struct header_name name = read_name(preprocessor, operand, location);
    return jpi_c_is_our_header(name.text) || find(preprocessor, name, location).text;
}

/* Each source has its own file for a header, so that messages name the right one. */
static const struct jpi_c_file *file_of(struct jpi_c_program *program, const struct jpi_c_file *snippet,
                                        struct jpi_c_header header)
{
    const struct jpi_c_file *file = jpi_c_get(program, snippet, header.handle);
    if (!file) {
        file = jpi_c_add_file(
            program, (struct jpi_c_file){header.text, header.name, snippet->owner, .handle = header.handle},
            header.size, header.name);
        jpi_c_put(program, snippet, header.handle, file);
        jpi_c_put(program, file, file, mark_of(program, file));
    }
    return file;
}

void jpi_c_include(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens operand,
                   struct jpi_c_location location)
{
    struct jpi_c_program *program = preprocessor->program;
    struct header_name name = read_name(preprocessor, operand, location);
    /* Of our headers, only those that are not standard give way to the user's, and only to a name in quotes.
     */
    bool is_ours = jpi_c_is_our_header(name.text),
         gives_way = name.is_quoted && !jpi_c_is_standard_header(name.text);
    struct jpi_c_header header =
        !is_ours || gives_way ? find(preprocessor, name, location) : (struct jpi_c_header){0};
    if (!header.text && !is_ours)
        jpi_c_fail_at(program, location,
                      "there is no header '%.200s'; give its text to jp_add_header, or its directory to "
                      "jp_add_include_directory or in JITPRIM_INCLUDE_PATH",
                      name.text);
    if (!header.text) {
        jpi_c_include_our_header(program, name.text);
        return;
    }
    if (preprocessor->files.count > JPI_C_DEEPEST_INCLUDE)
        jpi_c_refuse(program, JP_ERROR_LIMIT, location, "headers include each other more than %d deep",
                     JPI_C_DEEPEST_INCLUDE);
    const struct jpi_c_file *file = file_of(program, preprocessor->files.items->lexer.file, header);
    const struct jpi_c_name *mark = jpi_c_get(program, file, file);
    if (mark->macro)
        return;
    jpi_c_spend(program, header.size / 8);
    jpi_c_open_file(preprocessor, file);
}
