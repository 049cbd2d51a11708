#include "lib/jit/editor.h"

#include <string.h>

static void copy_up_to(struct jpi_editor *editor, size_t end)
{
    const struct jpi_snippet *snippet = editor->snippet;
    size_t start = editor->copied;
    jpi_append(&editor->text, jpi_string(&snippet->text) + start, end - start);
    jpi_append(&editor->origins, jpi_string(&snippet->origins) + start * sizeof start,
               (end - start) * sizeof start);
    editor->copied = end;
}

void jpi_insert(struct jpi_editor *editor, const char *before, const char *words)
{
    copy_up_to(editor, before - editor->snippet->text.data);
    jpi_append(&editor->text, words, strlen(words));
    for (; *words; words++)
        jpi_append(&editor->origins, editor->snippet->origins.data + editor->copied * sizeof(size_t),
                   sizeof(size_t));
}

bool jpi_finish_editing(struct jpi_editor *editor)
{
    struct jpi_snippet *snippet = editor->snippet;
    copy_up_to(editor, snippet->text.size);
    jpi_buffer_free(&snippet->text);
    jpi_buffer_free(&snippet->origins);
    snippet->text = editor->text;
    snippet->origins = editor->origins;
    return !snippet->text.failed && !snippet->origins.failed;
}
