/* A sort's keys and values: where they lie between passes, and moving large ones once, by index. */
#ifndef JPI_SORT_COLUMNS_H
#define JPI_SORT_COLUMNS_H

#include "lib/call/call.h"
#include "lib/src_templates/device/sort_columns_interface.h"

/* Where a stage writes, after which so many are `left`. */
static inline struct jp_places jpi_stage_output(const struct jp_route *route, uint64_t left)
{
    return left % 2 ? route->spare : left ? route->second : route->to;
}

struct jpi_column {
    const struct jpi_view *in, *out;
    const struct jpi_type *carried; /* NULL if nothing is */
    size_t spare, second;           /* in scratch */
};

struct jpi_columns {
    struct jpi_column keys, values;
    enum jp_carrying carrying;
    bool has_gaps;                     /* some of the output may stay unwritten */
    struct jpi_extraction *extraction; /* NULL unless these stand for the caller's; see extracted_keys.h */

    /* For a gather. */
    bool in_place;
    unsigned gather_items, index_bytes, index_shift;
    size_t order, filled, low_bits;
};

/* device/by_index.h's and device/ticket.h's, for the algorithm's list. A radix sort needs the second. */
#define JPI_GATHER_KERNELS JPI_KERNEL(clear), JPI_KERNEL(gather), JPI_KERNEL(put_back)
#define JPI_COLUMN_KERNELS JPI_GATHER_KERNELS, JPI_KERNEL(extract_keys), JPI_KERNEL(complete_indices)

/* A sort's arguments, whose counts it passes. `values` is NULL for keys alone. */
struct jpi_columns jpi_read_columns(struct jpi_call *call, const jp_view *keys, const jp_view *values,
                                    const jp_view *out_keys, const jp_view *out_values, bool has_gaps);

/* What is worth carrying through many passes. `value` may be NULL. */
enum jp_carrying jpi_choose_carrying(const struct jpi_type *key, const struct jpi_type *value);
/* The size of device/sort_columns.h's record. */
size_t jpi_record_size(enum jp_carrying carrying, const struct jpi_type *key, const struct jpi_type *value);

static inline const struct jpi_type *jpi_type_or_null(const struct jpi_view *view)
{
    return view == &jpi_no_view ? NULL : view->type;
}

/* Passes the views. Follows the call's last view, since it checks their overlap. */
void jpi_pass_columns(struct jpi_call *call, struct jpi_columns *columns, enum jp_carrying carrying);
void jpi_carve_columns(struct jpi_call *call, struct jpi_columns *columns, uint64_t stages);
/* After jpi_prepare. */
struct jp_places jpi_input_places(const struct jpi_call *call, const struct jpi_columns *columns);
struct jp_places jpi_output_places(const struct jpi_call *call, const struct jpi_columns *columns);
/* These go before and after the stages. */
struct jp_route jpi_open_route(struct jpi_call *call, const struct jpi_columns *columns);
void jpi_close_route(struct jpi_call *call, const struct jpi_columns *columns);

/* The steps of a gather, of which the first follows jpi_check_overlap. In place, it overwrites all the
 * scratch that is carved before the second. */
void jpi_plan_gather(const struct jpi_call *call, struct jpi_columns *columns, size_t index_bytes);
void jpi_carve_order(struct jpi_call *call, struct jpi_columns *columns);
void jpi_launch_gather(struct jpi_call *call, const struct jpi_columns *columns);

#endif
