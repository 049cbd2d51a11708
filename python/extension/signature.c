/* Reading a call's arguments. `describers` says what an object is, by its type: None for a plain value, True
 * for one that is made of its _parts, and for a leaf a function that gives (address, shape, strides, kind).
 * A leaf's kind goes into the key, and its numbers into the words. */
#include "extension.h"

static PyObject *parts_name;
PyObject *dtype_name;

bool intern_names(void)
{
    parts_name = PyUnicode_InternFromString("_parts");
    dtype_name = PyUnicode_InternFromString("dtype");
    return parts_name && dtype_name;
}

struct reader {
    struct signature *signature;
    PyObject *describers;
    size_t key_count;
    PyObject *keys[MOST_KEYS];
};

/* Takes over the reference. */
static bool add_key(struct reader *reader, PyObject *key)
{
    if (!key || reader->key_count == MOST_KEYS) {
        Py_XDECREF(key);
        return false;
    }
    reader->keys[reader->key_count++] = key;
    return true;
}

static bool add_word(struct signature *signature, PyObject *number)
{
    if (!number || signature->word_count == MOST_WORDS)
        return false;
    int64_t word = signature->words[signature->word_count++] = PyLong_AsLongLong(number);
    return word != -1 || !PyErr_Occurred();
}

static bool add_words(struct signature *signature, PyObject *numbers, Py_ssize_t count)
{
    for (Py_ssize_t i = 0; i < count; i++)
        if (!add_word(signature, PyTuple_GetItem(numbers, i)))
            return false;
    return true;
}

static bool read_leaf(struct reader *reader, PyObject *object, PyObject *describer)
{
    struct signature *signature = reader->signature;
    for (size_t i = 0; i < signature->leaf_count; i++)
        if (signature->leaves[i].object == object)
            return add_key(reader, PyLong_FromLong(-1 - (long)i));
    if (signature->leaf_count == MOST_LEAVES)
        return false;
    PyObject *description = PyObject_CallFunctionObjArgs(describer, object, NULL);
    if (!description)
        return false;
    signature->leaves[signature->leaf_count++] = (struct leaf){Py_NewRef(object), description};
    if (PyTuple_Size(description) < 4)
        return false;
    PyObject *shape = PyTuple_GetItem(description, 1);
    Py_ssize_t rank = PyTuple_Size(shape);
    return rank >= 0 && add_key(reader, PyLong_FromSsize_t(rank)) &&
           add_key(reader, Py_NewRef(PyTuple_GetItem(description, 3))) &&
           add_word(signature, PyTuple_GetItem(description, 0)) && add_words(signature, shape, rank) &&
           add_words(signature, PyTuple_GetItem(description, 2), rank);
}

static bool read_object(struct reader *reader, PyObject *object);

/* Takes over the reference. */
static bool read_items(struct reader *reader, PyObject *tuple)
{
    Py_ssize_t count = tuple ? PyTuple_Size(tuple) : -1;
    bool read = count >= 0 && count <= LONGEST_LIST && add_key(reader, PyLong_FromSsize_t(count));
    for (Py_ssize_t i = 0; read && i < count; i++)
        read = read_object(reader, PyTuple_GetItem(tuple, i));
    Py_XDECREF(tuple);
    return read;
}

static bool read_object(struct reader *reader, PyObject *object)
{
    PyObject *type = (PyObject *)Py_TYPE(object);
    if (!add_key(reader, Py_NewRef(type)))
        return false;
    if (PyTuple_CheckExact(object) || PyList_CheckExact(object))
        return read_items(reader, PySequence_Tuple(object));
    if (PyFloat_CheckExact(object)) {
        /* By its bits, since the zeros are equal and a NaN is not. */
        union {
            double value;
            long long bits;
        } number = {PyFloat_AsDouble(object)};
        return add_key(reader, PyLong_FromLongLong(number.bits));
    }
    PyObject *describer = PyObject_GetItem(reader->describers, type);
    bool read = !describer             ? false
                : describer == Py_None ? add_key(reader, Py_NewRef(object))
                : describer == Py_True ? read_items(reader, PyObject_GetAttr(object, parts_name))
                                       : read_leaf(reader, object, describer);
    Py_XDECREF(describer);
    return read;
}

/* False only for an exception that must not be lost, such as KeyboardInterrupt. The others come again when
 * the call is planned, with the argument's name. */
bool read_signature(struct signature *signature, PyObject *describers, PyObject *args, PyObject *kwargs)
{
    struct reader reader;
    reader.signature = signature;
    reader.describers = describers;
    reader.key_count = signature->leaf_count = signature->word_count = 0;
    bool read = read_items(&reader, Py_NewRef(args));
    PyObject *name, *value;
    for (Py_ssize_t at = 0; read && PyDict_Next(kwargs, &at, &name, &value);)
        read = add_key(&reader, Py_NewRef(name)) && read_object(&reader, value);

    signature->key = read ? PyTuple_New((Py_ssize_t)reader.key_count) : NULL;
    for (size_t i = 0; i < reader.key_count; i++)
        if (signature->key)
            PyTuple_SetItem(signature->key, (Py_ssize_t)i, reader.keys[i]);
        else
            Py_DECREF(reader.keys[i]);
    if (signature->key)
        return true;
    bool goes_on = !PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_Exception);
    if (goes_on)
        PyErr_Clear();
    clear_signature(signature);
    return goes_on;
}

void clear_signature(struct signature *signature)
{
    for (size_t i = 0; i < signature->leaf_count; i++) {
        Py_DECREF(signature->leaves[i].object);
        Py_DECREF(signature->leaves[i].description);
    }
    signature->leaf_count = signature->word_count = 0;
    Py_CLEAR(signature->key);
}
