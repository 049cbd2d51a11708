#ifndef JPI_CONTEXT_H
#define JPI_CONTEXT_H

#include "lib/call/scratch.h"
#include "lib/call/zeroed_buffers.h"
#include "lib/config/gpu_families.h"
#include "lib/config/tuning_file.h"
#include "lib/jit/module.h"

struct jp_context {
    struct jpi_device device;
    struct jpi_target block_target; /* of every call but those that take the CPU's own algorithms */
    struct jpi_jit jit;
    struct jpi_modules modules;
    struct jpi_scratch scratch;
    struct jpi_zeroed_buffers zeroed_buffers;
    struct jpi_workspace *workspace; /* where a call is described, so that a warm one allocates nothing */
    struct jpi_inner_state {
        struct jpi_workspace *workspace; /* made at first use; the outer call's, while an inner one runs */
        bool is_running;
        uint64_t scratch;     /* that the outer call lends */
        size_t scratch_bytes; /* that the inner one asked for */
    } inner;
    const char *function;                        /* the public algorithm that was called last */
    char *record_path;                           /* NULL unless calls are recorded */
    struct jpi_config configs[JPI_FAMILY_COUNT]; /* the caller's */
    struct jpi_tuning_file tuning;
    char architecture[32];
    const struct jpi_gpu_family *gpu_family;
    uint64_t launches;
    bool debug, reserving, deterministic;
};

/* One that records nothing. */
jp_status jpi_context_create(jp_context **ctx, const char *device);

/* Whether the tuning file has a say in the family's calls. */
static inline bool jpi_heeds_tuning(const jp_context *ctx, enum jpi_family family)
{
    return !jpi_config_is_set(&ctx->configs[family]) &&
           !(ctx->deterministic && jpi_family_rules[family].rounds);
}

#define JPI_NO_CONTEXT "ctx is NULL"

#endif
