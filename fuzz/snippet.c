/* The C front end. The input is a type's source and then, after a NUL, an operator's, which may include the
 * first as "type.h". */
#include "fuzz/fuzz.h"
#include "lib/c/library.h"
#include "lib/c/print.h"
#include "lib/c/source.h"

static jp_status find_header(void *finder, const void *includer, const char *name, bool quoted,
                             struct jpc_header *found)
{
    const char *type = *(char **)finder;
    (void)includer, (void)quoted;
    if (strcmp(name, "type.h") == 0)
        *found = (struct jpc_header){name, type, strlen(type), type};
    return JP_OK;
}

static void translate(struct jpc_program *program, void *argument)
{
    char **texts = argument;
    struct jpc_scope *scope = jpc_open_library(program);
    const struct jpc_source *source = NULL;
    jpc_name(program, "jp_type_a")->is_type_parameter = true;
    for (int i = 0; i < 2; i++, scope = source->scope)
        source = jpc_read_source(
            program,
            jpc_add_file(program, (struct jpc_file){texts[i], .owner = "input"}, strlen(texts[i]), "input.c"),
            scope);
    scope = jpc_new_scope(program, scope, true);
    jpc_declare_type(program, scope, "jp_type_a", JPC_TYPE(FLOAT));
    jpc_specialize(program, source, scope);
    struct jpc_symbol *function = jpc_find_function(program, scope, "f");
    if (function && function->is_defined)
        jpc_reach(program, function);
    jpc_print_program(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *type = strndup((const char *)data, size);
    size_t rest = strlen(type) < size ? strlen(type) + 1 : size;
    char *texts[] = {type, strndup((const char *)data + rest, size - rest)};
    struct jpc_program *program =
        jpc_create((struct jpc_options){find_header, texts, "part", .guards_operators = size % 2});
    if (jpc_try(program, translate, texts)) {
        struct jpi_buffer message = {0};
        jpc_describe_error(&program->error, &message);
        REQUIRE(*program->error.cause && message.size);
        jpi_buffer_free(&message);
    }
    jpc_destroy(program);
    free(texts[0]);
    free(texts[1]);
    return 0;
}
