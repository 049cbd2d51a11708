/* Describing arrays as (address, shape, strides, kind), from their buffers and from DLPack's capsules. */
#include "extension.h"

static PyObject *tuple_of(const Py_ssize_t *numbers, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromSsize_t(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* For NumPy's arrays, whose kind is their dtype and whether they are read-only. With no format asked for,
 * every dtype has a buffer. */
PyObject *describe_buffer(PyObject *module, PyObject *array)
{
    (void)module;
    Py_buffer buffer;
    if (PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES) < 0)
        return NULL;
    PyObject *address = PyLong_FromVoidPtr(buffer.buf), *shape = tuple_of(buffer.shape, buffer.ndim),
             *strides = tuple_of(buffer.strides, buffer.ndim), *dtype = PyObject_GetAttr(array, dtype_name);
    PyObject *kind = dtype ? PyTuple_Pack(2, dtype, buffer.readonly ? Py_True : Py_False) : NULL;
    PyObject *description =
        address && shape && strides && kind ? PyTuple_Pack(4, address, shape, strides, kind) : NULL;
    PyObject *parts[] = {address, shape, strides, dtype, kind};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        Py_XDECREF(parts[i]);
    PyBuffer_Release(&buffer);
    return description;
}

enum { MOST_AXES = 64, READ_ONLY = 1, IS_COPIED = 2 };

/* DLTensor, which is also the first member of a DLManagedTensor. */
struct tensor {
    char *data;
    int32_t device_type, device_id, rank;
    uint8_t code, bits;
    uint16_t lanes;
    const Py_ssize_t *shape, *strides;
    uint64_t byte_offset;
};
_Static_assert(sizeof(Py_ssize_t) == sizeof(int64_t), "DLPack's lengths have 64 bits");

struct versioned_tensor {
    uint32_t major, minor;
    void *manager, *deleter;
    uint64_t flags;
    struct tensor tensor;
};

static PyObject *describe_tensor(const struct tensor *tensor, bool writable)
{
    if (tensor->rank < 0 || tensor->rank > MOST_AXES)
        return PyErr_Format(PyExc_ValueError, "it has %d dimensions", tensor->rank);
    Py_ssize_t strides[MOST_AXES];
    size_t dense = 1; /* unsigned, since CuPy's negative strides are right only once they wrap */
    for (int axis = tensor->rank; axis--; dense *= tensor->shape[axis])
        strides[axis] =
            (Py_ssize_t)((tensor->strides ? (size_t)tensor->strides[axis] : dense) * (tensor->bits / 8));
    return Py_BuildValue("KNN(iiiiiO)", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset,
                         tuple_of(tensor->shape, tensor->rank), tuple_of(strides, tensor->rank), tensor->code,
                         tensor->bits, tensor->lanes, tensor->device_type, tensor->device_id,
                         writable ? Py_True : Py_False);
}

/* The kind is the type's code, bits and lanes, the device's type and number, and whether writing changes the
 * array. The memory lasts as long as the capsule. */
PyObject *describe_capsule(PyObject *module, PyObject *capsule)
{
    (void)module;
    if (PyCapsule_IsValid(capsule, "dltensor"))
        return describe_tensor(PyCapsule_GetPointer(capsule, "dltensor"), true);
    const struct versioned_tensor *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (!versioned)
        return NULL;
    if (versioned->major != 1)
        return PyErr_Format(PyExc_ValueError, "it speaks DLPack %u, and jitprim DLPack 1", versioned->major);
    return describe_tensor(&versioned->tensor, !(versioned->flags & (READ_ONLY | IS_COPIED)));
}
