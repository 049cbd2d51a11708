/* The public functions. Each is a test and a jump, which leaves its arguments where they are. */
#include "lib/context.h"
#include "lib/record/record.h"

#define DECLARATION(kind, name) jpi_##kind##_parameter name
#define VALUE(kind, name) name
#define ADDRESS(kind, name) &name

#define ENTRY_POINT(function, ...) \
    __typeof__(jp_##function) jpi_unrecorded_##function; \
\
    __attribute__((cold)) static jp_status record_##function(jp_context *ctx, \
                                                             JPI_EACH(DECLARATION, __VA_ARGS__)) \
    { \
        static const struct jpi_function described = JPI_FUNCTION(function, __VA_ARGS__); \
        jp_status status = jpi_unrecorded_##function(ctx, JPI_EACH(VALUE, __VA_ARGS__)); \
        jpi_record(ctx, status, &described, (const void *[]){JPI_EACH(ADDRESS, __VA_ARGS__)}); \
        return status; \
    } \
\
    __typeof__(record_##function) jpi_public_##function __asm__("jp_" #function); \
    jp_status jpi_public_##function(jp_context *ctx, JPI_EACH(DECLARATION, __VA_ARGS__)) \
    { \
        __typeof__(jp_##function) *next = \
            ctx && ctx->record_path ? record_##function : jpi_unrecorded_##function; \
        __asm__("" : "+r"(next)); /* or the two may be inlined, and the views copied */ \
        return next(ctx, JPI_EACH(VALUE, __VA_ARGS__)); \
    }

JPI_FUNCTIONS(ENTRY_POINT)
