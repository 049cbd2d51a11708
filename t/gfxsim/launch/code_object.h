/* A code object, loaded onto one device. */
#ifndef GFXSIM_CODE_OBJECT_H
#define GFXSIM_CODE_OBJECT_H

#include "metadata.h"

struct code_object {
    struct metadata metadata;
    struct region *image;
    struct program *program;
    const void *file; /* the caller's, and a copy of it */
    void *file_copy;
    size_t file_size;
};

enum load_status { LOAD_DONE, LOAD_INVALID, LOAD_WRONG_TARGET, LOAD_UNDEFINED_SYMBOL };

/* Takes an ELF file or an offload bundle, each of which gives its own length. */
enum load_status code_object_load(struct code_object *object, const void *file, const struct target *target,
                                  int device);

/* Keeps the metadata, so that a stale handle to a kernel can still be reported by name. */
void code_object_unload(struct code_object *object);

struct kernel *code_object_kernel(const struct code_object *object, const char *name);

/* Stops if the caller has changed the file. The real runtime goes on reading it until it is unloaded. */
void code_object_check_file(const struct code_object *object);

#endif
