#include "lib/c/types.h"

#include <limits.h>

#include "lib/c/tree.h"

#define BASIC(KIND, spelling, bytes, has_sign) \
    [JPI_C_##KIND] = {JPI_C_##KIND, .is_signed = has_sign, .size = bytes, .name = spelling}
const struct jpi_c_type jpi_c_basic_types[] = {BASIC(VOID, "void", 1, false),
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

const struct jpi_c_type *jpi_c_long_double(const struct jpi_c_program *program)
{
    static const struct jpi_c_type as_double = {JPI_C_LONG_DOUBLE, .is_signed = true, .size = 8,
                                                .name = "long double"};
    return program->options.short_long_double ? &as_double : JPI_C_TYPE(LONG_DOUBLE);
}

bool jpi_c_is_complete(const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_ARRAY)
        return type->has_length;
    if (type->kind == JPI_C_RECORD)
        return type->record->is_complete;
    return type->kind != JPI_C_VOID && type->kind != JPI_C_FUNCTION && type->kind != JPI_C_INFERRED;
}

bool jpi_c_has_variable_size(const struct jpi_c_type *type)
{
    while (type->kind == JPI_C_ARRAY && !type->length_variable)
        type = type->target;
    return type->kind == JPI_C_ARRAY;
}

uint32_t jpi_c_natural_align(const struct jpi_c_type *type)
{
    type = jpi_c_innermost(type);
    if (type->kind == JPI_C_RECORD || type->kind == JPI_C_COMPLEX)
        return type->record->is_complete ? type->record->align : 1;
    return type->size;
}

uint32_t jpi_c_align(const struct jpi_c_type *type)
{
    while (type->kind == JPI_C_ARRAY && !type->align)
        type = type->target;
    return type->align ? type->align : jpi_c_natural_align(type);
}

uint64_t jpi_c_data_bytes(const struct jpi_c_type *type)
{
    const struct jpi_c_type *item = jpi_c_innermost(type);
    if (item->kind != JPI_C_RECORD || !item->record->size)
        return jpi_c_size(type);
    return jpi_c_size(type) / item->record->size * item->record->data_bytes;
}

unsigned __int128 jpi_c_wrap(unsigned __int128 bits, const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_BOOL)
        return bits != 0;
    unsigned spare = 128 - jpi_c_width(type);
    return type->is_signed ? (unsigned __int128)((__int128)(bits << spare) >> spare) : bits << spare >> spare;
}

const struct jpi_c_type *jpi_c_integer_of_size(uint64_t size, bool is_signed)
{
    const struct jpi_c_type *type = JPI_C_TYPE(SIGNED_CHAR);
    while (type->size < size)
        type += 2;
    return type + !is_signed;
}

static struct jpi_c_type *keep(struct jpi_c_program *program, struct jpi_c_type type)
{
    if (type.depth > JPI_C_DEEPEST_NESTING)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here, "this type nests more than %d deep",
                     JPI_C_DEEPEST_NESTING);
    return jpi_c_copy(program, &type, sizeof type);
}

const struct jpi_c_type *jpi_c_integer_of_width(struct jpi_c_program *program, unsigned width, bool is_signed)
{
    struct jpi_c_type type = *jpi_c_integer_of_size((width + 7) / 8, is_signed);
    type.width = width == 8 * type.size ? 0 : width;
    return keep(program, type);
}

static struct jpi_c_type *variant_of(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    struct jpi_c_type *variant = keep(program, *type);
    variant->plain = jpi_c_unqualified(type);
    return variant;
}

const struct jpi_c_type *jpi_c_qualified(struct jpi_c_program *program, const struct jpi_c_type *type,
                                         unsigned qualifiers)
{
    if (!(qualifiers & ~type->qualifiers) || type->kind == JPI_C_FUNCTION)
        return type;
    /* A type's own bytes serve as keys for what is made from it. */
    const void *key = (const char *)type + qualifiers;
    struct jpi_c_type *variant = jpi_c_get(program, type, key);
    if (variant)
        return variant;
    variant = variant_of(program, type);
    variant->qualifiers |= qualifiers;
    if (type->kind == JPI_C_ARRAY)
        variant->target = jpi_c_qualified(program, type->target, qualifiers);
    jpi_c_put(program, type, key, variant);
    return variant;
}

const struct jpi_c_type *jpi_c_aligned(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       uint32_t align)
{
    struct jpi_c_type *variant = variant_of(program, type);
    variant->align = align;
    return variant;
}

const struct jpi_c_type *jpi_c_pointer_to(struct jpi_c_program *program, const struct jpi_c_type *target)
{
    const struct jpi_c_type *pointer = jpi_c_get(program, target, target);
    if (!pointer) {
        pointer = keep(program, (struct jpi_c_type){JPI_C_POINTER,
                                                    .is_variably_modified = target->is_variably_modified,
                                                    .depth = target->depth + 1, .size = 8, .target = target});
        jpi_c_put(program, target, target, pointer);
    }
    return pointer;
}

const struct jpi_c_type *jpi_c_complex_of(struct jpi_c_program *program, const struct jpi_c_type *part)
{
    struct jpi_c_record *record = jpi_c_get(program, part, &part->record);
    if (record)
        return record->type;
    record = jpi_c_new_record(program, JPI_C_STRUCT, NULL);
    JPI_C_PUSH(program, record->members, (struct jpi_c_member){jpi_c_name(program, "real"), .type = part});
    JPI_C_PUSH(program, record->members, (struct jpi_c_member){jpi_c_name(program, "imag"), .type = part});
    record->template_name = "jp::complex";
    jpi_c_lay_out(program, record);
    *record->type =
        (struct jpi_c_type){JPI_C_COMPLEX, .size = record->size, .target = part, .record = record};
    jpi_c_put(program, part, &part->record, record);
    return record->type;
}

const struct jpi_c_type *jpi_c_opaque_type(struct jpi_c_program *program, struct jpi_c_opaque opaque)
{
    return keep(program, (struct jpi_c_type){JPI_C_OPAQUE, .size = 1, .name = opaque.name,
                                             .opaque = jpi_c_copy(program, &opaque, sizeof opaque)});
}

static void complete_array(struct jpi_c_program *program, struct jpi_c_type *array,
                           const struct jpi_c_type *item)
{
    if (!jpi_c_is_complete(item) || item->kind == JPI_C_OPAQUE)
        jpi_c_fail(program, "an array cannot hold '%s'%s", jpi_c_type_name(program, item),
                   item->kind == JPI_C_OPAQUE ? "" : ", which has no size here");
    if (jpi_c_size(item) % jpi_c_align(item))
        jpi_c_fail(program, "an array cannot hold '%s', whose size is no multiple of its alignment",
                   jpi_c_type_name(program, item));
    if (array->length > JPI_C_LARGEST_TYPE ||
        __builtin_mul_overflow(array->length, jpi_c_size(item), &array->size) ||
        array->size > JPI_C_LARGEST_TYPE)
        jpi_c_fail(program, "this array is too large");
    array->qualifiers = item->qualifiers;
    array->is_variably_modified = item->is_variably_modified || array->length_variable;
    if (item->qualifiers) {
        struct jpi_c_type shape = *array;
        shape.qualifiers = 0;
        array->plain = jpi_c_derive(program, shape, jpi_c_unqualified(item));
    }
}

static void complete_function(struct jpi_c_program *program, struct jpi_c_type *function,
                              const struct jpi_c_type *result)
{
    if (result->kind == JPI_C_ARRAY || result->kind == JPI_C_FUNCTION || result->kind == JPI_C_OPAQUE)
        jpi_c_fail(program, "a function cannot return '%s'", jpi_c_type_name(program, result));
    function->size = 1;
    function->target = jpi_c_unqualified(result);
    for (size_t i = 0; i < function->prototype->parameters.count; i++) {
        unsigned depth = function->prototype->parameters.items[i]->type->depth + 1;
        function->depth = depth > function->depth ? depth : function->depth;
    }
}

const struct jpi_c_type *jpi_c_derive(struct jpi_c_program *program, struct jpi_c_type shape,
                                      const struct jpi_c_type *target)
{
    shape.target = target;
    shape.depth = target->depth + 1;
    (shape.kind == JPI_C_ARRAY ? complete_array : complete_function)(program, &shape, target);
    return keep(program, shape);
}

const struct jpi_c_type *jpi_c_array_of(struct jpi_c_program *program, const struct jpi_c_type *item,
                                        uint64_t length)
{
    return jpi_c_derive(program, (struct jpi_c_type){JPI_C_ARRAY, .has_length = true, .length = length},
                        item);
}

static bool match(struct jpi_c_program *program, const struct jpi_c_type *a, const struct jpi_c_type *b,
                  bool loosely);

static bool prototypes_match(struct jpi_c_program *program, const struct jpi_c_prototype *a,
                             const struct jpi_c_prototype *b, bool loosely)
{
    if (a->is_unspecified || b->is_unspecified)
        return true;
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!match(program, jpi_c_unqualified(a->parameters.items[i]->type),
                   jpi_c_unqualified(b->parameters.items[i]->type), loosely))
            return false;
    return true;
}

static bool has_fixed_length(const struct jpi_c_type *array)
{
    return array->has_length && !array->length_variable;
}

static bool match(struct jpi_c_program *program, const struct jpi_c_type *a, const struct jpi_c_type *b,
                  bool loosely)
{
    jpi_c_spend(program, 1);
    if (a == b || (loosely && jpi_c_is_integer(a) && jpi_c_is_integer(b) && a->size == b->size))
        return true;
    if (a->kind != b->kind || a->width != b->width || (!loosely && a->qualifiers != b->qualifiers))
        return false;
    if (a->kind == JPI_C_ARRAY && has_fixed_length(a) && has_fixed_length(b) && a->length != b->length)
        return false;
    if (a->kind == JPI_C_FUNCTION && !prototypes_match(program, a->prototype, b->prototype, loosely))
        return false;
    if (a->target)
        return match(program, a->target, b->target, loosely);
    /* An enum is compatible with its integer, and not with another enum. */
    return a->opaque == b->opaque && a->size == b->size &&
           (a->record == b->record || !a->record || !b->record);
}

bool jpi_c_are_compatible(struct jpi_c_program *program, const struct jpi_c_type *a,
                          const struct jpi_c_type *b)
{
    return match(program, a, b, false);
}

bool jpi_c_are_alike(struct jpi_c_program *program, const struct jpi_c_type *a, const struct jpi_c_type *b)
{
    return match(program, a, b, true);
}

static const char *qualifiers_of(const struct jpi_c_type *type)
{
    static const char *const words[] = {"", "const ", "volatile ", "const volatile "};
    return type->qualifiers & JPI_C_ATOMIC ? "_Atomic " : words[type->qualifiers];
}

static const char *base_name(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    static const char *const tags[] = {"struct", "union", "enum"};
    const struct jpi_c_record *record = type->record;
    if (type->target && type->kind == JPI_C_COMPLEX)
        return jpi_c_format(program, "%s _Complex", type->target->name);
    if (!record)
        return type->name;
    if (!record->name && record->typedef_name)
        return record->typedef_name->text;
    return jpi_c_format(program, "%s %.100s", tags[record->tag], record->name ? record->name->text : "{...}");
}

const char *jpi_c_type_name(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const char *declarator = "";
    for (; type->target && type->kind != JPI_C_COMPLEX; type = type->target) {
        if (type->kind != JPI_C_POINTER && *declarator == '*')
            declarator = jpi_c_format(program, "(%s)", declarator);
        if (type->kind == JPI_C_POINTER)
            declarator = jpi_c_format(program, "*%s%s", *declarator ? qualifiers_of(type) : "", declarator);
        else if (type->kind == JPI_C_ARRAY && has_fixed_length(type))
            declarator = jpi_c_format(program, "%s[%lu]", declarator, type->length);
        else
            declarator =
                jpi_c_format(program, "%s%s", declarator, type->kind == JPI_C_ARRAY ? "[]" : "(...)");
    }
    return jpi_c_format(program, "%s%s%s%s", qualifiers_of(type), base_name(program, type),
                        *declarator ? " " : "", declarator);
}
