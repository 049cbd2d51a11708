/* What a plan is made of: a step for each of the library's functions, and arithmetic on 64-bit words. */
#include "extension.h"

#include "lib/api/functions.h"

#define AT(T, index) (*(T *)(frame + step->at[index]))

#define INDEX(kind, name) index_of_##name
#define ARGUMENT(kind, name) AT(jpi_##kind##_parameter, index_of_##name)
#define GIVES(result, T) __builtin_types_compatible_p(jpi_##result##_parameter, T)
#define CALL(name, ...) ((__typeof__(jp_##name) *)step->function)(__VA_OPT__(JPI_EACH(ARGUMENT, __VA_ARGS__)))
#define FUNCTION(result, name, ...) \
    static int run_##name(char *frame, const struct step *step) \
    { \
        enum { RESULT __VA_OPT__(, JPI_EACH(INDEX, __VA_ARGS__)) }; \
        __auto_type value = __builtin_choose_expr(GIVES(result, void), (CALL(name, __VA_ARGS__), 0), \
                                                  CALL(name, __VA_ARGS__)); \
        AT(__typeof__(value), RESULT) = value; \
        return GIVES(result, jp_status) ? AT(int, RESULT) : 0; \
    }
#define ALGORITHM(name, ...) \
    static int run_##name(char *frame, const struct step *step) \
    { \
        enum { RESULT, CONTEXT, JPI_EACH(INDEX, __VA_ARGS__) }; \
        return ((__typeof__(jp_##name) *)step->function)(AT(jp_context *, CONTEXT), \
                                                         JPI_EACH(ARGUMENT, __VA_ARGS__)); \
    }
#include "lib/api/functions.def"

/* X(name, whether the plan stops here), from the words a and b to *result. */
#define OPERATIONS(X) \
    X(add, __builtin_add_overflow(a, b, result)) \
    X(subtract, __builtin_sub_overflow(a, b, result)) \
    X(multiply, __builtin_mul_overflow(a, b, result)) \
    X(divide, b <= 0 || (*result = a / b - (a % b < 0), false)) \
    X(greatest, (*result = a > b ? a : b, false)) \
    X(expect_less, !(a < b)) \
    X(expect_at_least, !(a >= b)) \
    X(expect_equal, !(a == b)) \
    X(expect_unequal, !(a != b)) \
    X(point_to, (*result = (intptr_t)&AT(char, 1), false)) \
    X(move, (memcpy(result, &AT(char, 1), b), false))

#define DEFINE_OPERATION(name, stops) \
    static int name(char *frame, const struct step *step) \
    { \
        __attribute__((unused)) int64_t *result = &AT(int64_t, 0), a = AT(int64_t, 1), b = AT(int64_t, 2); \
        return stops; \
    }
OPERATIONS(DEFINE_OPERATION)

PyObject *list_steps(void)
{
    static const struct {
        const char *name;
        int (*run)(char *, const struct step *);
    } steps[] = {
#define FUNCTION(result, name, ...) {"jp_" #name, run_##name},
#define ALGORITHM(name, ...) FUNCTION(status, name)
#include "lib/api/functions.def"
#define LIST_OPERATION(name, stops) {#name, name},
        OPERATIONS(LIST_OPERATION)};
    PyObject *addresses = PyDict_New();
    for (size_t i = 0; addresses && i < sizeof steps / sizeof *steps; i++) {
        PyObject *address = PyLong_FromVoidPtr((void *)steps[i].run);
        if (!address || PyDict_SetItemString(addresses, steps[i].name, address) < 0)
            Py_CLEAR(addresses);
        Py_XDECREF(address);
    }
    return addresses;
}
