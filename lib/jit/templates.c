#include "lib/jit/templates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INCLUDE "#include \""
#define PRAGMA_ONCE "#pragma once"

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (jpi_templates[index].name && strcmp(jpi_templates[index].name, name) != 0)
        index++;
    return index;
}

const char *jpi_template_text(const char *name)
{
    return jpi_templates[index_of(name)].text;
}

static void append_template(struct jpi_buffer *source, const char *name, bool *appended);

/* A template names another as "file.h" in its own layer, or as "../layer/file.h". */
static void append_included(struct jpi_buffer *source, const char *includer, const char *path, bool *appended)
{
    int layer_length = (int)strcspn(includer, "/") + 1;
    if (strncmp(path, "../", 3) == 0) {
        layer_length = 0;
        path += 3;
    }
    char name[128];
    snprintf(name, sizeof name, "%.*s%.*s", layer_length, includer, (int)strcspn(path, "\""), path);
    append_template(source, name, appended);
}

static void append_template(struct jpi_buffer *source, const char *name, bool *appended)
{
    size_t index = index_of(name);
    if (!jpi_templates[index].name) {
        jpi_print(source, "#error %s is not listed in lib/local.mk\n", name);
        return;
    }
    if (appended[index])
        return;
    appended[index] = true;

    jpi_print(source, "#line 1 \"jitprim/%s\"\n", name);
    unsigned number = 1;
    for (const char *line = jpi_templates[index].text, *end; *line; line = end, number++) {
        end = strchr(line, '\n') + 1;
        if (strncmp(line, INCLUDE, strlen(INCLUDE)) == 0) {
            append_included(source, name, line + strlen(INCLUDE), appended);
            jpi_print(source, "#line %u \"jitprim/%s\"\n", number + 1, name);
        } else if (strncmp(line, PRAGMA_ONCE, strlen(PRAGMA_ONCE)) == 0) {
            jpi_append(source, "\n", 1);
        } else {
            jpi_append(source, line, end - line);
        }
    }
}

void jpi_append_templates(struct jpi_buffer *source, const char *const *names, size_t count)
{
    size_t embedded = 0;
    while (jpi_templates[embedded].name)
        embedded++;
    bool *appended = calloc(embedded + 1, sizeof *appended);
    source->failed |= !appended;
    for (size_t i = 0; appended && i < count; i++)
        append_template(source, names[i], appended);
    free(appended);
}
