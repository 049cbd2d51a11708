"""Arrays of CuPy's, of JAX's, and of a library that jitprim has never heard of."""

import ctypes
import importlib.util
import unittest
from types import SimpleNamespace

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x = numbers()
order = np.argsort(x, kind="stable")


class Bare:
    """Speaks DLPack, and nothing else."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Standard(Bare):
    """With as much of the array API as jitprim uses."""

    def __init__(self, array, device="here"):
        self.array, self.device = array, device

    def __array_namespace__(self):
        return NAMESPACE

    def __getitem__(self, index):
        return Standard(np.asarray(self.array[index]))


NAMESPACE = SimpleNamespace(
    __name__="standard", int32=np.int32, int64=np.int64, asarray=lambda data, device: Standard(data.copy()),
    empty=lambda shape, dtype, device: Standard(np.empty(shape, dtype), device))


def exporting(capsule):
    return Bare(SimpleNamespace(__dlpack__=lambda **options: capsule))


def member(capsule, offset, kind):
    """Of the DLTensor in a capsule."""
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return kind.from_address(get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor") + offset)


DATA, DEVICE_TYPE, RANK, STRIDES, BYTE_OFFSET = 0, 8, 16, 32, 40


class Unknown(Case):
    def test_a_bare_array_on_the_cpu_goes_with_numpys(self):
        self.same(jp.copy(Bare(x.reshape(-1, 3)[::2].T)), x.reshape(-1, 3)[::2].T, np.int32)
        out = Bare(np.zeros_like(x))
        self.assertIs(jp.sort(x, out=out), out)
        self.same(out.array, x[order])

    def test_a_negative_stride_may_come_unsigned_as_cupys_does(self):
        capsule = x[::-1].__dlpack__()
        member(capsule, STRIDES, ctypes.POINTER(ctypes.c_int64))[0] = 2**62 - 1
        self.same(jp.copy(exporting(capsule), out=np.empty_like(x)), x[::-1])

    def test_a_capsule_may_have_an_offset_and_no_strides(self):
        table = x.reshape(10, -1, 3)
        capsule = table.__dlpack__()
        member(capsule, STRIDES, ctypes.c_void_p).value = None
        member(capsule, DATA, ctypes.c_void_p).value -= 64
        member(capsule, BYTE_OFFSET, ctypes.c_uint64).value += 64
        self.same(jp.copy(exporting(capsule)), table)

    def test_capsules_that_cannot_be_used(self):
        self.refuses(ValueError, "items: DLPack does not give", jp.copy, exporting(None))
        for offset, message in (DEVICE_TYPE, "device type 99"), (RANK, "99 dimensions"):
            capsule = x.__dlpack__()
            member(capsule, offset, ctypes.c_int32).value = 99
            self.refuses(ValueError, "items: .*" + message, jp.copy, exporting(capsule))

    def test_results_are_of_its_library(self):
        for got, wanted in [(jp.sort(Standard(x)), x[order]), (jp.reduce(Standard(x)), x.sum()),
                            (jp.select(Standard(x), ~jp.expr("a % 2")), x[x % 2 == 0]),
                            (jp.search(Standard(x), x[5:9].tolist()), 5)]:
            self.assertIsInstance(got, Standard)
            self.same(got.array, wanted)

    def test_results_are_on_its_device(self):
        devices = ["here", "there", ["unhashable"]]
        self.assertEqual([jp.sort(Standard(x, device)).device for device in devices], devices)

    def test_a_list_may_come_first(self):
        self.same(jp.lower_bound([0, 20, 40], Standard(x)).array, np.searchsorted([0, 20, 40], x))

    def test_refusals(self):
        self.refuses(ValueError, "out: (it is read-only|DLPack does not give)", jp.sort, x,
                     out=Bare(np.frombuffer(x.tobytes(), np.int32)))
        self.refuses(ValueError, "b: it is a NumPy array, but a is an array of standard",
                     jp.merge, Standard(x), x)
        self.refuses(TypeError, "standard has no float32", jp.copy, Standard(x), dtype="f4")
        self.refuses(ValueError, "items: DLPack does not give", jp.copy, Bare(np.zeros(1, "i4,i4")))


@unittest.skipUnless(importlib.util.find_spec("jax"), "JAX is not installed")
class Jax(Case):
    def setUp(self):
        self.jax = importlib.import_module("jax")
        self.x = self.jax.numpy.asarray(x)

    def holds(self, got, wanted, dtype):
        self.assertIsInstance(got, self.jax.Array)
        self.assertEqual(got.device, self.x.device)
        self.same(np.asarray(got), wanted, dtype)

    def test_results_are_its_own_and_of_32_bits(self):
        self.holds(jp.sort(self.x), x[order], np.int32)
        self.holds(jp.argsort(self.x), order, np.int32)
        self.holds(jp.reduce(self.x), x.sum(), np.int32)
        self.holds(jp.select(self.x, ~jp.expr("a % 2")), x[x % 2 == 0], np.int32)
        self.holds(jp.search(self.x, x[5:9].tolist()), 5, np.int32)
        self.holds(jp.transform(self.x.reshape(3, -1), "a * 0.5"), x.reshape(3, -1) / 2, np.float32)

    def test_so_are_ranges_and_lists_wherever_they_stand(self):
        for indices in range(N), list(range(N)):
            self.holds(jp.select_flagged(indices, self.x), np.flatnonzero(x), np.int32)
        self.holds(jp.transform_n([self.x > 9, 2], "a * b"), (x > 9) * 2, np.int32)

    def test_64_bits_that_are_asked_for_are_not_cut(self):
        wide = jp.function("wide", "int64_t wide(int64_t a) { return a << 33; }")
        for f, *others in ["(int64_t)a << 33"], [wide], [jp.expr("a + s").bind(2**40)], ["a + b", 2**40]:
            self.refuses(TypeError, "64-bit types are turned off", jp.transform_n, [self.x, *others], f)

    def test_or_of_64_where_those_are_turned_on(self):
        self.holds(jp.reduce(self.x), x.sum(), np.int32)
        self.refuses(TypeError, "64-bit types are turned off", jp.reduce, self.x, dtype="i8")
        self.jax.config.update("jax_enable_x64", True)
        self.addCleanup(self.jax.config.update, "jax_enable_x64", False)
        self.holds(jp.reduce(self.x), x.sum(), np.int64)

    def test_each_result_is_new(self):
        sums = [jp.reduce(self.x[:n]) for n in (1, 2, 3)]
        self.same([int(each) for each in sums], np.cumsum(x[:3]))

    def test_a_result_of_one_row_keeps_its_axis(self):
        self.holds(jp.reduce(jp.rows(self.x.reshape(-1, 3)), "b"), x[-3:], np.int32)

    def test_results_are_committed_as_its_own_are(self):
        committed = self.jax.device_put(self.x, self.x.device)
        results = [jp.sort(each) for each in (self.x, committed, self.x)]
        self.assertEqual([each.committed for each in results], [False, True, False])
        self.holds(jp.lower_bound(jp.sort(self.x), committed), np.searchsorted(x[order], x), np.int32)

    def test_results_stay_with_their_inputs_under_another_default_device(self):
        others = [device for device in self.jax.devices("cpu") if device != self.x.device]
        if not others:
            self.skipTest("JAX has one device")
        jp.sort(self.x)
        with self.jax.default_device(others[0]):
            self.holds(jp.sort(self.x), x[order], np.int32)

    def test_its_pending_work_comes_first(self):
        ones = self.jax.numpy.ones((1024, 1024))
        self.holds(jp.copy((ones @ ones @ ones)[0, :3].astype("int32")), [2**20] * 3, np.int32)

    def test_its_arrays_never_change(self):
        self.refuses(ValueError, "out: it is read-only", jp.sort, self.x, out=self.x + 0)
        self.refuses(jp.Error, "items: ", self.jax.jit(lambda traced: jp.sort(traced)), self.x)


@unittest.skipUnless(importlib.util.find_spec("cupy"), "CuPy is not installed")
class Cupy(Case):
    def setUp(self):
        self.cupy = importlib.import_module("cupy")
        if not self.cupy.cuda.is_available():
            self.skipTest("CuPy has no GPU")
        self.x = self.cupy.asarray(x)

    def holds(self, got, wanted, dtype):
        self.assertIsInstance(got, self.cupy.ndarray)
        self.same(got.get(), wanted, dtype)

    def test_results_are_its_own(self):
        self.holds(jp.sort(self.x[::-1]), x[order], np.int32)
        self.holds(jp.reduce(self.x), x.sum(), np.int64)
        self.holds(jp.reduce(self.x.reshape(3, -1), axis=0), x.reshape(3, -1).sum(0), np.int64)
        self.holds(jp.select(self.x, ~jp.expr("a % 2")), x[x % 2 == 0], np.int32)
        self.holds(jp.search(self.x, x[5:9].tolist()), 5, np.int64)

    def test_work_is_queued_on_the_current_stream(self):
        late, out = self.cupy.zeros_like(self.x), self.cupy.zeros(N, np.int64)
        spin = self.cupy.RawKernel("""extern "C" __global__ void spin() {
            for (long long start = clock64(); clock64() - start < 400000000;) {} }""", "spin")
        spin.compile()
        jp.inclusive_scan(late, out=out)
        self.cupy.cuda.Device().synchronize()
        with self.cupy.cuda.Stream(non_blocking=True):
            # On any other stream, the scan would run before its input is there.
            spin((1,), (1,), ())
            late[:] = self.x
            self.holds(jp.inclusive_scan(late, out=out), np.cumsum(x), np.int64)

    def test_a_bare_array_on_a_gpu_needs_its_output_given(self):
        self.refuses(TypeError, "no __array_namespace__", jp.sort, Bare(self.x))
        out = self.cupy.zeros_like(self.x)
        jp.sort(Bare(self.x[::-1]), out=Bare(out))
        self.holds(out, x[order], np.int32)
