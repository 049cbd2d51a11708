/* Snippet rewriting. The input is a type's source and then, after a NUL, an operator's. */
#include "lib/jit/snippet.h"

#include "fuzz/fuzz.h"

struct inherited {
    struct jpi_buffer structs, functions, macros;
};

static size_t lines_in(const struct jpi_buffer *text)
{
    return jpi_position_of(jpi_string(text), text->size).line;
}

/* A compiler may name any place, and a message quotes the original there. */
static void check_origins(const struct jpi_snippet *snippet)
{
    REQUIRE(strlen(jpi_string(&snippet->text)) == snippet->text.size);
    REQUIRE(snippet->origins.size == snippet->text.size * sizeof(size_t));
    for (size_t i = 0; i < snippet->text.size; i++)
        REQUIRE(((const size_t *)snippet->origins.data)[i] < snippet->original.size);
    const struct jpi_position places[] = {{0, 0}, {1, 1}, {2, 0}, {2, 1000}, {1000, 1}};
    for (size_t i = 0; i < JPI_COUNT(places); i++)
        REQUIRE(jpi_snippet_origin(snippet, places[i]) <= snippet->original.size);
}

static void rewrite(const char *raw, bool of_type, struct inherited *inherited)
{
    struct jpi_snippet snippet = {.of_kernel = !of_type};
    struct jpi_buffer declarations = {0};
    REQUIRE(jpi_snippet_rewrite(&snippet, &(struct jpi_text){.raw = raw}));
    if (snippet.fault) {
        REQUIRE(snippet.fault_at < snippet.original.size);
    } else {
        REQUIRE(jpi_order_designators(&snippet, &inherited->structs));
        REQUIRE(
            jpi_settle_functions(&snippet, &inherited->functions, of_type ? &inherited->functions : NULL));
        REQUIRE(jpi_guard_operators(&snippet, false));
        REQUIRE(of_type || jpi_rename_macros(&snippet, &inherited->macros));
        REQUIRE(of_type || jpi_mark_votes(&snippet));
        jpi_append(&inherited->macros, snippet.macros.data, snippet.macros.size);
        check_origins(&snippet);
        jpi_append_declarations(&declarations, &snippet, NULL);
        jpi_append_declarations(&declarations, &snippet, "f");
        REQUIRE(lines_in(&declarations) == 2 * lines_in(&snippet.text) - 1);
    }
    jpi_buffer_free(&declarations);
    jpi_snippet_free(&snippet);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct inherited inherited = {0};
    char *type = strndup((const char *)data, size);
    size_t rest = strlen(type) < size ? strlen(type) + 1 : 0;
    char *op = strndup((const char *)data + rest, size - rest);
    rewrite(type, true, &inherited);
    rewrite(op, false, &inherited);
    jpi_buffer_free(&inherited.structs);
    jpi_buffer_free(&inherited.functions);
    jpi_buffer_free(&inherited.macros);
    free(type);
    free(op);
    return 0;
}
