/* What shared libraries say of themselves and of each other, read without loading them. A stem is a soname
 * less its number: "libhiprtc.so.". */
#ifndef JPI_ELF_FILE_H
#define JPI_ELF_FILE_H

#include <elf.h>
#include <limits.h>

#include "lib/base/buffer.h"

/* Appends the string of a dynamic tag, such as DT_RUNPATH. False if the file has none, or is damaged. */
bool jpi_append_dynamic_string(struct jpi_buffer *text, const char *path, Elf64_Sxword tag);

bool jpi_is_soname(const char *name, const char *stem);
/* These give `soname` or NULL: that of the first such library that the process has loaded, and the highest
 * anywhere in a file's bytes, where a name for dlopen is too. */
const char *jpi_loaded_soname(const char *stem, char soname[NAME_MAX + 1]);
const char *jpi_soname_mentioned(const char *path, const char *stem, char soname[NAME_MAX + 1]);

#endif
