/* C's side of the table in functions.def. */
#ifndef JPI_FUNCTIONS_H
#define JPI_FUNCTIONS_H

#include "jitprim.h"

/* X(kind, its type) */
#define JPI_RECORDED_KINDS(X) \
    X(view, jp_view) \
    X(views, const jp_view *) /* as many as the parameter of kind count says */ \
    X(view_pair, const jp_view *) \
    X(optional_view_pair, const jp_view *) \
    X(op, jp_op) \
    X(type, const jp_type *) \
    X(segments, jp_segments) \
    X(radix_options, const jp_radix_options *) \
    X(image, const jp_image *) \
    X(kernel, const jp_kernel *) \
    X(kernel_arguments, const jp_argument *)
/* These never decide a call's code. */
#define JPI_UNRECORDED_KINDS(X) \
    X(size, size_t) \
    X(count, size_t) \
    X(current, int *) \
    X(grid, jp_dim) \
    X(set_kind, jp_set_kind) \
    X(bins, size_t) \
    X(bins_list, const size_t *)
#define JPI_KINDS(X) JPI_RECORDED_KINDS(X) JPI_UNRECORDED_KINDS(X)

/* No algorithm takes these. Kinds of one type differ in other languages. */
#define JPI_OTHER_KINDS(X) \
    X(nothing, void) \
    X(status, jp_status) \
    X(context, jp_context *) \
    X(const_context, const jp_context *) \
    X(out_context, jp_context **) \
    X(text, const char *) \
    X(optional_text, const char *) \
    X(name, const char *) /* read at once, and not borrowed */ \
    X(flag, bool) \
    X(unsigned, unsigned) \
    X(out_unsigned, unsigned *) \
    X(out_size, size_t *) \
    X(int64, int64_t) \
    X(uint64, uint64_t) \
    X(setting, uint64_t) \
    X(stride, ptrdiff_t) \
    X(counter, jp_counter) \
    X(address, void *) \
    X(const_address, const void *) \
    X(out_address, void **) \
    X(buffer, void *) /* on the host, and done with on return */ \
    X(const_buffer, const void *) \
    X(allocator, const jp_allocator *) \
    X(type_by_value, jp_type) \
    X(type_to_fill, jp_type *) \
    X(out_type, const jp_type **) \
    X(borrowed_view, const jp_view *) \
    X(types, const jp_type *const *) \
    X(kernel_argument, jp_argument)

#define JPI_KIND_TYPE(kind, type) typedef type jpi_##kind##_parameter;
JPI_KINDS(JPI_KIND_TYPE)
JPI_OTHER_KINDS(JPI_KIND_TYPE)
#define JPI_KIND_ENUMERATOR(kind, type) JPI_KIND_##kind,
enum jpi_kind { JPI_KINDS(JPI_KIND_ENUMERATOR) };

enum { JPI_RECORD_FORMAT = 1, JPI_MOST_PARAMETERS = 12 };

struct jpi_function {
    const char *name;
    struct jpi_parameter {
        enum jpi_kind kind;
        const char *name; /* NULL after the last */
    } parameters[JPI_MOST_PARAMETERS];
};
#define JPI_PARAMETER(kind, name) \
    { \
        JPI_KIND_##kind, #name \
    }
#define JPI_FUNCTION(function, ...) \
    { \
        "jp_" #function, \
        { \
            JPI_EACH(JPI_PARAMETER, __VA_ARGS__) \
        } \
    }

/* F(kind, name) for each of up to eleven parameters, with commas between. */
#define JPI_EACH(F, ...) \
    JPI_TWELFTH(__VA_ARGS__, JPI_EACH11, JPI_EACH10, JPI_EACH9, JPI_EACH8, JPI_EACH7, JPI_EACH6, JPI_EACH5, \
                JPI_EACH4, JPI_EACH3, JPI_EACH2, JPI_EACH1, ) \
    (F, __VA_ARGS__)
#define JPI_TWELFTH(a, b, c, d, e, f, g, h, i, j, k, twelfth, ...) twelfth
#define JPI_EACH1(F, first) F first
#define JPI_EACH2(F, first, ...) F first, JPI_EACH1(F, __VA_ARGS__)
#define JPI_EACH3(F, first, ...) F first, JPI_EACH2(F, __VA_ARGS__)
#define JPI_EACH4(F, first, ...) F first, JPI_EACH3(F, __VA_ARGS__)
#define JPI_EACH5(F, first, ...) F first, JPI_EACH4(F, __VA_ARGS__)
#define JPI_EACH6(F, first, ...) F first, JPI_EACH5(F, __VA_ARGS__)
#define JPI_EACH7(F, first, ...) F first, JPI_EACH6(F, __VA_ARGS__)
#define JPI_EACH8(F, first, ...) F first, JPI_EACH7(F, __VA_ARGS__)
#define JPI_EACH9(F, first, ...) F first, JPI_EACH8(F, __VA_ARGS__)
#define JPI_EACH10(F, first, ...) F first, JPI_EACH9(F, __VA_ARGS__)
#define JPI_EACH11(F, first, ...) F first, JPI_EACH10(F, __VA_ARGS__)

#define JPI_DECLARATION(kind, name) jpi_##kind##_parameter name

/* jp_sort's work is done by jpi_run_sort, which has the same parameters. Its ctx is not NULL, and
 * ctx->function is the name of the public function that the program called. */
#define ALGORITHM(name, ...) \
    jp_status jpi_run_##name(jp_context *ctx, JPI_EACH(JPI_DECLARATION, __VA_ARGS__));
#include "lib/api/functions.def"

#endif
