/* One call of an algorithm. In turn it describes its views, operators and settings, carves scratch, prepares,
 * launches and finishes.
 *
 * The first failure sticks, and the functions after it give harmless stand-ins. So an algorithm checks only
 * what jpi_begin and jpi_prepare give, and returns what jpi_finish gives. */
#ifndef JPI_CALL_H
#define JPI_CALL_H

#include "lib/api/descriptors.h"
#include "lib/api/functions.h"
#include "lib/base/sizes.h"
#include "lib/call/context.h"
#include "lib/call/overlap.h"
#include "lib/jit/types.h"
#include "lib/src_templates/platform/launch_interface.h"

enum {
    JPI_LARGEST_ITEM = 64 * 1024,
    JPI_LARGEST_OPERAND = 4 * 1024,
    JPI_LONGEST_TEXT = 1024 * 1024,
    JPI_VALUE_BYTES = 64 * 1024,
    JPI_MOST_ACCESSES = 1024,
    JPI_MOST_COUNTS = 256,
    JPI_SCRATCH_ALIGN = 256
};

/* How an argument is used. */
enum jpi_use {
    JPI_READ,
    JPI_IN_PLACE, /* an input that may be identical to an output */
    JPI_AS_COUNT, /* jp_counted's, which may lie in an output */
    JPI_WRITE,
    JPI_WRITE_SOME /* an output whose items may be left unwritten */
};

/* Which items of a view are used. Under a permute the host cannot know, and takes the first for all. */
struct jpi_reach {
    enum jpi_use use;
    uint64_t first, count;
    bool backwards, in_order;
    bool open_ended; /* more may follow, as the data decides */
    bool may_be_skipped;
    bool heeds_counts, is_reordered; /* what jp_counted means here */
};

struct jpi_workspace {
    struct jpi_description description;
    struct jpi_workload workload; /* its item_size is 0 for a call that has no settings */
    struct jpi_config config;     /* in use, with the defaults filled in */
    bool spans_families;          /* the public function loaded another family's module too */
    struct {
        _Alignas(16) struct jp_launch_header header;
        unsigned char values[JPI_VALUE_BYTES];
    } argument;
    struct jpi_access {
        const char *argument;
        enum jpi_use use;
        bool in_order;
        struct jpi_span span;
    } accesses[JPI_MOST_ACCESSES];
    struct jpi_result {
        void *host;
        size_t size, in_scratch, at;
        bool may_be_skipped;
    } results[JPI_MOST_ACCESSES];
    struct jpi_waiting_count { /* for jpi_pass_counts */
        const char *argument;
        const struct jpi_view *view;
    } waiting_counts[JPI_MOST_COUNTS];
    struct jpi_count_in_memory {
        uint64_t address, size;
        uint32_t at; /* of its view's address, among the values */
        bool is_saved;
        size_t in_scratch;
    } counts_in_memory[JPI_MOST_COUNTS];
    struct jpi_known_type {
        const jp_type *given;
        const struct jpi_type *type; /* NULL while its uses are being read */
    } known_types[JPI_MOST_ACCESSES];
};

struct jpi_call {
    jp_context *ctx;
    const char *function, *argument; /* for messages */
    jp_status status;
    size_t n;
    bool operator_runs; /* the one at hand: init's may, even where n is 0 */
    struct jpi_workspace *workspace;
    struct jpi_description *description;
    const struct jpi_target *target;
    size_t access_count, result_count, known_type_count;
    uint16_t waiting_counts, counts_in_memory;
    uint16_t views_read;   /* of the argument at hand */
    bool is_counted;       /* some size is on the device */
    size_t narrowest_read; /* the smallest item that is read from memory */
    bool in_place;         /* after jpi_check_overlap */
    size_t scratch_bytes, scratch_align;
    uint64_t scratch; /* after jpi_prepare, the address that jpi_carve's offsets start from */
    const struct jpi_module *module;
    bool wants_zeroed_buffer; /* the context's, which jpi_prepare then makes */
    bool entered, capturing, launched;
};

/* ---- call.c ---- */

bool jpi_begin(struct jpi_call *call, jp_context *ctx, const char *function,
               const struct jpi_algorithm *algorithm, size_t n);
/* Fails the call, with the argument at hand in front of the message. */
__attribute__((cold))
JPI_PRINTF(3) void jpi_refuse(struct jpi_call *call, jp_status status, const char *format, ...);

/* Fails the call if a size is past the limit for n. False if it has failed, now or before. */
bool jpi_limit_count(struct jpi_call *call, const char *name, uint64_t count);

/* Fails the call unless there is room. False if it has failed, now or before. */
static inline bool jpi_has_room(struct jpi_call *call, bool room)
{
    if (!room)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "the call has too many types, operators or views; the limit for types is %d",
                   JPI_MOST_TYPES);
    return room && !call->status;
}

/* As the description's own, but NULL once the call has failed. */
static inline const void *jpi_keep_node(struct jpi_call *call, const void *node, size_t size)
{
    const void *kept = jpi_keep(call->description, node, size);
    return jpi_has_room(call, kept) ? kept : NULL;
}

const struct jpi_text *jpi_read_text(struct jpi_call *call, const char *raw);
uint32_t jpi_add_value(struct jpi_call *call, const void *value, size_t size,
                       size_t align); /* gives its offset */
uint32_t jpi_add_word(struct jpi_call *call, uint64_t word);

/* What the template finds in its `call`, under these names. */
void jpi_pass_view(struct jpi_call *call, const char *name, const struct jpi_view *view);
void jpi_pass_op(struct jpi_call *call, const char *name, const struct jpi_op *op);
/* Gives room for `size` bytes of them, a multiple of 8. */
void *jpi_new_settings(struct jpi_call *call, const char *names, size_t size);

/* A group that JP_SETTINGS declares, by designators. Those left out are 0. */
#define JPI_PASS_SETTINGS(call, group, ...) \
    jpi_pass_settings(call, jpi_##group##_names, &(struct jp_##group##_settings){__VA_ARGS__}, \
                      sizeof(struct jp_##group##_settings))

static inline void jpi_pass_settings(struct jpi_call *call, const char *names, const void *settings,
                                     size_t size)
{
    memcpy(jpi_new_settings(call, names, jpi_round_up(size, sizeof(uint64_t))), settings, size);
}

/* For an algorithm's list. A launch searches that, so the most used go first. */
#define JPI_KERNEL(name) jpi_kernel_##name

void jpi_set_block(struct jpi_call *call, unsigned threads, unsigned resident);
/* After that, for one JPI_KERNEL. */
void jpi_set_resident(struct jpi_call *call, const char *kernel, unsigned resident);

/* Its place in the algorithm's list. */
static inline size_t jpi_kernel_index(struct jpi_call *call, const char *kernel)
{
    const struct jpi_algorithm *algorithm = call->description->root.algorithm;
    for (size_t i = 0; i < JPI_MOST_KERNELS; i++)
        if (algorithm->kernels[i] == kernel)
            return i;
    jpi_refuse(call, JP_ERROR_UNSUPPORTED, "the kernel %s is missing from its algorithm's list", kernel);
    return 0;
}

/* ---- launch.c ---- */

size_t jpi_carve(struct jpi_call *call, uint64_t count, size_t size); /* gives an offset in the scratch */
bool jpi_prepare(struct jpi_call *call); /* true if the algorithm should go on to launch */

/* Launches a kernel with the members of its JP_KERNEL_ARGS, by designators. Those left out are 0. No blocks,
 * no launch. */
#define JPI_LAUNCH(call, kernel, blocks, ...) \
    JPI_LAUNCH_WITH(call, kernel, blocks, ((jp_##kernel##_args){__VA_ARGS__}))
/* The same, with a whole struct. */
#define JPI_LAUNCH_WITH(call, kernel, blocks, given) \
    do { \
        const jp_##kernel##_args jpi_args = given; \
        _Static_assert(sizeof jpi_args <= JP_MOST_ARGS_BYTES, #kernel " takes too many arguments"); \
        jpi_launch(call, JPI_KERNEL(kernel), blocks, &jpi_args, sizeof jpi_args); \
    } while (0)

void jpi_launch_blocks(struct jpi_call *call, const char *kernel, uint64_t blocks);
static inline void jpi_launch(struct jpi_call *call, const char *kernel, uint64_t blocks, const void *args,
                              size_t size)
{
    if (blocks == 0)
        return;
    memcpy(call->workspace->argument.header.args, args, size);
    jpi_launch_blocks(call, kernel, blocks);
}

/* The module's first kernel, in one launch that the device can take. */
void jpi_launch_grid(struct jpi_call *call, const char *name, jp_dim grid);
/* For an algorithm that lists the kernel `clear`. */
void jpi_launch_clear(struct jpi_call *call, uint64_t address, uint64_t bytes);

/* Scratch that starts as zeros. Where the context's own will do, that saves a launch. */
struct jpi_zeroed {
    size_t offset, bytes;
};
struct jpi_zeroed jpi_carve_zeroed(struct jpi_call *call, uint64_t count, size_t size);
/* After jpi_prepare. May launch `clear`. Gives a jp_zeroed_scratch. */
uint64_t jpi_zeroed(struct jpi_call *call, struct jpi_zeroed carved);
/* The same, but 0 where that would take a launch. The call must have set `wants_zeroed_buffer`, and carved
 * some scratch, which is what orders it after calls on other streams. */
uint64_t jpi_take_zeroed_buffer(struct jpi_call *call, uint64_t bytes);

jp_status jpi_finish(struct jpi_call *call);

/* ---- inner_call.c ---- */

/* A call of another algorithm, which works in a part of this one's scratch. */
struct jpi_inner_call {
    const char *function;
    jp_status (*make)(jp_context *ctx, const void *arguments);
    const void *arguments;
};
/* Makes it as a reserving call, which loads its kernels. Gives the offset of its scratch. */
size_t jpi_carve_inner_call(struct jpi_call *call, struct jpi_inner_call inner);
/* After jpi_prepare. */
void jpi_make_inner_call(struct jpi_call *call, struct jpi_inner_call inner, size_t carved);

/* ---- read_types.c ---- */

const struct jpi_type *jpi_read_type(struct jpi_call *call, const jp_type *type);
const struct jpi_type *jpi_indexed(struct jpi_call *call, const struct jpi_type *value);
const struct jpi_type *jpi_tuple(struct jpi_call *call, const struct jpi_type *const *fields, size_t count);
void jpi_limit_operand(struct jpi_call *call, const struct jpi_type *type, const char *what);

/* ---- read_operators.c ---- */

#define JPI_UNSET_OP "the operator is all zero, or has a name that jp_builtin_op does not know"

/* An operator that makes one result from `count` items. `usual` replaces JP_DEFAULT. With a NULL
 * `result`, it runs for its effects alone. */
const struct jpi_op *jpi_read_op(struct jpi_call *call, struct jpi_op_record record, enum jpi_op_kind usual,
                                 const struct jpi_type *const *operands, size_t count,
                                 const struct jpi_type *result);
/* Its result is the type to accumulate in, for an output of type `total`. */
const struct jpi_op *jpi_read_combine(struct jpi_call *call, const jp_op *combine,
                                      const struct jpi_type *total);
const struct jpi_op *jpi_conversion(struct jpi_call *call, const struct jpi_type *from,
                                    const struct jpi_type *to);

/* ---- read_views.c ---- */

/* A view of which the first `count` items are used. */
const struct jpi_view *jpi_read_view(struct jpi_call *call, const char *argument, const jp_view *view,
                                     uint64_t count, enum jpi_use use);
/* An output whose length depends on the data. Only its first item is known to be there. */
const struct jpi_view *jpi_read_open_output(struct jpi_call *call, const char *argument, const jp_view *view,
                                            uint64_t most);
bool jpi_is_none(const jp_view *view);
extern const struct jpi_view jpi_no_view;

const struct jpi_view *jpi_map(struct jpi_call *call, const struct jpi_view *const *inputs, size_t count,
                               const struct jpi_op *op);
/* The same adaptor around other views, of the same types. */
const struct jpi_view *jpi_with_parts(struct jpi_call *call, const struct jpi_view *view,
                                      const struct jpi_view *const *parts);
/* For thread/list.h. */
const struct jpi_view *jpi_list(struct jpi_call *call, const struct jpi_view *const *views, size_t count);
void jpi_require_conversion(struct jpi_call *call, const char *argument, const struct jpi_type *from,
                            const struct jpi_type *to, enum jpi_conversion how);
/* The same input or output, seen as items of `type`. */
const struct jpi_view *jpi_input_as(struct jpi_call *call, const struct jpi_view *input,
                                    const struct jpi_type *type);
const struct jpi_view *jpi_output_as(struct jpi_call *call, const struct jpi_view *output,
                                     const struct jpi_type *type);
const struct jpi_view *jpi_reversed(struct jpi_call *call, const struct jpi_view *view, uint64_t length);
const struct jpi_view *jpi_constant_u64(struct jpi_call *call, uint64_t value);
/* Checks that an output holds counts or indices up to `most`, and gives it as one that takes u64. */
const struct jpi_view *jpi_as_counts(struct jpi_call *call, const struct jpi_view *output, uint64_t most);
/* One of the view's values, such as an array's address. */
uint64_t jpi_word_of(const struct jpi_call *call, const struct jpi_view *view, size_t index);
/* After jpi_prepare: where a plain array starts, else 0. */
uint64_t jpi_array_address(const struct jpi_call *call, const struct jpi_view *view);

static inline bool jpi_is_array(const struct jpi_view *view)
{
    return view->kind == JPI_VIEW_ARRAY || view->kind == JPI_VIEW_RESULT;
}

/* ---- counts.c ---- */

/* Passes, for thread/counts.h, the counts of the inputs that were read since the last time. So call it right
 * after the inputs of each size. True if there were any. jpi_prepare refuses those that are left. */
bool jpi_pass_counts(struct jpi_call *call, const char *name);
/* The same, but the earliest `kept` go on waiting. */
bool jpi_pass_later_counts(struct jpi_call *call, const char *name, size_t kept);

void jpi_add_count(struct jpi_call *call, const struct jpi_view *count);
/* Notes where a view inside a count has its one item. */
void jpi_add_count_in_memory(struct jpi_call *call, const struct jpi_view *view, uint64_t address);
/* For jpi_prepare: carves scratch for the counts that the call would overwrite. */
void jpi_plan_counts(struct jpi_call *call);

/* ---- read_segments.c ---- */

struct jpi_segments {
    uint64_t count;
    uint64_t longest; /* as far as the host knows */
    bool fixed;       /* all are that long, one after another from item 0, unless a count cuts them short */
    bool is_counted;  /* `count` is their capacity */
};

/* Passes what thread/segments.h's segment_at needs, and `segment_counts`. Refuses head flags. */
struct jpi_segments jpi_pass_segments(struct jpi_call *call, const jp_segments *segments);
const jp_view *jpi_head_flags_of(const jp_segments *segments); /* NULL for other kinds */

/* ---- accesses.c ---- */

/* Checks and notes the items that the argument at hand reaches. */
void jpi_add_access(struct jpi_call *call, const struct jpi_type *type, uint64_t base, int64_t stride,
                    const struct jpi_reach *reach);
/* Follows the last view. */
void jpi_check_overlap(struct jpi_call *call);

#endif
