/* The C front end. The input is a type's source and then, after a NUL, an operator's, which may include the
 * first as "type.h". */
#include "fuzz/fuzz.h"
#include "lib/c/library.h"
#include "lib/c/print.h"
#include "lib/c/source.h"

static jp_status find_header(void *finder, const void *includer, const char *name, bool quoted,
                             struct jpi_c_header *found)
{
    const char *type = *(char **)finder;
    (void)includer, (void)quoted;
    if (strcmp(name, "type.h") == 0)
        *found = (struct jpi_c_header){name, type, strlen(type), type};
    return JP_OK;
}

static void translate(struct jpi_c_program *program, void *argument)
{
    char **texts = argument;
    struct jpi_c_scope *scope = jpi_c_open_library(program);
    const struct jpi_c_source *source = NULL;
    jpi_c_name(program, "jp_type_a")->is_type_parameter = true;
    for (int i = 0; i < 2; i++, scope = source->scope)
        source = jpi_c_read_source(program,
                                   jpi_c_add_file(program, (struct jpi_c_file){texts[i], .owner = "input"},
                                                  strlen(texts[i]), "input.c"),
                                   scope);
    scope = jpi_c_new_scope(program, scope, true);
    jpi_c_declare_type(program, scope, "jp_type_a", JPI_C_TYPE(FLOAT));
    jpi_c_specialize(program, source, scope);
    struct jpi_c_symbol *function = jpi_c_find_function(program, scope, "f");
    if (function && function->is_defined)
        jpi_c_reach(program, function);
    jpi_c_print_program(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *type = strndup((const char *)data, size);
    size_t rest = strlen(type) < size ? strlen(type) + 1 : size;
    char *texts[] = {type, strndup((const char *)data + rest, size - rest)};
    struct jpi_c_program *program =
        jpi_c_create((struct jpi_c_options){find_header, texts, "part", .guards_operators = size % 2});
    if (jpi_c_try(program, translate, texts)) {
        struct jpi_buffer message = {0};
        jpi_c_describe_error(&program->error, &message);
        REQUIRE(*program->error.cause && message.size);
        jpi_buffer_free(&message);
    }
    jpi_c_destroy(program);
    free(texts[0]);
    free(texts[1]);
    return 0;
}
