#include "lib/c/types.h"

#include <limits.h>

#include "lib/c/tree.h"

#define BASIC(KIND, spelling, bytes, has_sign) \
    [JPC_##KIND] = {JPC_##KIND, .is_signed = has_sign, .size = bytes, .name = spelling}
const struct jpc_type jpc_basic_types[] = {BASIC(VOID, "void", 1, false),
                                           BASIC(BOOL, "bool", 1, false),
                                           BASIC(CHAR, "char", 1, CHAR_MIN < 0),
                                           BASIC(SIGNED_CHAR, "signed char", 1, true),
                                           BASIC(UNSIGNED_CHAR, "unsigned char", 1, false),
                                           BASIC(SHORT, "short", 2, true),
                                           BASIC(UNSIGNED_SHORT, "unsigned short", 2, false),
                                           BASIC(INT, "int", 4, true),
                                           BASIC(UNSIGNED, "unsigned", 4, false),
                                           BASIC(LONG, "long", 8, true),
                                           BASIC(UNSIGNED_LONG, "unsigned long", 8, false),
                                           BASIC(LONG_LONG, "long long", 8, true),
                                           BASIC(UNSIGNED_LONG_LONG, "unsigned long long", 8, false),
                                           BASIC(INT128, "__int128", 16, true),
                                           BASIC(UNSIGNED_INT128, "unsigned __int128", 16, false),
                                           BASIC(F16, "jp_f16", 2, true),
                                           BASIC(BF16, "jp_bf16", 2, true),
                                           BASIC(FLOAT, "float", 4, true),
                                           BASIC(DOUBLE, "double", 8, true),
                                           BASIC(LONG_DOUBLE, "long double", sizeof(long double), true),
                                           BASIC(INFERRED, "__auto_type", 1, false)};

const struct jpc_type *jpc_long_double(const struct jpc_program *program)
{
    static const struct jpc_type as_double = {JPC_LONG_DOUBLE, .is_signed = true, .size = 8,
                                              .name = "long double"};
    return program->options.short_long_double ? &as_double : JPC_TYPE(LONG_DOUBLE);
}

bool jpc_is_complete(const struct jpc_type *type)
{
    if (type->kind == JPC_ARRAY)
        return type->has_length;
    if (type->kind == JPC_RECORD)
        return type->record->is_complete;
    return type->kind != JPC_VOID && type->kind != JPC_FUNCTION && type->kind != JPC_INFERRED;
}

bool jpc_has_variable_size(const struct jpc_type *type)
{
    while (type->kind == JPC_ARRAY && !type->length_variable)
        type = type->target;
    return type->kind == JPC_ARRAY;
}

uint32_t jpc_natural_align(const struct jpc_type *type)
{
    type = jpc_innermost(type);
    if (type->kind == JPC_RECORD || type->kind == JPC_COMPLEX)
        return type->record->is_complete ? type->record->align : 1;
    return type->size;
}

uint32_t jpc_align(const struct jpc_type *type)
{
    while (type->kind == JPC_ARRAY && !type->align)
        type = type->target;
    return type->align ? type->align : jpc_natural_align(type);
}

uint64_t jpc_data_bytes(const struct jpc_type *type)
{
    const struct jpc_type *item = jpc_innermost(type);
    if (item->kind != JPC_RECORD || !item->record->size)
        return jpc_size(type);
    return jpc_size(type) / item->record->size * item->record->data_bytes;
}

unsigned __int128 jpc_wrap(unsigned __int128 bits, const struct jpc_type *type)
{
    if (type->kind == JPC_BOOL)
        return bits != 0;
    unsigned spare = 128 - jpc_width(type);
    return type->is_signed ? (unsigned __int128)((__int128)(bits << spare) >> spare) : bits << spare >> spare;
}

const struct jpc_type *jpc_integer_of_size(uint64_t size, bool is_signed)
{
    const struct jpc_type *type = JPC_TYPE(SIGNED_CHAR);
    while (type->size < size)
        type += 2;
    return type + !is_signed;
}

static struct jpc_type *keep(struct jpc_program *program, struct jpc_type type)
{
    if (type.depth > JPC_DEEPEST_NESTING)
        jpc_refuse(program, JP_ERROR_LIMIT, program->here, "this type nests more than %d deep",
                   JPC_DEEPEST_NESTING);
    return jpc_copy(program, &type, sizeof type);
}

const struct jpc_type *jpc_integer_of_width(struct jpc_program *program, unsigned width, bool is_signed)
{
    struct jpc_type type = *jpc_integer_of_size((width + 7) / 8, is_signed);
    type.width = width == 8 * type.size ? 0 : width;
    return keep(program, type);
}

static struct jpc_type *variant_of(struct jpc_program *program, const struct jpc_type *type)
{
    struct jpc_type *variant = keep(program, *type);
    variant->plain = jpc_unqualified(type);
    return variant;
}

const struct jpc_type *jpc_qualified(struct jpc_program *program, const struct jpc_type *type,
                                     unsigned qualifiers)
{
    if (!(qualifiers & ~type->qualifiers) || type->kind == JPC_FUNCTION)
        return type;
    /* A type's own bytes serve as keys for what is made from it. */
    const void *key = (const char *)type + qualifiers;
    struct jpc_type *variant = jpc_get(program, type, key);
    if (variant)
        return variant;
    variant = variant_of(program, type);
    variant->qualifiers |= qualifiers;
    if (type->kind == JPC_ARRAY)
        variant->target = jpc_qualified(program, type->target, qualifiers);
    jpc_put(program, type, key, variant);
    return variant;
}

const struct jpc_type *jpc_aligned(struct jpc_program *program, const struct jpc_type *type, uint32_t align)
{
    struct jpc_type *variant = variant_of(program, type);
    variant->align = align;
    return variant;
}

const struct jpc_type *jpc_pointer_to(struct jpc_program *program, const struct jpc_type *target)
{
    const struct jpc_type *pointer = jpc_get(program, target, target);
    if (!pointer) {
        pointer =
            keep(program, (struct jpc_type){JPC_POINTER, .is_variably_modified = target->is_variably_modified,
                                            .depth = target->depth + 1, .size = 8, .target = target});
        jpc_put(program, target, target, pointer);
    }
    return pointer;
}

const struct jpc_type *jpc_complex_of(struct jpc_program *program, const struct jpc_type *part)
{
    struct jpc_record *record = jpc_get(program, part, &part->record);
    if (record)
        return record->type;
    record = jpc_new_record(program, JPC_STRUCT, NULL);
    JPC_PUSH(program, record->members, (struct jpc_member){jpc_name(program, "real"), .type = part});
    JPC_PUSH(program, record->members, (struct jpc_member){jpc_name(program, "imag"), .type = part});
    record->template_name = "jp::complex";
    jpc_lay_out(program, record);
    *record->type = (struct jpc_type){JPC_COMPLEX, .size = record->size, .target = part, .record = record};
    jpc_put(program, part, &part->record, record);
    return record->type;
}

const struct jpc_type *jpc_opaque_type(struct jpc_program *program, struct jpc_opaque opaque)
{
    return keep(program, (struct jpc_type){JPC_OPAQUE, .size = 1, .name = opaque.name,
                                           .opaque = jpc_copy(program, &opaque, sizeof opaque)});
}

static void complete_array(struct jpc_program *program, struct jpc_type *array, const struct jpc_type *item)
{
    if (!jpc_is_complete(item) || item->kind == JPC_OPAQUE)
        jpc_fail(program, "an array cannot hold '%s'%s", jpc_type_name(program, item),
                 item->kind == JPC_OPAQUE ? "" : ", which has no size here");
    if (jpc_size(item) % jpc_align(item))
        jpc_fail(program, "an array cannot hold '%s', whose size is no multiple of its alignment",
                 jpc_type_name(program, item));
    if (array->length > JPC_LARGEST_TYPE ||
        __builtin_mul_overflow(array->length, jpc_size(item), &array->size) || array->size > JPC_LARGEST_TYPE)
        jpc_fail(program, "this array is too large");
    array->qualifiers = item->qualifiers;
    array->is_variably_modified = item->is_variably_modified || array->length_variable;
    if (item->qualifiers) {
        struct jpc_type shape = *array;
        shape.qualifiers = 0;
        array->plain = jpc_derive(program, shape, jpc_unqualified(item));
    }
}

static void complete_function(struct jpc_program *program, struct jpc_type *function,
                              const struct jpc_type *result)
{
    if (result->kind == JPC_ARRAY || result->kind == JPC_FUNCTION || result->kind == JPC_OPAQUE)
        jpc_fail(program, "a function cannot return '%s'", jpc_type_name(program, result));
    function->size = 1;
    function->target = jpc_unqualified(result);
    for (size_t i = 0; i < function->prototype->parameters.count; i++) {
        unsigned depth = function->prototype->parameters.items[i]->type->depth + 1;
        function->depth = depth > function->depth ? depth : function->depth;
    }
}

const struct jpc_type *jpc_derive(struct jpc_program *program, struct jpc_type shape,
                                  const struct jpc_type *target)
{
    shape.target = target;
    shape.depth = target->depth + 1;
    (shape.kind == JPC_ARRAY ? complete_array : complete_function)(program, &shape, target);
    return keep(program, shape);
}

const struct jpc_type *jpc_array_of(struct jpc_program *program, const struct jpc_type *item, uint64_t length)
{
    return jpc_derive(program, (struct jpc_type){JPC_ARRAY, .has_length = true, .length = length}, item);
}

static bool match(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b,
                  bool loosely);

static bool prototypes_match(struct jpc_program *program, const struct jpc_prototype *a,
                             const struct jpc_prototype *b, bool loosely)
{
    if (a->is_unspecified || b->is_unspecified)
        return true;
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!match(program, jpc_unqualified(a->parameters.items[i]->type),
                   jpc_unqualified(b->parameters.items[i]->type), loosely))
            return false;
    return true;
}

static bool has_fixed_length(const struct jpc_type *array)
{
    return array->has_length && !array->length_variable;
}

static bool match(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b,
                  bool loosely)
{
    jpc_spend(program, 1);
    if (a == b || (loosely && jpc_is_integer(a) && jpc_is_integer(b) && a->size == b->size))
        return true;
    if (a->kind != b->kind || a->width != b->width || (!loosely && a->qualifiers != b->qualifiers))
        return false;
    if (a->kind == JPC_ARRAY && has_fixed_length(a) && has_fixed_length(b) && a->length != b->length)
        return false;
    if (a->kind == JPC_FUNCTION && !prototypes_match(program, a->prototype, b->prototype, loosely))
        return false;
    if (a->target)
        return match(program, a->target, b->target, loosely);
    /* An enum is compatible with its integer, and not with another enum. */
    return a->opaque == b->opaque && a->size == b->size &&
           (a->record == b->record || !a->record || !b->record);
}

bool jpc_are_compatible(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b)
{
    return match(program, a, b, false);
}

bool jpc_are_alike(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b)
{
    return match(program, a, b, true);
}

static const char *qualifiers_of(const struct jpc_type *type)
{
    static const char *const words[] = {"", "const ", "volatile ", "const volatile "};
    return type->qualifiers & JPC_ATOMIC ? "_Atomic " : words[type->qualifiers];
}

static const char *base_name(struct jpc_program *program, const struct jpc_type *type)
{
    static const char *const tags[] = {"struct", "union", "enum"};
    const struct jpc_record *record = type->record;
    if (type->kind == JPC_COMPLEX)
        return jpc_format(program, "%s _Complex", type->target->name);
    if (!record)
        return type->name;
    if (!record->name && record->typedef_name)
        return record->typedef_name->text;
    return jpc_format(program, "%s %.100s", tags[record->tag], record->name ? record->name->text : "{...}");
}

const char *jpc_type_name(struct jpc_program *program, const struct jpc_type *type)
{
    const char *declarator = "";
    for (; type->target && type->kind != JPC_COMPLEX; type = type->target) {
        if (type->kind != JPC_POINTER && *declarator == '*')
            declarator = jpc_format(program, "(%s)", declarator);
        if (type->kind == JPC_POINTER)
            declarator = jpc_format(program, "*%s%s", *declarator ? qualifiers_of(type) : "", declarator);
        else if (type->kind == JPC_ARRAY && has_fixed_length(type))
            declarator = jpc_format(program, "%s[%lu]", declarator, type->length);
        else
            declarator = jpc_format(program, "%s%s", declarator, type->kind == JPC_ARRAY ? "[]" : "(...)");
    }
    return jpc_format(program, "%s%s%s%s", qualifiers_of(type), base_name(program, type),
                      *declarator ? " " : "", declarator);
}
