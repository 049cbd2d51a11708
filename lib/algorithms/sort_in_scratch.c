#include "lib/algorithms/sort_in_scratch.h"

#define TYPE_OF_NUMBER(NAME, name, ...) &jp_type_##name,
static const jp_type *const types[] = {JP_NUMBERS(TYPE_OF_NUMBER)};

static jp_status radix_sort(jp_context *ctx, const void *arguments)
{
    const struct jpi_sort_in_scratch *sort = arguments;
    jp_view keys = jp_borrow(&sort->keys); /* the caller's view may have no room for a count */
    if (sort->is_counted)
        keys = jp_counted(keys, jp_array((void *)sort->count, JP_U64));
    return jpi_run_radix_sort(ctx, keys, sort->values,
                              jp_array((void *)sort->sorted_keys, types[sort->key_number]),
                              jp_array((void *)sort->sorted_values, types[sort->value_number]), sort->n,
                              &(jp_radix_options){.begin_bit = sort->begin_bit, .end_bit = sort->end_bit});
}

static struct jpi_inner_call as_call(const struct jpi_sort_in_scratch *sort)
{
    return (struct jpi_inner_call){"jp_radix_sort", radix_sort, sort};
}

void jpi_plan_sort_in_scratch(struct jpi_call *call, struct jpi_sort_in_scratch *sort)
{
    if (call->status)
        return;
    sort->keys_at = jpi_carve(call, sort->n, types[sort->key_number]->size);
    sort->values_at = jpi_carve(call, sort->n, types[sort->value_number]->size);
    sort->own_at = jpi_carve_inner_call(call, as_call(sort));
}

void jpi_launch_sort_in_scratch(struct jpi_call *call, struct jpi_sort_in_scratch *sort)
{
    sort->sorted_keys = call->scratch + sort->keys_at;
    sort->sorted_values = call->scratch + sort->values_at;
    jpi_make_inner_call(call, as_call(sort), sort->own_at);
}
