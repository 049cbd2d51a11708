/* Turns the user's C into C++ that hipRTC, NVRTC and the host's compiler all read alike. Lines stay where
 * they are. */
#ifndef JPI_SNIPPET_H
#define JPI_SNIPPET_H

#include "lib/jit/description.h"

struct jpi_snippet {
    struct jpi_buffer original; /* with plain line ends */
    struct jpi_buffer text;
    struct jpi_buffer origins; /* a size_t for each byte of text: its offset in the original */
    struct jpi_buffer macros;  /* the names that it defines or undefines, each ending in a NUL */
    /* The bytes of text before the first declaration that mentions an operand's type, such as jp_type_a. */
    size_t head_size;
    const char *fault; /* why it cannot compile, or NULL */
    size_t fault_at;
};

struct jpi_position {
    unsigned long line, column; /* from 1; a column counts bytes */
};

bool jpi_snippet_rewrite(struct jpi_snippet *snippet, const struct jpi_text *text); /* false without memory */
/* Puts a rewritten snippet's designated initializers in order. `structs` gathers what it has seen declared.
 */
bool jpi_order_designators(struct jpi_snippet *snippet,
                           struct jpi_buffer *structs); /* false without memory */
void jpi_snippet_free(struct jpi_snippet *snippet);

/* The offset in the original of a position in the rewritten text. Past the end, that of the last word. */
size_t jpi_snippet_origin(const struct jpi_snippet *snippet, struct jpi_position position);
struct jpi_position jpi_position_of(const char *text, size_t offset);

/* Appends an identifier as the rewritten text spells it. */
void jpi_append_identifier(struct jpi_buffer *buffer, const char *word, size_t length);

#endif
