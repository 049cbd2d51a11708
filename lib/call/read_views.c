/* From the caller's views to a description's. */
#include <inttypes.h>
#include <string.h>

#include "lib/call/call.h"

const struct jpi_view jpi_no_view = {.kind = JPI_VIEW_NONE, .type = JPI_NUMBER(U8)};

static const char *const constructors[] = {
    [JPI_VIEW_CONSTANT] = "jp_constant",     [JPI_VIEW_COUNTING] = "jp_counting",
    [JPI_VIEW_DISCARD] = "jp_discard",       [JPI_VIEW_RESULT] = "jp_result",
    [JPI_VIEW_MAP_OUTPUT] = "jp_map_output", [JPI_VIEW_MAP] = "jp_map",
    [JPI_VIEW_INDEXED] = "jp_indexed"};

static inline const struct jpi_view *keep(struct jpi_call *call, struct jpi_view view)
{
    view.parts = view.count ? jpi_keep_node(call, view.parts, view.count * sizeof *view.parts) : NULL;
    const struct jpi_view *kept = jpi_keep_node(call, &view, sizeof view);
    return kept ? kept : &jpi_no_view;
}

static void read_memory(struct jpi_call *call, struct jpi_view *view, const struct jpi_view_record *record,
                        const struct jpi_reach *reach)
{
    int64_t stride = view->kind == JPI_VIEW_STRIDED ? record->stride : (int64_t)view->type->size;
    jpi_add_access(call, view->type, record->address, stride, reach);
    view->at = jpi_add_word(call, record->address);
    if (view->kind == JPI_VIEW_STRIDED)
        jpi_add_word(call, stride);
    if (reach->use == JPI_AS_COUNT)
        jpi_add_count_in_memory(call, view, record->address + reach->first * stride);
    else if (reach->use != JPI_WRITE)
        call->narrowest_read = jpi_min(call->narrowest_read, view->type->size);
}

static void read_counting(struct jpi_call *call, struct jpi_view *view, int64_t start,
                          const struct jpi_reach *reach)
{
    __int128 first = (__int128)start + reach->first;
    __int128 last = reach->backwards ? first - (reach->count - 1) : first + (reach->count - 1);
    if (!jpi_is_arithmetic(view->type))
        jpi_refuse(call, JP_ERROR_TYPE, "jp_counting needs a number type, not %s", JPI_NAME(view->type));
    else if (reach->count && (!jpi_holds(view->type, first) || !jpi_holds(view->type, last) ||
                              (!jpi_is_integer(view->type) && (first > INT64_MAX || last > INT64_MAX))))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "jp_counting from %" PRId64 " leaves the range of %s", start,
                   JPI_NAME(view->type));
    view->at = jpi_add_word(call, start);
}

static void read_result(struct jpi_call *call, struct jpi_view *view, void *host,
                        const struct jpi_reach *reach)
{
    if (!host && !call->ctx->reserving)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "jp_result's pointer is NULL");
    if (reach->count > 1 || reach->open_ended || reach->first > 0 || !reach->in_order)
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "jp_result holds one value, and more may be written; use jp_array");
    view->at = jpi_add_word(call, 0);
    if (jpi_has_room(call, call->result_count < JPI_MOST_ACCESSES))
        call->workspace->results[call->result_count++] = (struct jpi_result){
            host, view->type->size, 0, view->at, reach->may_be_skipped || reach->count == 0};
}

static void read_leaf(struct jpi_call *call, struct jpi_view *view, const struct jpi_view_record *record,
                      const struct jpi_reach *reach)
{
    view->type = jpi_read_type(call, record->type);
    if (view->kind == JPI_VIEW_ARRAY || view->kind == JPI_VIEW_STRIDED) {
        read_memory(call, view, record, reach);
    } else if (view->kind == JPI_VIEW_COUNTING) {
        read_counting(call, view, (int64_t)record->address, reach);
    } else if (view->kind == JPI_VIEW_RESULT) {
        read_result(call, view, (void *)record->address, reach);
    } else if (view->kind == JPI_VIEW_CONSTANT) {
        if (!record->address)
            jpi_refuse(call, JP_ERROR_ARGUMENT, "jp_constant's value is NULL");
        jpi_limit_operand(call, view->type, "a constant");
        view->at = jpi_add_value(call, (const void *)record->address, view->type->size, view->type->align);
    }
}

/* Every matrix that the reach touches, whole. */
static struct jpi_reach reach_of_matrices(struct jpi_call *call, uint64_t rows, uint64_t columns,
                                          struct jpi_reach reach)
{
    uint64_t size, low = reach.backwards ? reach.first - (reach.count - 1) : reach.first, end;
    if (__builtin_mul_overflow(rows, columns, &size) || size == 0 ||
        __builtin_mul_overflow((low + reach.count - 1) / size + 1, size, &end)) {
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "jp_transpose cannot give items of %" PRIu64 " rows and %" PRIu64 " columns", rows,
                   columns);
        return reach;
    }
    reach.first = low - low % size;
    reach.count = end - reach.first;
    reach.backwards = reach.in_order = false;
    reach.use = reach.use == JPI_AS_COUNT ? JPI_READ : reach.use;
    return reach;
}

/* What the view's part at `index` is used for. */
static struct jpi_reach reach_inside(struct jpi_call *call, const struct jpi_view_record *record,
                                     size_t index, struct jpi_reach reach)
{
    if (record->kind == JPI_VIEW_PERMUTE && index == 0)
        return (struct jpi_reach){reach.use == JPI_AS_COUNT ? JPI_READ : reach.use, .count = reach.count > 0};
    reach.is_reordered |= record->kind == JPI_VIEW_REVERSE || record->kind == JPI_VIEW_TRANSPOSE;
    if (record->kind == JPI_VIEW_TRANSPOSE && reach.count)
        return reach_of_matrices(call, record->length, record->columns, reach);
    if (record->kind == JPI_VIEW_PERMUTE && reach.use == JPI_WRITE)
        reach.use = JPI_READ;
    if (record->kind == JPI_VIEW_REVERSE && reach.count) {
        uint64_t needed = reach.first + (reach.backwards ? 1 : reach.count);
        if (needed > record->length)
            jpi_refuse(call, JP_ERROR_ARGUMENT,
                       "jp_reverse was given %" PRIu64 " items, and %" PRIu64 " are used", record->length,
                       needed);
        reach.first = record->length - 1 - reach.first;
        reach.backwards = !reach.backwards;
    }
    return reach;
}

/* Completes a view whose parts have been read. */
static void read_adaptor(struct jpi_call *call, struct jpi_view *view, const struct jpi_view_record *record,
                         bool written)
{
    const struct jpi_type *types[JPI_MOST_OPERANDS];
    for (size_t i = 0; i < view->count; i++)
        types[i] = view->parts[i]->type;
    view->type = view->parts[0]->type;
    switch (view->kind) {
    case JPI_VIEW_MAP:
        view->type = jpi_read_type(call, record->type);
        view->op = jpi_read_op(call, record->op, JPI_OP_DEFAULT, types, view->count, view->type);
        break;
    case JPI_VIEW_MAP_OUTPUT:
        view->type = jpi_read_type(call, record->type);
        view->op = jpi_read_op(call, record->op, JPI_OP_DEFAULT, &view->type, 1, view->parts[0]->type);
        break;
    case JPI_VIEW_ZIP:
        view->kind = written ? JPI_VIEW_ZIP_OUTPUT : JPI_VIEW_ZIP;
        view->type = record->type ? jpi_read_type(call, record->type) : jpi_tuple(call, types, view->count);
        break;
    case JPI_VIEW_INDEXED:
        view->type = jpi_indexed(call, view->type);
        break;
    case JPI_VIEW_REVERSE:
        view->at = jpi_add_word(call, record->length);
        break;
    case JPI_VIEW_TRANSPOSE:
        view->at = jpi_add_word(call, record->length);
        jpi_add_word(call, record->columns);
        break;
    default:
        if (!jpi_is_integer(view->parts[view->count - 1]->type))
            jpi_refuse(call, JP_ERROR_TYPE, "jp_permute's indices are %s, not integers",
                       JPI_NAME(view->parts[view->count - 1]->type));
    }
}

static void check_direction(struct jpi_call *call, enum jpi_view_kind kind, bool written)
{
    bool write_only = kind == JPI_VIEW_DISCARD || kind == JPI_VIEW_RESULT || kind == JPI_VIEW_MAP_OUTPUT;
    bool read_only = kind == JPI_VIEW_CONSTANT || kind == JPI_VIEW_COUNTING || kind == JPI_VIEW_MAP ||
                     kind == JPI_VIEW_INDEXED;
    if (kind == JPI_VIEW_NONE)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "a view is needed here, not JP_NONE");
    else if (written ? read_only : write_only)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s cannot be %s", constructors[kind],
                   written ? "written" : "read");
}

static void refuse_faulty(struct jpi_call *call, enum jpi_view_fault fault)
{
    if (fault == JPI_VIEW_NO_PARTS)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "jp_zip or jp_map_n was given NULL, or a count of 0");
    else if (fault == JPI_VIEW_BORROWS_NULL)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "jp_borrow was given NULL");
    else if (fault == JPI_VIEW_TOO_MANY_PARTS)
        jpi_refuse(call, JP_ERROR_LIMIT, "jp_zip and jp_map_n take at most %d views", JPI_MOST_OPERANDS);
    else if (fault == JPI_VIEW_OUT_OF_ROOM)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "the view is out of room, which is about a zip of 16 arrays under two maps; "
                   "give its parts through jp_borrow");
    else
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "the view, or one inside it, is all zero or was made by no constructor");
}

/* NULL once the call has failed. Borrowing lets a few views stand for very many, so this counts them. */
static inline const struct jpi_view_record *next_record(struct jpi_call *call, struct jpi_tape *tape,
                                                        unsigned depth)
{
    const struct jpi_view_record *record = jpi_tape_read(tape);
    if (depth > JPI_DEEPEST_VIEW)
        jpi_refuse(call, JP_ERROR_LIMIT, "views nest more than %d deep", JPI_DEEPEST_VIEW);
    else if (!record)
        refuse_faulty(call, JPI_VIEW_UNSET);
    else if (record->kind != JPI_VIEW_BORROWED && ++call->views_read > JPI_MOST_VIEWS)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "it is made of more than %d views; one that is borrowed counts each time", JPI_MOST_VIEWS);
    return call->status ? NULL : record;
}

/* Borrowing is no level of nesting, unless it leads straight to more borrowing. */
static bool open_borrowed(struct jpi_call *call, struct jpi_tape *tape, const struct jpi_tape *borrower,
                          const jp_view *view, unsigned *depth)
{
    enum jpi_view_fault fault;
    if (!jpi_tape_open(tape, view, &fault)) {
        refuse_faulty(call, fault);
        return false;
    }
    tape->borrower = borrower;
    for (; borrower; borrower = borrower->borrower)
        if (borrower->end == tape->end)
            jpi_refuse(call, JP_ERROR_ARGUMENT,
                       "a view borrows itself, in a cycle; keep each borrowed view in a variable of its own");
    *depth += jpi_tape_borrows_next(tape);
    return !call->status;
}

/* A view that the call does not use must still be sound, since it is recorded. */
static void skip_view(struct jpi_call *call, struct jpi_tape *tape, unsigned depth)
{
    const struct jpi_view_record *record = next_record(call, tape, depth);
    struct jpi_tape borrowed;
    if (record && record->kind == JPI_VIEW_BORROWED &&
        open_borrowed(call, &borrowed, tape, record->borrowed, &depth))
        skip_view(call, &borrowed, depth);
    for (size_t i = 0; record && i < record->count; i++)
        skip_view(call, tape, depth + 1);
}

static const struct jpi_view *read_view(struct jpi_call *call, struct jpi_tape *tape,
                                        const struct jpi_reach *reach, unsigned depth);

static const struct jpi_view *read_borrowed(struct jpi_call *call, const struct jpi_tape *borrower,
                                            const jp_view *view, const struct jpi_reach *reach,
                                            unsigned depth)
{
    struct jpi_tape tape;
    return open_borrowed(call, &tape, borrower, view, &depth) ? read_view(call, &tape, reach, depth)
                                                              : &jpi_no_view;
}

static const struct jpi_view *read_counted(struct jpi_call *call, struct jpi_tape *tape,
                                           const struct jpi_reach *reach, unsigned depth)
{
    if (reach->is_reordered)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "a counted view cannot be reversed or transposed");
    const struct jpi_view *view = read_view(call, tape, reach, depth);
    if (!reach->heeds_counts) {
        skip_view(call, tape, depth);
        return view;
    }
    bool operator_ran = call->operator_runs;
    call->operator_runs = true;
    jpi_add_count(call, read_view(call, tape, &(struct jpi_reach){JPI_AS_COUNT, .count = 1}, depth));
    call->operator_runs = operator_ran;
    return view;
}

static const struct jpi_view *read_view(struct jpi_call *call, struct jpi_tape *tape,
                                        const struct jpi_reach *reach, unsigned depth)
{
    const struct jpi_view_record *record = next_record(call, tape, depth);
    if (!record)
        return &jpi_no_view;
    if (record->kind == JPI_VIEW_BORROWED)
        return read_borrowed(call, tape, record->borrowed, reach, depth);
    if (record->kind == JPI_VIEW_COUNTED)
        return read_counted(call, tape, reach, depth + 1);
    check_direction(call, record->kind, reach->use == JPI_WRITE);
    /* Filled where it stays, since copying what was just stored would stall. */
    struct jpi_view *view = jpi_new_node(call->description, sizeof *view);
    if (!jpi_has_room(call, view))
        return &jpi_no_view;
    *view = (struct jpi_view){.kind = record->kind};
    if (record->count == 0) {
        read_leaf(call, view, record, reach);
        return call->status ? &jpi_no_view : view;
    }
    const struct jpi_view *parts[JPI_MOST_OPERANDS];
    for (size_t i = 0; i < record->count; i++) {
        struct jpi_reach inside = reach_inside(call, record, i, *reach);
        parts[i] = read_view(call, tape, &inside, depth + 1);
    }
    view->count = record->count;
    view->parts = jpi_keep_node(call, parts, view->count * sizeof *parts);
    if (view->parts)
        read_adaptor(call, view, record, reach->use == JPI_WRITE);
    return call->status ? &jpi_no_view : view;
}

static const struct jpi_view *read_argument(struct jpi_call *call, const char *argument, const jp_view *view,
                                            struct jpi_reach *reach)
{
    call->argument = argument;
    call->views_read = 0;
    struct jpi_tape tape;
    enum jpi_view_fault fault;
    if (!jpi_tape_open(&tape, view, &fault)) {
        refuse_faulty(call, fault);
        return &jpi_no_view;
    }
    reach->may_be_skipped = reach->use == JPI_WRITE_SOME;
    reach->use = reach->may_be_skipped ? JPI_WRITE : reach->use;
    reach->heeds_counts = reach->use != JPI_WRITE;
    call->operator_runs = reach->count > 0;
    const struct jpi_view *read = read_view(call, &tape, reach, 0);
    call->operator_runs = call->n > 0;
    return read;
}

const struct jpi_view *jpi_read_view(struct jpi_call *call, const char *argument, const jp_view *view,
                                     uint64_t count, enum jpi_use use)
{
    return read_argument(call, argument, view, &(struct jpi_reach){use, .count = count, .in_order = true});
}

const struct jpi_view *jpi_read_open_output(struct jpi_call *call, const char *argument, const jp_view *view,
                                            uint64_t most)
{
    return read_argument(
        call, argument, view,
        &(struct jpi_reach){JPI_WRITE_SOME, .count = most > 0, .in_order = true, .open_ended = most > 1});
}

bool jpi_is_none(const jp_view *view)
{
    struct jpi_tape tape;
    enum jpi_view_fault fault;
    /* Reading the view refuses a longer chain. */
    for (unsigned depth = 0; depth <= JPI_DEEPEST_VIEW; depth++) {
        if (memcmp(view, &JP_NONE, 2 * sizeof(uint64_t)) == 0)
            return true;
        const struct jpi_view_record *record =
            jpi_tape_open(&tape, view, &fault) && jpi_tape_borrows_next(&tape) ? jpi_tape_read(&tape) : NULL;
        if (!record)
            break;
        view = record->borrowed;
    }
    return false;
}

const struct jpi_view *jpi_map(struct jpi_call *call, const struct jpi_view *const *inputs, size_t count,
                               const struct jpi_op *op)
{
    return keep(call, (struct jpi_view){JPI_VIEW_MAP, 0, op->result, op, inputs, count});
}

const struct jpi_view *jpi_with_parts(struct jpi_call *call, const struct jpi_view *view,
                                      const struct jpi_view *const *parts)
{
    struct jpi_view changed = *view;
    changed.parts = parts;
    return keep(call, changed);
}

const struct jpi_view *jpi_list(struct jpi_call *call, const struct jpi_view *const *views, size_t count)
{
    return keep(call, (struct jpi_view){JPI_VIEW_LIST, 0, JPI_NUMBER(U8), NULL, views, count});
}

void jpi_require_conversion(struct jpi_call *call, const char *argument, const struct jpi_type *from,
                            const struct jpi_type *to, enum jpi_conversion how)
{
    if (jpi_converts(from, to, how))
        return;
    call->argument = argument;
    const char *advice = "";
    if (jpi_converts(from, to, JPI_AS_IN_C))
        advice = how == JPI_EXACTLY ? " exactly; jp_map with JP_IDENTITY converts anyway"
                                    : " without losing range; jp_map with JP_IDENTITY converts anyway";
    else if (to->kind == JPI_TYPE_INDEXED && from->kind != JPI_TYPE_INDEXED)
        advice = "; wrap the view in jp_indexed";
    else if (from->kind == JPI_TYPE_USER && to->kind == JPI_TYPE_USER && from->name == to->name)
        advice = "; two descriptors of that name differ in source, size or alignment";
    jpi_refuse(call, JP_ERROR_TYPE, "%s does not convert to the output's %s%s", JPI_NAME(from), JPI_NAME(to),
               advice);
}

const struct jpi_view *jpi_input_as(struct jpi_call *call, const struct jpi_view *input,
                                    const struct jpi_type *type)
{
    return input->type == type ? input : jpi_map(call, &input, 1, jpi_conversion(call, input->type, type));
}

const struct jpi_view *jpi_output_as(struct jpi_call *call, const struct jpi_view *output,
                                     const struct jpi_type *type)
{
    if (output->type == type)
        return output;
    return keep(call, (struct jpi_view){JPI_VIEW_MAP_OUTPUT, 0, type,
                                        jpi_conversion(call, type, output->type), &output, 1});
}

const struct jpi_view *jpi_reversed(struct jpi_call *call, const struct jpi_view *view, uint64_t length)
{
    return keep(call,
                (struct jpi_view){JPI_VIEW_REVERSE, jpi_add_word(call, length), view->type, NULL, &view, 1});
}

const struct jpi_view *jpi_constant_u64(struct jpi_call *call, uint64_t value)
{
    return keep(call,
                (struct jpi_view){JPI_VIEW_CONSTANT, jpi_add_word(call, value), .type = JPI_NUMBER(U64)});
}

const struct jpi_view *jpi_as_counts(struct jpi_call *call, const struct jpi_view *output, uint64_t most)
{
    if (!jpi_is_integer(output->type))
        jpi_refuse(call, JP_ERROR_TYPE, "it takes integers, not %s", JPI_NAME(output->type));
    else if (!jpi_holds(output->type, most))
        jpi_refuse(call, JP_ERROR_TYPE, "%s cannot hold %" PRIu64 "; use a wider type",
                   JPI_NAME(output->type), most);
    return jpi_output_as(call, output, JPI_NUMBER(U64));
}

uint64_t jpi_word_of(const struct jpi_call *call, const struct jpi_view *view, size_t index)
{
    uint64_t word;
    memcpy(&word, call->workspace->argument.values + view->at + index * sizeof word, sizeof word);
    return word;
}

uint64_t jpi_array_address(const struct jpi_call *call, const struct jpi_view *view)
{
    return jpi_is_array(view) ? jpi_word_of(call, view, 0) : 0;
}
