/* From the caller's operators to a description's, and which types the built-in ones take. */
#include "lib/c/tokens.h"
#include "lib/call/call.h"

#define SPELLING(NAME, name) [JPI_OP_##NAME] = "JP_" #NAME,
static const char *const builtin_names[] = {JPI_BUILTIN_OPS(SPELLING)};

static const struct jpi_op stand_in = {.kind = JPI_OP_IDENTITY, .result = JPI_NUMBER(U8)};

static inline const struct jpi_op *keep(struct jpi_call *call, struct jpi_op op)
{
    op.operands = jpi_keep_node(call, op.operands, op.count * sizeof *op.operands);
    op.previous = call->description->root.last_op;
    const struct jpi_op *kept = jpi_keep_node(call, &op, sizeof op);
    call->description->root.last_op = kept;
    return kept ? kept : &stand_in;
}

const struct jpi_op *jpi_conversion(struct jpi_call *call, const struct jpi_type *from,
                                    const struct jpi_type *to)
{
    return keep(
        call,
        (struct jpi_op){.kind = JPI_OP_IDENTITY, .work = from, .result = to, .operands = &from, .count = 1});
}

static bool is_comparison(enum jpi_op_kind kind)
{
    return kind >= JPI_OP_EQUAL && kind <= JPI_OP_GREATER;
}

static bool is_comparable(const struct jpi_type *type, bool by_order)
{
    bool comparable = type->kind != JPI_TYPE_USER && !(by_order && jpi_is_complex(type));
    for (size_t i = 0; comparable && i < type->count; i++)
        comparable = is_comparable(type->parts[i], by_order);
    return comparable;
}

/* NULL if the operator takes the type, else what it does take. */
static const char *needs(enum jpi_op_kind kind, const struct jpi_type *type)
{
    if (kind == JPI_OP_IDENTITY)
        return NULL;
    if (is_comparison(kind))
        return is_comparable(type, kind >= JPI_OP_LESS) ? NULL
               : is_comparable(type, false)             ? "real numbers"
                                                        : "numbers, and zips of them without a struct";
    for (size_t i = 0; type->kind == JPI_TYPE_TUPLE && i < type->count; i++) {
        const char *wanted = needs(kind, type->parts[i]);
        if (wanted || i + 1 == type->count)
            return wanted;
    }
    if (jpi_is_complex(type))
        return kind <= JPI_OP_MINUS ? NULL : "real numbers";
    if (kind == JPI_OP_ARG_MIN || kind == JPI_OP_ARG_MAX)
        return type->kind == JPI_TYPE_INDEXED && jpi_is_arithmetic(type->parts[0]) ? NULL
                                                                                   : "jp_indexed numbers";
    if (kind == JPI_OP_AND || kind == JPI_OP_OR || kind == JPI_OP_XOR)
        return jpi_is_integer(type) ? NULL : "integers";
    return jpi_is_arithmetic(type) ? NULL : "numbers";
}

static bool all_convert(const struct jpi_op *op, const struct jpi_type *type, enum jpi_conversion how)
{
    for (size_t i = 0; i < op->count; i++)
        if (!jpi_converts(op->operands[i], type, how))
            return false;
    return true;
}

static bool is_zip_of(const struct jpi_type *type, size_t count)
{
    return type->kind == JPI_TYPE_TUPLE && type->count == count;
}

static const struct jpi_type *work_type(struct jpi_call *call, const struct jpi_op *op);

/* Each field has the type that it would have alone. */
static const struct jpi_type *work_type_of_zips(struct jpi_call *call, const struct jpi_op *op)
{
    const struct jpi_type *fields[JPI_MOST_OPERANDS], *operands[JPI_MOST_OPERANDS];
    size_t count = op->operands[0]->count;
    for (size_t field = 0; field < count; field++) {
        for (size_t i = 0; i < op->count; i++) {
            if (!is_zip_of(op->operands[i], count))
                return NULL;
            operands[i] = op->operands[i]->parts[field];
        }
        struct jpi_op on_field = *op;
        on_field.operands = operands;
        on_field.result = is_zip_of(op->result, count) ? op->result->parts[field] : op->result;
        if (!(fields[field] = work_type(call, &on_field)))
            return NULL;
    }
    return jpi_tuple(call, fields, count);
}

/* The result's type where that is exact, so that u8 - u8 into i32 can be negative. Else the operands' own. */
static const struct jpi_type *work_type(struct jpi_call *call, const struct jpi_op *op)
{
    if (op->operands[0]->kind == JPI_TYPE_TUPLE && jpi_computes(op->kind))
        return work_type_of_zips(call, op);
    bool computes = jpi_computes(op->kind) && !op->negated;
    if (computes && all_convert(op, op->result, JPI_EXACTLY) && !needs(op->kind, op->result))
        return op->result;
    for (size_t i = 0; i < op->count; i++)
        if (all_convert(op, op->operands[i], JPI_EXACTLY))
            return op->operands[i];
    for (int number = 0; number < JP_NOT_A_NUMBER; number++)
        if (all_convert(op, &jpi_numbers[number], JPI_EXACTLY))
            return &jpi_numbers[number];
    return computes && all_convert(op, op->result, JPI_KEEPING_RANGE) ? op->result : NULL;
}

/* With f32 for each f16 and bf16. */
static const struct jpi_type *widened(struct jpi_call *call, const struct jpi_type *type)
{
    if (type->kind != JPI_TYPE_TUPLE)
        return jpi_is_short_float(type) ? JPI_NUMBER(F32) : type;
    const struct jpi_type *fields[JPI_MOST_OPERANDS];
    for (size_t i = 0; i < type->count; i++)
        fields[i] = widened(call, type->parts[i]);
    return jpi_tuple(call, fields, type->count);
}

static void type_builtin(struct jpi_call *call, struct jpi_op *op)
{
    const char *name = builtin_names[op->kind], *wanted;
    bool unary = op->kind == JPI_OP_IDENTITY, binary = is_comparison(op->kind);
    if (unary ? op->count != 1 : binary ? op->count != 2 : op->count < 2) {
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s takes %s, and is given %zu", name,
                   unary    ? "one operand"
                   : binary ? "two operands"
                            : "two operands or more",
                   op->count);
    } else if (!(op->work = work_type(call, op))) {
        size_t other = 1;
        while (other + 1 < op->count && op->operands[other] == op->operands[0])
            other++;
        jpi_refuse(call, JP_ERROR_TYPE, "%s finds no type that holds both %s and %s; convert one with jp_map",
                   name, JPI_NAME(op->operands[0]), JPI_NAME(op->operands[other]));
    } else if ((wanted = needs(op->kind, op->work))) {
        jpi_refuse(call, JP_ERROR_TYPE, "%s takes %s, not %s; write the operator with jp_expr or jp_function",
                   name, wanted, JPI_NAME(op->work));
    } else {
        const struct jpi_type *gives = binary ? JPI_NUMBER(BOOL) : op->work,
                              *to = op->negated ? JPI_NUMBER(BOOL) : op->result;
        if (!jpi_converts(gives, to, JPI_AS_IN_C))
            jpi_refuse(call, JP_ERROR_TYPE, "%s gives %s, which does not convert to %s", name,
                       JPI_NAME(gives), JPI_NAME(to));
        if (jpi_computes(op->kind) || (binary && jpi_is_short_float(op->work)))
            op->work = widened(call, op->work);
    }
}

static void read_state(struct jpi_call *call, struct jpi_op *op, const struct jpi_op_record *record)
{
    op->state = jpi_read_type(call, record->state_type);
    uint64_t address = (uintptr_t)record->state;
    if (op->state_kind == JPI_STATE_ARRAY) {
        jpi_add_access(call, op->state, address, 0,
                       &(struct jpi_reach){.use = JPI_READ, .count = call->operator_runs});
        op->state_at = jpi_add_value(call, &address, sizeof address, sizeof address);
        return;
    }
    if (!address)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the state given to jp_bind is NULL");
    jpi_limit_operand(call, op->state, "the state");
    op->state_at = jpi_add_value(call, record->state, op->state->size, op->state->align);
}

static void read_snippet(struct jpi_call *call, struct jpi_op *op, const struct jpi_op_record *record)
{
    if (!record->source)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the %s is NULL",
                   op->kind == JPI_OP_FUNCTION ? "function's source" : "expression");
    else if (op->kind == JPI_OP_FUNCTION && (!record->name || !jpi_c_is_identifier(record->name)))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the function's name, '%.80s', is no identifier",
                   record->name ? record->name : "NULL");
    if (call->status)
        return;
    op->source = jpi_read_text(call, record->source);
    if (op->kind == JPI_OP_FUNCTION)
        op->name = jpi_read_text(call, record->name);
    for (const jp_type *const *used = record->uses; used && *used && !call->status; used++)
        jpi_read_type(call, *used);
    if (op->state_kind != JPI_NO_STATE)
        read_state(call, op, record);
}

const struct jpi_op *jpi_read_op(struct jpi_call *call, struct jpi_op_record record, enum jpi_op_kind usual,
                                 const struct jpi_type *const *operands, size_t count,
                                 const struct jpi_type *result)
{
    struct jpi_op op = {.kind = record.kind == JPI_OP_DEFAULT ? usual : record.kind,
                        .state_kind = record.state_kind,
                        .negated = record.negated,
                        .for_effects = !result,
                        .result = result ? result : JPI_NUMBER(U8),
                        .operands = operands,
                        .count = count,
                        .argument = call->argument};
    if (op.kind == JPI_OP_DEFAULT)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "JP_DEFAULT has no meaning here; name an operator");
    else if (op.kind == JPI_OP_INVALID || op.kind > JPI_OP_FUNCTION || op.state_kind > JPI_STATE_ARRAY)
        jpi_refuse(call, JP_ERROR_ARGUMENT, JPI_UNSET_OP);
    else if (!jpi_is_snippet(&op) && op.state_kind != JPI_NO_STATE)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s takes no state", builtin_names[op.kind]);
    else if (op.for_effects && (!jpi_is_snippet(&op) || op.negated))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s only gives a result, which is not used here",
                   op.negated ? "jp_not" : builtin_names[op.kind]);
    else if (op.negated && !jpi_is_arithmetic(op.result))
        jpi_refuse(call, JP_ERROR_TYPE, "jp_not gives bool, which does not convert to %s", JPI_NAME(result));
    for (size_t i = 0; i < count; i++)
        jpi_limit_operand(call, operands[i], "an operand");
    jpi_limit_operand(call, op.result, "the result");
    if (!call->status && jpi_is_snippet(&op))
        read_snippet(call, &op, &record);
    else if (!call->status)
        type_builtin(call, &op);
    return keep(call, op);
}

const struct jpi_op *jpi_read_combine(struct jpi_call *call, const jp_op *combine,
                                      const struct jpi_type *total)
{
    call->argument = "combine";
    struct jpi_op_record record = jpi_op_record_of(combine);
    enum jpi_op_kind kind = record.kind == JPI_OP_DEFAULT ? JPI_OP_SUM : record.kind;
    if (record.negated || kind == JPI_OP_MINUS || kind == JPI_OP_IDENTITY || is_comparison(kind))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s does not associate",
                   record.negated ? "jp_not" : builtin_names[kind]);
    if (kind == JPI_OP_SUM || kind == JPI_OP_PRODUCT)
        total = widened(call, total);
    return jpi_read_op(call, record, JPI_OP_SUM, (const struct jpi_type *[]){total, total}, 2, total);
}
