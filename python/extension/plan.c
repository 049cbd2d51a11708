/* Running a plan, which is the tuple that _trace.py's Plan describes. */
#include "extension.h"

enum { FRAME, GUARDS, BEFORE, STEPS, AFTER, RESULT, HELD_COUNT, BORROW, GIVE_BACK, ON_FAILURE };
enum { CONTEXT_AT = 0, WORDS_AT = 8 };

struct run {
    PyObject *plan;
    char *frame;
    PyObject **held; /* the leaves, then what the actions give */
};

static int run_steps(char *frame, const char *bytes, size_t size)
{
    int status = 0;
    for (size_t at = 0; !status && at < size; at += sizeof(struct step)) {
        const struct step *step = (const struct step *)(bytes + at);
        status = step->run(frame, step);
    }
    return status;
}

/* A reference is a held object's index, a word's offset negated, a list of one constant, or a tuple of
 * references. */
static PyObject *resolve(const struct run *run, PyObject *reference)
{
    if (PyLong_CheckExact(reference)) {
        long number = PyLong_AsLong(reference);
        return number >= 0 ? Py_NewRef(run->held[number])
                           : PyLong_FromLongLong(*(const int64_t *)(run->frame - number));
    }
    if (PyList_CheckExact(reference))
        return Py_NewRef(PyList_GetItem(reference, 0));
    Py_ssize_t count = PyTuple_Size(reference);
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++) {
        PyObject *item = resolve(run, PyTuple_GetItem(reference, i));
        if (!item || PyTuple_SetItem(tuple, i, item) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* An action is a callable, its arguments, and a reference to where its result goes. */
static bool act(const struct run *run, PyObject *action)
{
    PyObject *arguments = resolve(run, PyTuple_GetItem(action, 1));
    PyObject *result = arguments ? PyObject_CallObject(PyTuple_GetItem(action, 0), arguments) : NULL;
    Py_XDECREF(arguments);
    if (!result)
        return false;
    long place = PyLong_AsLong(PyTuple_GetItem(action, 2));
    if (place >= 0) {
        run->held[place] = result;
        return true;
    }
    *(int64_t *)(run->frame - place) = PyLong_AsLongLong(result);
    Py_DECREF(result);
    return !PyErr_Occurred();
}

static bool run_actions(const struct run *run, int which)
{
    PyObject *actions = PyTuple_GetItem(run->plan, which);
    for (Py_ssize_t i = 0, count = PyTuple_Size(actions); i < count; i++)
        if (!act(run, PyTuple_GetItem(actions, i)))
            return false;
    return true;
}

static bool drop(PyObject *result)
{
    Py_XDECREF(result);
    return result;
}

/* The plan's on_failure raises, or returns to have the steps run again. */
static bool call_library(const struct run *run)
{
    PyObject *steps = PyTuple_GetItem(run->plan, STEPS);
    const char *bytes = PyBytes_AsString(steps);
    size_t size = PyBytes_Size(steps);
    for (int failures = 0;; failures++) {
        PyObject *context = PyObject_CallNoArgs(PyTuple_GetItem(run->plan, BORROW));
        if (!context)
            return false;
        *(void **)(run->frame + CONTEXT_AT) = PyLong_AsVoidPtr(context);
        PyThreadState *thread = PyEval_SaveThread();
        int status = run_steps(run->frame, bytes, size);
        PyEval_RestoreThread(thread);
        bool given_back =
            drop(PyObject_CallFunctionObjArgs(PyTuple_GetItem(run->plan, GIVE_BACK), context, NULL));
        Py_DECREF(context);
        if (!given_back || !status)
            return given_back;
        if (!drop(PyObject_CallFunction(PyTuple_GetItem(run->plan, ON_FAILURE), "ii", status, failures)))
            return false;
    }
}

PyObject *run_plan(PyObject *plan, const struct signature *signature)
{
    PyObject *frame = PyTuple_GetItem(plan, FRAME), *guards = PyTuple_GetItem(plan, GUARDS);
    size_t frame_size = PyBytes_Size(frame), held_count = PyLong_AsSize_t(PyTuple_GetItem(plan, HELD_COUNT));
    struct run run = {.plan = plan, .frame = PyMem_Malloc(frame_size + held_count * sizeof(PyObject *))};
    if (!run.frame)
        return PyErr_NoMemory();
    memcpy(run.frame, PyBytes_AsString(frame), frame_size);
    memcpy(run.frame + WORDS_AT, signature->words, signature->word_count * sizeof *signature->words);
    run.held = (PyObject **)(run.frame + frame_size);
    for (size_t i = 0; i < held_count; i++)
        run.held[i] = i < signature->leaf_count ? signature->leaves[i].object : NULL;

    PyObject *result = NULL;
    if (!run_steps(run.frame, PyBytes_AsString(guards), PyBytes_Size(guards)) && run_actions(&run, BEFORE) &&
        call_library(&run) && run_actions(&run, AFTER))
        result = resolve(&run, PyTuple_GetItem(plan, RESULT));
    for (size_t i = signature->leaf_count; i < held_count; i++)
        Py_XDECREF(run.held[i]);
    PyMem_Free(run.frame);
    return result;
}
