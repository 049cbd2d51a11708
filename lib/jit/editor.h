/* Builds a snippet's text anew, from insertions in rising order. */
#ifndef JPI_EDITOR_H
#define JPI_EDITOR_H

#include "lib/jit/snippet.h"

struct jpi_editor {
    struct jpi_snippet *snippet;
    struct jpi_buffer text, origins;
    size_t copied;
};

/* `before` is a byte of the text. */
void jpi_insert(struct jpi_editor *editor, const char *before, const char *words);
/* Gives false without memory. */
bool jpi_finish_editing(struct jpi_editor *editor);

#endif
