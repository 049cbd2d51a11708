/* The public side of the functions that are recorded, and of the context that they are recorded for. */
#include "lib/call/context.h"
#include "lib/record/record.h"
#include "lib/record/record_file.h"

/* jitprim.h writes a pair of views as an array, and the table as a pointer. */
#if __GNUC__ >= 11 || __clang_major__ >= 15
#pragma GCC diagnostic ignored "-Warray-parameter"
#endif

#define VALUE(kind, name) name
#define ADDRESS(kind, name) &name

/* Each ends in a jump, which leaves its arguments where they are. Were the recording inlined, they would be
 * copied. */
#define ALGORITHM(name, ...) \
    __attribute__((cold, noinline)) static jp_status record_##name(jp_context *ctx, \
                                                                   JPI_EACH(JPI_DECLARATION, __VA_ARGS__)) \
    { \
        static const struct jpi_function described = JPI_FUNCTION(name, __VA_ARGS__); \
        jp_status status = jpi_run_##name(ctx, JPI_EACH(VALUE, __VA_ARGS__)); \
        jpi_record(ctx, status, &described, (const void *[]){JPI_EACH(ADDRESS, __VA_ARGS__)}); \
        return status; \
    } \
\
    jp_status jp_##name(jp_context *ctx, JPI_EACH(JPI_DECLARATION, __VA_ARGS__)) \
    { \
        if (!ctx) \
            return refuse_no_context(__func__); \
        ctx->function = __func__; \
        if (ctx->record_path) \
            return record_##name(ctx, JPI_EACH(VALUE, __VA_ARGS__)); \
        return jpi_run_##name(ctx, JPI_EACH(VALUE, __VA_ARGS__)); \
    }

/* The other rows are held to jitprim.h. A row with no parameters leaves the bare name PARAMETER. */
typedef void PARAMETER;
#define PARAMETER(kind, name) jpi_##kind##_parameter
#define FUNCTION(result, name, ...) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(jp_##name), \
                                                jpi_##result##_parameter(JPI_EACH(PARAMETER, __VA_ARGS__))), \
                   "the row of jp_" #name " differs from jitprim.h");

__attribute__((cold, noinline)) static jp_status refuse_no_context(const char *function)
{
    return jpi_report(function, jpi_fail(JP_ERROR_ARGUMENT, JPI_NO_CONTEXT));
}

#include "lib/api/functions.def"

jp_status jp_context_create(jp_context **ctx, const char *device)
{
    if (!ctx)
        return refuse_no_context(__func__);
    jp_status status = jpi_context_create(ctx, device);
    if (!status && (status = jpi_record_open(&(*ctx)->record_path))) {
        jp_context_destroy(*ctx);
        *ctx = NULL;
    }
    return jpi_report(__func__, status);
}
