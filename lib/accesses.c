/* The memory that a call's arguments reach, as far as the host can see it. */
#include <inttypes.h>

#include "lib/call.h"


void jpi_add_access(struct jpi_call *call, const struct jpi_type *type, uint64_t base, uint64_t first, struct jpi_access access)
{
    struct jpi_span *span = &access.span;
    if (span->count == 0 || (!base && call->ctx->reserving))
        return;
    __int128 start = base + (__int128)first * span->stride;
    span->stride = access.backwards ? (int64_t)-(uint64_t)span->stride : span->stride;
    __int128 last = start + (__int128)(span->count - 1) * span->stride;
    if (!base)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the array is NULL");
    else if ((base | span->stride) & (type->align - 1))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the %s is not aligned to the %zu bytes that %s needs",
                   base & (type->align - 1) ? "address" : "stride", type->align, JPI_NAME(type));
    else if (start < 0 || last < 0 || start > INT64_MAX || last > INT64_MAX)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%" PRIu64 " items run past the end of the address space", span->count);
    else if (access.use == JPI_WRITE && span->count > 1 && imaxabs(span->stride) < (intmax_t)type->size)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "its items overlap, since the stride is less than their %zu bytes", type->size);
    if (!jpi_has_room(call, call->access_count < JPI_MOST_ACCESSES))
        return;
    access.argument = call->argument;
    span->address = (uint64_t)start;
    span->size = type->size;
    call->workspace->accesses[call->access_count++] = access;
}

static bool identical(const struct jpi_access *a, const struct jpi_access *b)
{
    return a->in_order && b->in_order && a->span.address == b->span.address && a->span.size == b->span.size &&
           (a->span.stride == b->span.stride || (a->span.count == 1 && b->span.count == 1));
}

void jpi_check_overlap(struct jpi_call *call)
{
    /* Reserving covers the worst case. */
    call->in_place = call->ctx->reserving;
    const struct jpi_access *accesses = call->workspace->accesses, *end = accesses + call->access_count;
    for (const struct jpi_access *written = accesses; written < end; written++) {
        for (const struct jpi_access *other = accesses; written->use == JPI_WRITE && other < end; other++) {
            if (other == written || !jpi_spans_overlap(written->span, other->span))
                continue;
            call->in_place = true;
            call->argument = NULL;
            if (other->use != JPI_IN_PLACE || !identical(written, other))
                jpi_refuse(call, JP_ERROR_ARGUMENT, "%s overlaps %s%s", written->argument,
                           other->argument == written->argument ? "itself" : other->argument,
                           other->use == JPI_IN_PLACE ? "; to work in place, the two must be identical" : "");
        }
    }
}
