/* jitprim._native, which runs the plans that python/jitprim/_trace.py makes. */
#ifndef JITPRIM_EXTENSION_H
#define JITPRIM_EXTENSION_H

#define Py_LIMITED_API 0x030b0000
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* ---- steps.c ---- */

/* One C call, sum or guard. `at` has the offsets in the frame of its result, and then of its arguments. */
struct step {
    int (*run)(char *frame, const struct step *step); /* gives 0 to go on */
    void *function;
    uint32_t at[16];
};

PyObject *list_steps(void); /* a dict from names to the addresses for `run` */

/* ---- signature.c ---- */

/* Enough for a table of 32 columns, each with a bitmap and offsets. */
enum { MOST_KEYS = 2048, MOST_LEAVES = 160, MOST_WORDS = 1024 };
enum { LONGEST_LIST = 127 }; /* a longer one is data, which is unlikely to come again */

/* A call's arguments, split into what decides its plan and what the plan takes anew each time. */
struct signature {
    PyObject *key; /* NULL, with no leaves or words, where they are too many or of an unknown kind */
    size_t leaf_count, word_count;
    struct leaf {
        PyObject *object, *description;
    } leaves[MOST_LEAVES];
    int64_t words[MOST_WORDS];
};

bool read_signature(struct signature *signature, PyObject *describers, PyObject *args, PyObject *kwargs);
void clear_signature(struct signature *signature);
bool intern_names(void);
extern PyObject *dtype_name;

/* ---- arrays.c ---- */

PyObject *describe_buffer(PyObject *module, PyObject *array);
PyObject *describe_capsule(PyObject *module, PyObject *capsule);

/* ---- plan.c ---- */

/* NULL with no exception if a guard fails. */
PyObject *run_plan(PyObject *plan, const struct signature *signature);

#endif
