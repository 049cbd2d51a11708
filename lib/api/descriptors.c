/* The constructors of descriptors. They only record; a call checks what they recorded. */
#include "lib/api/descriptors.h"

#include <string.h>

#include "lib/base/sizes.h"

#define DEFINE_TYPE(NAME, name, spelling, bytes) \
    const jp_type jp_type_##name = {spelling, NULL, bytes, JP_NUMBER_ALIGN(NAME, bytes), NULL, {0}};
JP_NUMBERS(DEFINE_TYPE)

#define LIST_TYPE(NAME, name, ...) {#name, &jp_type_##name},
static const struct {
    const char *name;
    const jp_type *type;
} numbers[] = {JP_NUMBERS(LIST_TYPE)};

const jp_type *jp_builtin_type(const char *name)
{
    for (size_t i = 0; name && i < JPI_COUNT(numbers); i++)
        if (strcmp(name, numbers[i].name) == 0)
            return numbers[i].type;
    return NULL;
}

enum jp_number jpi_number_of(const jp_type *type)
{
    if (type->source || !type->name)
        return JP_NOT_A_NUMBER;
    for (size_t i = 0; i < JPI_COUNT(numbers); i++)
        if (strcmp(type->name, numbers[i].type->name) == 0)
            return i;
    return JP_NOT_A_NUMBER;
}

static const char indexed_name[] = "jp_indexed_type"; /* known by its address */

jp_type jp_indexed_type(const jp_type *value)
{
    size_t align = jpi_max(value ? value->align : 0, sizeof(uint64_t));
    return (jp_type){indexed_name, NULL, align + jpi_round_up(value ? value->size : 0, align),
                     align,        NULL, {(uintptr_t)value}};
}

const jp_type *jpi_indexed_value_of(const jp_type *type, bool *is_indexed)
{
    *is_indexed = type->name == indexed_name;
    return (const jp_type *)(uintptr_t)type->reserved[0];
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the constants put a record's first byte in a word");
#define DEFINE_OP(NAME, name) const jp_op JP_##NAME = {{JPI_OP_##NAME}};
JPI_BUILTIN_OPS(DEFINE_OP)

struct jpi_op_record jpi_op_record_of(const jp_op *op)
{
    struct jpi_op_record record;
    memcpy(&record, op, sizeof record);
    return record;
}

static jp_op op_from(struct jpi_op_record record)
{
    jp_op op = {{0}};
    memcpy(&op, &record, sizeof record);
    return op;
}

jp_op jp_builtin_op(const char *name)
{
    for (size_t kind = JPI_OP_DEFAULT; name && kind < JPI_COUNT(jpi_builtin_names); kind++)
        if (strcmp(name, jpi_builtin_names[kind]) == 0)
            return (jp_op){{kind}};
    return (jp_op){{JPI_OP_INVALID}};
}

/* In whole words, as leaf() is. */
static jp_op snippet(enum jpi_op_kind kind, const char *name_text, const char *source_text)
{
    enum { LOW = 8 * offsetof(struct jpi_op_record, name), HIGH = 64 - LOW };
    uint64_t name = (uintptr_t)name_text, source = (uintptr_t)source_text;
    return (jp_op){{kind | name << LOW, name >> HIGH | source << LOW, source >> HIGH}};
}

jp_op jp_expr(const char *expression)
{
    return snippet(JPI_OP_EXPRESSION, NULL, expression);
}

jp_op jp_function(const char *name, const char *source)
{
    return snippet(JPI_OP_FUNCTION, name, source);
}

jp_op jp_using(jp_op op, const jp_type *const *uses)
{
    struct jpi_op_record record = jpi_op_record_of(&op);
    record.uses = uses;
    return op_from(record);
}

static jp_op with_state(const jp_op *op, enum jpi_state_kind kind, const void *state, const jp_type *type)
{
    struct jpi_op_record record = jpi_op_record_of(op);
    record.state_kind = kind;
    record.state = state;
    record.state_type = type;
    return op_from(record);
}

jp_op jp_bind(jp_op op, const void *host_state, const jp_type *type)
{
    return with_state(&op, JPI_STATE_VALUE, host_state, type);
}

jp_op jp_bind_array(jp_op op, const void *device, const jp_type *type)
{
    return with_state(&op, JPI_STATE_ARRAY, device, type);
}

jp_op jp_not(jp_op predicate)
{
    struct jpi_op_record record = jpi_op_record_of(&predicate);
    record.negated = !record.negated;
    return op_from(record);
}

/* A view's first word is its tape's size, and the rest is the tape. */
enum { TAPE_ROOM = sizeof(jp_view) - sizeof(uint64_t) };

#define BEFORE(field) offsetof(struct jpi_view_record, field)
static const uint8_t record_sizes[] = {
    [JPI_VIEW_NONE] = BEFORE(type),
    [JPI_VIEW_ARRAY] = BEFORE(stride),
    [JPI_VIEW_STRIDED] = BEFORE(stride) + sizeof(int64_t),
    [JPI_VIEW_CONSTANT] = BEFORE(stride),
    [JPI_VIEW_COUNTING] = BEFORE(stride),
    [JPI_VIEW_DISCARD] = BEFORE(address),
    [JPI_VIEW_RESULT] = BEFORE(stride),
    [JPI_VIEW_MAP] = sizeof(struct jpi_view_record),
    [JPI_VIEW_MAP_OUTPUT] = sizeof(struct jpi_view_record),
    [JPI_VIEW_ZIP] = BEFORE(address),
    [JPI_VIEW_INDEXED] = BEFORE(type),
    [JPI_VIEW_REVERSE] = BEFORE(address),
    [JPI_VIEW_PERMUTE] = BEFORE(type),
    [JPI_VIEW_TRANSPOSE] = BEFORE(stride),
    [JPI_VIEW_COUNTED] = BEFORE(type),
    [JPI_VIEW_BORROWED] = BEFORE(address),
};

bool jpi_tape_open(struct jpi_tape *tape, const jp_view *view, enum jpi_view_fault *fault)
{
    uint64_t size = view->private_[0];
    *fault = size >= JPI_VIEW_NO_PARTS && size <= JPI_VIEW_OUT_OF_ROOM ? size : JPI_VIEW_UNSET;
    if (size == 0 || size > TAPE_ROOM)
        return false;
    tape->next = (const unsigned char *)&view->private_[1];
    tape->end = tape->next + size;
    tape->borrower = NULL;
    return true;
}

const struct jpi_view_record *jpi_tape_read(struct jpi_tape *tape)
{
    size_t size =
        tape->next < tape->end && *tape->next < JPI_COUNT(record_sizes) ? record_sizes[*tape->next] : 0;
    if (size == 0 || size > (size_t)(tape->end - tape->next))
        return NULL;
    const struct jpi_view_record *record = (const struct jpi_view_record *)tape->next;
    tape->next += size;
    return record->count <= JPI_MOST_OPERANDS ? record : NULL;
}

static jp_view faulty(enum jpi_view_fault fault)
{
    return (jp_view){{fault}};
}

/* Made in its caller's place and in whole words, since reading back bytes that were just stored would stall.
 * These are a good part of a warm call's cost. */
__attribute__((always_inline)) static inline jp_view leaf(struct jpi_view_record record)
{
    enum { LOW = 8 * BEFORE(type), HIGH = 64 - LOW };
    uint64_t type = (uintptr_t)record.type, address = record.address, stride = record.stride;
    return (jp_view){{record_sizes[record.kind], record.kind | type << LOW, type >> HIGH | address << LOW,
                      address >> HIGH | stride << LOW, stride >> HIGH}};
}

static jp_view around(struct jpi_view_record record, const jp_view *parts, size_t count)
{
    if (!parts || count == 0 || count > JPI_MOST_OPERANDS)
        return faulty(parts && count ? JPI_VIEW_TOO_MANY_PARTS : JPI_VIEW_NO_PARTS);
    record.count = count;
    jp_view view = {{record_sizes[record.kind]}};
    memcpy(&view.private_[1], &record, record_sizes[record.kind]);
    for (size_t i = 0; i < count; i++) {
        struct jpi_tape part;
        enum jpi_view_fault fault;
        if (!jpi_tape_open(&part, &parts[i], &fault))
            return faulty(fault);
        size_t size = part.end - part.next;
        if (size > TAPE_ROOM - view.private_[0])
            return faulty(JPI_VIEW_OUT_OF_ROOM);
        memcpy((char *)&view.private_[1] + view.private_[0], part.next, size);
        view.private_[0] += size;
    }
    return view;
}

#define RECORD(KIND, ...) ((struct jpi_view_record){.kind = JPI_VIEW_##KIND, __VA_ARGS__})

const jp_view JP_NONE = {{BEFORE(type), JPI_VIEW_NONE}};

jp_view jp_none(void)
{
    return JP_NONE;
}

jp_view jp_array(const void *device, const jp_type *type)
{
    return leaf(RECORD(ARRAY, .type = type, .address = (uintptr_t)device));
}

jp_view jp_strided(const void *device, const jp_type *type, ptrdiff_t stride_bytes)
{
    return leaf(RECORD(STRIDED, .type = type, .address = (uintptr_t)device, .stride = stride_bytes));
}

jp_view jp_constant(const void *host_value, const jp_type *type)
{
    return leaf(RECORD(CONSTANT, .type = type, .address = (uintptr_t)host_value));
}

jp_view jp_counting(int64_t first, const jp_type *type)
{
    return leaf(RECORD(COUNTING, .type = type, .address = first));
}

jp_view jp_discard(const jp_type *type)
{
    return leaf(RECORD(DISCARD, .type = type));
}

jp_view jp_result(void *host, const jp_type *type)
{
    return leaf(RECORD(RESULT, .type = type, .address = (uintptr_t)host));
}

jp_view jp_map(jp_view in, jp_op f, const jp_type *result)
{
    return around(RECORD(MAP, .type = result, .op = jpi_op_record_of(&f)), &in, 1);
}

jp_view jp_map_n(const jp_view *in, size_t count, jp_op f, const jp_type *result)
{
    return around(RECORD(MAP, .type = result, .op = jpi_op_record_of(&f)), in, count);
}

jp_view jp_map_output(jp_view out, jp_op f, const jp_type *accepts)
{
    return around(RECORD(MAP_OUTPUT, .type = accepts, .op = jpi_op_record_of(&f)), &out, 1);
}

jp_view jp_zip(const jp_view *fields, size_t count, const jp_type *as_struct)
{
    return around(RECORD(ZIP, .type = as_struct), fields, count);
}

jp_view jp_indexed(jp_view in)
{
    return around(RECORD(INDEXED), &in, 1);
}

jp_view jp_reverse(jp_view view, size_t n)
{
    return around(RECORD(REVERSE, .length = n), &view, 1);
}

jp_view jp_permute(jp_view view, jp_view indices)
{
    return around(RECORD(PERMUTE), (jp_view[]){view, indices}, 2);
}

jp_view jp_transpose(jp_view view, size_t rows, size_t columns)
{
    return around(RECORD(TRANSPOSE, .length = rows, .columns = columns), &view, 1);
}

jp_view jp_counted(jp_view view, jp_view count)
{
    return around(RECORD(COUNTED), (jp_view[]){view, count}, 2);
}

jp_view jp_borrow(const jp_view *view)
{
    return view ? leaf(RECORD(BORROWED, .borrowed = view)) : faulty(JPI_VIEW_BORROWS_NULL);
}

static jp_segments segments_from(struct jpi_segments_record record)
{
    jp_segments segments;
    _Static_assert(sizeof record == sizeof segments, "a record fills its descriptor");
    memcpy(&segments, &record, sizeof segments);
    return segments;
}

jp_segments jp_offsets(jp_view offsets, size_t count)
{
    return segments_from((struct jpi_segments_record){JPI_OFFSETS, count, .views = {offsets}});
}

jp_segments jp_ranges(jp_view begins, jp_view ends, size_t count)
{
    return segments_from((struct jpi_segments_record){JPI_RANGES, count, .views = {begins, ends}});
}

jp_segments jp_fixed(size_t length, size_t count)
{
    return segments_from((struct jpi_segments_record){JPI_FIXED, count, .length = length});
}

jp_segments jp_head_flags(jp_view flags)
{
    return segments_from((struct jpi_segments_record){JPI_HEAD_FLAGS, .views = {flags}});
}

jp_segments jp_counted_segments(jp_segments segments, jp_view count)
{
    struct jpi_segments_record record;
    memcpy(&record, &segments, sizeof record);
    record.views[1] =
        jp_counted(jpi_has_second_view(&record) ? record.views[1] : jp_counting(0, JP_U64), count);
    return segments_from(record);
}
