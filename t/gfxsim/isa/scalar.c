/* Turns the rows of scalar.def into instructions. */
#include "decode.h"
#include "numbers.h"
#include "wave.h"

typedef u32 none;

static u64 with_carry(u64 sum, bool *scc)
{
    *scc = sum >> 32;
    return sum;
}

static u64 with_overflow(i64 sum, bool *scc)
{
    *scc = sum != (i32)sum;
    return sum;
}

#define DEFINE(name, A, B, expression, afterwards) \
    static void name(struct wave *wave, const struct instruction *instruction) \
    { \
        __attribute__((unused)) A a = (A)read_scalar(wave, &instruction->source[0]); \
        __attribute__((unused)) B b = (B)read_scalar(wave, &instruction->source[1]); \
        __attribute__((unused)) u64 d = read_scalar(wave, &instruction->result); \
        bool scc = wave->sgpr[REG_SCC]; \
        u64 result = (u64)(expression); \
        write_scalar(wave, &instruction->result, result); \
        wave->sgpr[REG_SCC] = (afterwards); \
        (void)scc; \
    }

#define DEFINE_SAVE_EXEC(name, T, expression) \
    static void name(struct wave *wave, const struct instruction *instruction) \
    { \
        static const struct operand exec_register = {OPERAND_SGPR, .index = REG_EXEC, \
                                                     .words = sizeof(T) / 4}; \
        T a = (T)read_scalar(wave, &instruction->source[0]), exec = (T)read_scalar(wave, &exec_register); \
        T result = (expression); \
        write_scalar(wave, &instruction->result, exec); \
        write_scalar(wave, &exec_register, result); \
        wave->sgpr[REG_SCC] = result != 0; \
    }

#define SCALAR(name, A, B, expression) DEFINE(name, A, B, expression, scc)
#define TESTED(name, A, B, expression) DEFINE(name, A, B, expression, result != 0)
#define COMPARE(name, T, expression) DEFINE(name, T, T, expression, result != 0)
#define SAVE_EXEC(name, expression) \
    DEFINE_SAVE_EXEC(name##_b32, u32, expression) \
    DEFINE_SAVE_EXEC(name##_b64, u64, expression)
#include "scalar.def"
#undef SCALAR
#undef TESTED
#undef COMPARE
#undef SAVE_EXEC

static const struct scalar_operation {
    const char *name;
    void (*execute)(struct wave *wave, const struct instruction *instruction);
    enum type source[2];
    bool has_result;
} operations[] = {
#define SCALAR(name, A, B, expression) {#name, name, {TYPE_##A, TYPE_##B}, true},
#define TESTED SCALAR
#define COMPARE(name, T, expression) {#name, name, {TYPE_##T, TYPE_##T}, false},
#define SAVE_EXEC(name, expression) \
    {#name "_b32", name##_b32, {TYPE_u32}, true}, {#name "_b64", name##_b64, {TYPE_u64}, true},
#include "scalar.def"
};

bool decode_scalar(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    (void)target;
    if (respell(syntax->name, "s_cmpk_", "s_cmp_"))
        syntax->operand[1].value =
            strstr(syntax->name, "_i32") ? (u64)(i16)instruction->immediate : instruction->immediate;
    const struct scalar_operation *operation = FIND_ROW(operations, syntax->name);
    if (!operation)
        return false;
    instruction->execute = operation->execute;
    instruction->unit = UNIT_SCALAR;
    if (operation->has_result)
        instruction->result = syntax->operand[0];
    for (int i = 0; i < 2; i++)
        instruction->source[i] =
            typed_operand(syntax->operand[operation->has_result + i], operation->source[i]);
    return true;
}
