/* The files of lib/src_templates, embedded at build time. */
#ifndef JPI_TEMPLATES_H
#define JPI_TEMPLATES_H

#include "lib/base/buffer.h"

struct jpi_template {
    const char *name, *text;
};

extern const struct jpi_template jpi_templates[]; /* ends with a NULL name */

const char *jpi_template_text(const char *name); /* NULL if there is none */

/* Appends the named files, with what they include in place, each file once. */
void jpi_append_templates(struct jpi_buffer *source, const char *const *names, size_t count);

#endif
