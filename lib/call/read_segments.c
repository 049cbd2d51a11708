/* From the caller's segments to a description's. */
#include <inttypes.h>

#include "lib/call/call.h"

static const struct jpi_segments_record *record_of(const jp_segments *segments)
{
    return (const struct jpi_segments_record *)segments;
}

const jp_view *jpi_head_flags_of(const jp_segments *segments)
{
    const struct jpi_segments_record *record = record_of(segments);
    return record->kind == JPI_HEAD_FLAGS && !jpi_has_second_view(record) ? record->views : NULL;
}

static const struct jpi_view *read_bounds(struct jpi_call *call, const char *name, const jp_view *view,
                                          uint64_t count)
{
    const struct jpi_view *bounds = jpi_read_view(call, name, view, count, JPI_READ);
    if (!jpi_is_integer(bounds->type))
        jpi_refuse(call, JP_ERROR_TYPE, "they are %s, not integers", JPI_NAME(bounds->type));
    return bounds;
}

struct jpi_segments jpi_pass_segments(struct jpi_call *call, const jp_segments *segments)
{
    const struct jpi_segments_record *record = record_of(segments);
    const struct jpi_view *begins = &jpi_no_view, *ends = &jpi_no_view, *length = &jpi_no_view;
    uint64_t count = jpi_limit_count(call, "the count of segments", record->count) ? record->count : 0;
    size_t others_counts = call->waiting_counts;
    call->argument = "segments";
    if (record->kind == JPI_OFFSETS) {
        begins = read_bounds(call, "the segments' offsets", &record->views[0], count ? count + 1 : 0);
        if (call->waiting_counts > others_counts)
            jpi_refuse(call, JP_ERROR_ARGUMENT, "they cannot be counted; use jp_counted_segments");
    } else if (record->kind == JPI_RANGES) {
        begins = read_bounds(call, "the segments' begins", &record->views[0], count);
        ends = read_bounds(call, "the segments' ends", &record->views[1], count);
    } else if (record->kind == JPI_FIXED) {
        if (count && record->length > call->n / count)
            jpi_refuse(call, JP_ERROR_ARGUMENT,
                       "%" PRIu64 " of length %" PRIu64 " do not fit in n = %zu items", count, record->length,
                       call->n);
        length = jpi_constant_u64(call, record->length);
    } else if (record->kind == JPI_HEAD_FLAGS && jpi_has_second_view(record)) {
        jpi_refuse(call, JP_ERROR_ARGUMENT, "head flags have no count of segments; count the items instead");
    } else {
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   record->kind == JPI_HEAD_FLAGS ? "jp_head_flags is for scans only; use jp_offsets"
                                                  : "they are all zero, or were made by no constructor");
    }
    if (record->kind != JPI_RANGES && jpi_has_second_view(record))
        jpi_read_view(call, "segments", &record->views[1], count, JPI_READ);
    bool is_counted = jpi_pass_later_counts(call, "segment_counts", others_counts);
    jpi_pass_view(call, "segment_begins", begins);
    jpi_pass_view(call, "segment_ends", ends);
    jpi_pass_view(call, "segment_length", length);
    if (call->status || count == 0)
        return (struct jpi_segments){.is_counted = is_counted};
    bool fixed = record->kind == JPI_FIXED;
    return (struct jpi_segments){count, fixed ? record->length : call->n, fixed, is_counted};
}
