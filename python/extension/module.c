/* From a call's arguments to the plan that suits them. */
#include "extension.h"

static PyObject *run_known_plan(PyObject *plans, const struct signature *signature)
{
    /* Held, since another thread may replace it while a plan runs. */
    PyObject *known = signature->key ? Py_XNewRef(PyDict_GetItemWithError(plans, signature->key)) : NULL;
    PyObject *result = NULL;
    for (Py_ssize_t i = 0; known && i < PyTuple_Size(known) && !result && !PyErr_Occurred(); i++)
        result = run_plan(PyTuple_GetItem(known, i), signature);
    Py_XDECREF(known);
    return result;
}

static PyObject *run_new_plan(PyObject *make_plan, const struct signature *signature, PyObject *args,
                              PyObject *kwargs)
{
    PyObject *leaves = PyList_New((Py_ssize_t)signature->leaf_count);
    for (size_t i = 0; leaves && i < signature->leaf_count; i++) {
        PyObject *leaf = PyTuple_Pack(2, signature->leaves[i].object, signature->leaves[i].description);
        if (!leaf || PyList_SetItem(leaves, (Py_ssize_t)i, leaf) < 0)
            Py_CLEAR(leaves);
    }
    PyObject *plan = PyObject_CallFunction(make_plan, "ONOO", signature->key ? signature->key : Py_None,
                                           leaves, args, kwargs);
    PyObject *result = plan ? run_plan(plan, signature) : NULL;
    Py_XDECREF(plan);
    if (!result && !PyErr_Occurred())
        PyErr_SetString(PyExc_SystemError, "a plan does not suit the call that it was made for");
    return result;
}

static PyObject *dispatch(PyObject *module, PyObject *const *given, Py_ssize_t count)
{
    (void)module;
    enum { PLANS, MAKE_PLAN, DESCRIBERS, ARGS, KWARGS, COUNT };
    if (count != COUNT || !PyDict_Check(given[PLANS]) || !PyDict_Check(given[KWARGS]))
        return PyErr_Format(PyExc_TypeError, "dispatch takes plans, make_plan, describers, args and kwargs");
    struct signature signature;
    if (!read_signature(&signature, given[DESCRIBERS], given[ARGS], given[KWARGS]))
        return NULL;
    PyObject *result = run_known_plan(given[PLANS], &signature);
    if (!result && !PyErr_Occurred())
        result = run_new_plan(given[MAKE_PLAN], &signature, given[ARGS], given[KWARGS]);
    clear_signature(&signature);
    return result;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef methods[] = {{"dispatch", (PyCFunction)(void (*)(void))dispatch, METH_FASTCALL, NULL},
                                    {"describe_buffer", describe_buffer, METH_O, NULL},
                                    {"describe_capsule", describe_capsule, METH_O, NULL},
                                    {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "jitprim._native", .m_size = -1,
                                     .m_methods = methods};
    PyObject *module = intern_names() ? PyModule_Create(&definition) : NULL;
    PyObject *steps = module ? list_steps() : NULL;
    if (!steps || PyModule_AddObjectRef(module, "STEPS", steps) < 0)
        Py_CLEAR(module);
    Py_XDECREF(steps);
    return module;
}
