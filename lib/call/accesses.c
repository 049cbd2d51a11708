/* The memory that a call's arguments reach, as far as the host can see it. */
#include <inttypes.h>

#include "lib/call/call.h"

static bool advance(uint64_t address, uint64_t items, int64_t stride, int64_t *reached)
{
    return !__builtin_mul_overflow(items, stride, reached) &&
           !__builtin_add_overflow(address, *reached, reached) && *reached >= 0;
}

void jpi_add_access(struct jpi_call *call, const struct jpi_type *type, uint64_t base, int64_t stride,
                    const struct jpi_reach *reach)
{
    if (reach->count == 0 || (!base && call->ctx->reserving))
        return;
    bool several = reach->count > 1 || reach->open_ended;
    int64_t step = reach->backwards ? (int64_t) - (uint64_t)stride : stride, start, last;
    if (!base)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the array is NULL");
    else if ((base | stride) & (type->align - 1))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the %s is not aligned to the %zu bytes that %s needs",
                   base & (type->align - 1) ? "address" : "stride", type->align, JPI_NAME(type));
    else if (!advance(base, reach->first, stride, &start) || !advance(start, reach->count - 1, step, &last))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%" PRIu64 " items run past the end of the address space",
                   reach->count);
    else if (reach->use == JPI_WRITE && several && imaxabs(stride) < (intmax_t)type->size)
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "its items overlap, since the stride is less than their %zu bytes", type->size);
    else if (jpi_has_room(call, call->access_count < JPI_MOST_ACCESSES))
        call->workspace->accesses[call->access_count++] =
            (struct jpi_access){call->argument,
                                reach->use,
                                reach->in_order,
                                {start, several ? step : 0, type->size, reach->count}};
}

static bool identical(const struct jpi_access *a, const struct jpi_access *b)
{
    return a->in_order && b->in_order && a->span.address == b->span.address && a->span.size == b->span.size &&
           a->span.stride == b->span.stride;
}

void jpi_check_overlap(struct jpi_call *call)
{
    /* Reserving covers the worst case. */
    call->in_place = call->ctx->reserving;
    const struct jpi_access *accesses = call->workspace->accesses, *end = accesses + call->access_count;
    for (const struct jpi_access *written = accesses; written < end; written++) {
        for (const struct jpi_access *other = accesses; written->use == JPI_WRITE && other < end; other++) {
            if (other == written || other->use == JPI_AS_COUNT ||
                !jpi_spans_overlap(written->span, other->span))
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
