/* The toolkit as a kernel in C sees it: snippet/c_toolkit.h's templates, with their types. */
#include "lib/c/library.h"
#include "lib/jit/composer.h"

/* A letter for each parameter, of which those after '|' may be left out:
 *
 *     m  a method      t  a tile: a pointer or a view      o  an operator      n  an integer      b  a truth
 *     A  an array      I  an item or an array, which is read      W  the same, which is written
 *     x  an item       e  a value of the items' type              p  a pointer to an integer
 *
 * A result is v for none, e for the items' type, r for that with bool as int, or i, u, L or b for a number.
 */
struct function {
    struct jpi_c_builtin builtin;
    const char *spelling, *parameters;
    char result;
    bool votes;
};

static const struct jpi_c_type *element_of(const struct jpi_c_type *type)
{
    return jpi_c_unqualified(type->kind == JPI_C_ARRAY ? type->target : type);
}

static bool is_operator(const struct jpi_c_type *type)
{
    if (type->opaque)
        return type->opaque->operand_count == 2;
    return type->kind == JPI_C_POINTER && type->target->kind == JPI_C_FUNCTION &&
           type->target->prototype->parameters.count == 2;
}

/* NULL if the argument fits, else what the parameter wants. */
static const char *wanted_by(char letter, const struct jpi_c_expression *argument)
{
    const struct jpi_c_type *type = argument->type;
    bool is_item = type->kind == JPI_C_RECORD || jpi_c_is_scalar(type),
         is_array = type->kind == JPI_C_ARRAY && type->length;
    switch (letter) {
    case 'm':
        return type->opaque && !type->opaque->item && !type->opaque->operand_count
                   ? NULL
                   : "a method, such as JP_DIRECT";
    case 't':
        return type->kind == JPI_C_POINTER || (type->opaque && type->opaque->item) ? NULL
                                                                                   : "a pointer or a view";
    case 'o':
        return is_operator(type) ? NULL : "an operator of two operands";
    case 'A':
        return is_array ? NULL : "an array of fixed length";
    case 'W':
        return (is_item || is_array) && jpi_c_is_place(argument) && argument->kind != JPI_C_ITEM &&
                       !jpi_c_is_bit_field(argument)
                   ? NULL
                   : "a variable or an array";
    case 'p':
        return type->kind == JPI_C_POINTER && jpi_c_is_integer(type->target) &&
                       type->target->size >= sizeof(int)
                   ? NULL
                   : "a pointer to an integer of 32 or 64 bits";
    case 'n':
        return jpi_c_is_real(type) ? NULL : "an integer";
    default:
        return is_item || is_array ? NULL : "an item";
    }
}

static const struct jpi_c_type *result_of(char letter, const struct jpi_c_type *element)
{
    static const char letters[] = "viuLb";
    static const enum jpi_c_kind kinds[] = {JPI_C_VOID, JPI_C_INT, JPI_C_UNSIGNED, JPI_C_UNSIGNED_LONG,
                                            JPI_C_BOOL};
    if (strchr(letters, letter))
        return &jpi_c_basic_types[kinds[strchr(letters, letter) - letters]];
    return letter == 'r' && element->kind == JPI_C_BOOL ? JPI_C_TYPE(INT) : element;
}

/* JP_ARG_MIN and JP_ARG_MAX name their items' members in C++. */
static bool picks_by_index(struct jpi_c_expressions arguments)
{
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i]->type->opaque && strstr(arguments.items[i]->type->opaque->spelling, "arg_"))
            return true;
    return false;
}

static struct jpi_c_expression *apply(struct jpi_c_program *program, const struct jpi_c_builtin *builtin,
                                      struct jpi_c_expressions arguments)
{
    const struct function *function = (const struct function *)builtin;
    const char *letter = function->parameters;
    size_t least = strcspn(letter, "|"), most = strlen(letter) - (letter[least] == '|');
    if (arguments.count < least || arguments.count > most)
        jpi_c_fail(program, "'%s' takes %s%zu argument%s, and is given %zu", builtin->name,
                   least < most ? jpi_c_format(program, "%zu to ", least) : "", most, most == 1 ? "" : "s",
                   arguments.count);
    const struct jpi_c_type *element = JPI_C_TYPE(VOID);
    for (size_t i = 0; i < arguments.count; i++, letter++) {
        letter += *letter == '|';
        struct jpi_c_expression *argument = arguments.items[i];
        if (*letter != 'W' && (argument->type->kind != JPI_C_ARRAY || !strchr("AI", *letter)))
            argument = jpi_c_value(program, argument);
        if (wanted_by(*letter, argument))
            jpi_c_fail_at(program, argument->location, "argument %zu of '%s' must be %s, and is a '%s'",
                          i + 1, builtin->name, wanted_by(*letter, argument),
                          jpi_c_type_name(program, argument->type));
        if (element->kind == JPI_C_VOID && strchr("AIWxp", *letter))
            element = element_of(*letter == 'p' ? argument->type->target : argument->type);
        arguments.items[i] =
            *letter == 'e'   ? jpi_c_convert(program, argument, element, "the argument")
            : *letter == 'b' ? jpi_c_convert(program, argument, JPI_C_TYPE(BOOL), "the argument")
            : *letter == 'p' ? jpi_c_cast(program, argument, jpi_c_pointer_to(program, element))
                             : argument;
    }
    if (element->kind == JPI_C_RECORD && picks_by_index(arguments))
        element->record->keeps_member_names = true;
    struct jpi_c_expression *call = jpi_c_node(program, JPI_C_FOREIGN, result_of(function->result, element),
                                               arguments.items, arguments.count);
    call->text = function->spelling;
    call->is_call = true;
    call->is_collective = function->votes;
    return call;
}

#define BLOCK(name, parameters, result) \
    { \
        {"jp_" #name, .apply = apply}, "jp_c::jp_" #name, parameters, result, false \
    }
#define PLAIN(name, parameters, result) \
    { \
        {"jp_" #name, .apply = apply}, "jitprim::" #name, parameters, result, false \
    }
#define VOTE(name, parameters, result) \
    { \
        {"jp_" #name, .apply = apply}, "jitprim::" #name, parameters, result, true \
    }
static const struct function functions[] = {BLOCK(block_load, "mtA|ne", 'v'),
                                            BLOCK(block_store, "mtA|n", 'v'),
                                            BLOCK(block_reduce, "Io|n", 'r'),
                                            BLOCK(block_inclusive_scan, "Wo", 'e'),
                                            BLOCK(block_exclusive_scan, "Weo", 'e'),
                                            BLOCK(block_sort, "Ao|n", 'v'),
                                            BLOCK(block_sort_pairs, "AAo|n", 'v'),
                                            BLOCK(block_radix_sort, "A|nn", 'v'),
                                            BLOCK(block_radix_sort_pairs, "AA|nn", 'v'),
                                            BLOCK(warp_inclusive_scan, "xo", 'r'),
                                            BLOCK(warp_reduce, "xo", 'r'),
                                            PLAIN(get_bit, "nn", 'i'),
                                            PLAIN(bit_count, "n", 'u'),
                                            PLAIN(ctz, "n", 'u'),
                                            PLAIN(lane_id, "", 'u'),
                                            PLAIN(warp_id, "|n", 'u'),
                                            PLAIN(flat_block_thread_id, "", 'u'),
                                            PLAIN(flat_block_id, "", 'u'),
                                            PLAIN(flat_block_size, "", 'u'),
                                            PLAIN(flat_tile_thread_id, "", 'u'),
                                            PLAIN(flat_tile_size, "", 'u'),
                                            PLAIN(syncthreads, "", 'v'),
                                            PLAIN(group_elect, "n", 'b'),
                                            PLAIN(masked_bit_count, "n|n", 'u'),
                                            PLAIN(atomic_add, "pe", 'e'),
                                            VOTE(wave_barrier, "", 'v'),
                                            VOTE(ballot, "b", 'L'),
                                            VOTE(match_any, "nn|b", 'L'),
                                            VOTE(warp_shuffle, "xn|n", 'e'),
                                            VOTE(warp_shuffle_up, "xn|n", 'e'),
                                            VOTE(warp_shuffle_down, "xn|n", 'e'),
                                            VOTE(warp_shuffle_xor, "xn|n", 'e'),
                                            VOTE(warp_permute, "xn|n", 'e')};

static void declare_value(struct jpi_c_program *program, const char *name, const struct jpi_c_type *type,
                          const char *spelling)
{
    struct jpi_c_expression *value = jpi_c_node(program, JPI_C_FOREIGN, type, NULL, 0);
    value->text = jpi_c_format(program, "%s()", spelling);
    jpi_c_declare(program, program->library,
                  (struct jpi_c_symbol){JPI_C_CONSTANT, .name = jpi_c_name(program, name), .value = value});
}

static void declare_constants(struct jpi_c_program *program)
{
    static const char *const methods[][2] = {{"JP_DIRECT", "direct"},
                                             {"JP_STRIPED", "stripes"},
                                             {"JP_VECTORIZE", "vectors"},
                                             {"JP_TRANSPOSE", "transpose"},
                                             {"JP_WARP_TRANSPOSE", "warp_transpose"}};
    static const char *const operators[][2] = {{"JP_SUM", "sum"},
                                               {"JP_PRODUCT", "product"},
                                               {"JP_MIN", "min"},
                                               {"JP_MAX", "max"},
                                               {"JP_ARG_MIN", "arg_min"},
                                               {"JP_ARG_MAX", "arg_max"},
                                               {"JP_AND", "and"},
                                               {"JP_OR", "or"},
                                               {"JP_XOR", "xor"},
                                               {"JP_LESS", "ranks_below"},
                                               {"JP_GREATER", "ranks_above"}};
    for (size_t i = 0; i < JPI_COUNT(methods); i++) {
        struct jpi_c_opaque method = {
            "method", .spelling = jpi_c_format(program, "jp::method<jp::by_%s>", methods[i][1])};
        declare_value(program, methods[i][0], jpi_c_opaque_type(program, method), method.spelling);
    }
    for (size_t i = 0; i < JPI_COUNT(operators); i++) {
        const char *name = operators[i][1];
        struct jpi_c_opaque op = {
            "jp_op",
            jpi_c_format(program, "jp::generic_%sop<jp::op_%s>", strstr(name, "arg_") ? "arg_" : "", name),
            .operand_count = 2, .result = strstr(name, "ranks_") ? JPI_C_TYPE(BOOL) : NULL};
        declare_value(program, operators[i][0], jpi_c_opaque_type(program, op), op.spelling);
    }
}

static void declare_indices(struct jpi_c_program *program)
{
    static const char *const indices[][2] = {{"threadIdx", "jitprim::block_thread_id"},
                                             {"blockIdx", "jitprim::block_id"},
                                             {"blockDim", "jitprim::block_size"},
                                             {"gridDim", "jitprim::grid_size"}};
    struct jpi_c_record *dim = jpi_c_new_record(program, JPI_C_STRUCT, NULL);
    for (const char *axis = "xyz"; *axis; axis++)
        JPI_C_PUSH(program, dim->members,
                   (struct jpi_c_member){jpi_c_intern(program, axis, 1), .type = JPI_C_TYPE(UNSIGNED)});
    dim->typedef_name = jpi_c_name(program, "jp_dim");
    dim->template_name = "jp::dim_of";
    jpi_c_lay_out(program, dim);
    for (size_t i = 0; i < JPI_COUNT(indices); i++)
        declare_value(program, indices[i][0], dim->type, indices[i][1]);
}

void jpi_declare_kernel_builtins(struct jpi_c_program *program)
{
    for (size_t i = 0; i < JPI_COUNT(functions); i++)
        jpi_c_declare_builtin(program, &functions[i].builtin);
    declare_constants(program);
    declare_indices(program);
    jpi_c_extend_library(program, "#define __syncthreads jp_syncthreads\n#define jp_block_thread_id() "
                                  "threadIdx\n#define jp_block_id() blockIdx\n"
                                  "#define jp_block_size() blockDim\n#define jp_grid_size() gridDim\n");
}
