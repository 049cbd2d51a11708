"""PyTorch's tensors: on a GPU if there is one, and else on the CPU."""

import unittest

import numpy as np

import jitprim as jp
from common import Case, numbers

try:
    import torch
except ModuleNotFoundError:
    torch = None

GPUS = torch.cuda.device_count() if torch and torch.cuda.is_available() else 0
N = 100003
x = numbers(N, 1000)
order = np.argsort(x, kind="stable")


def tensor(array, dtype=None):
    return torch.tensor(array, dtype=dtype).to("cuda" if GPUS else "cpu")


class TensorCase(Case):
    def holds(self, got, wanted, dtype):
        self.assertEqual((got.device.type, got.dtype), ("cuda" if GPUS else "cpu", dtype))
        self.same(got.cpu().double().numpy(), wanted)


@unittest.skipUnless(torch, "PyTorch is not installed")
class Anywhere(TensorCase):
    def test_the_kernel_sees_the_tensors_own_memory(self):
        state, out = tensor(x)[3:], tensor([0, 0, 0])
        jp.transform(range(2), jp.expr("(int64_t)(s + a)").bind(state), out=out[1:])
        self.assertEqual(out.tolist(), [0, state.data_ptr(), state.data_ptr() + 4])

    def test_sort_pairs(self):
        keys, indices = jp.sort_pairs(tensor(x), range(N))
        self.holds(keys, x[order], torch.int32)
        self.holds(indices, order, torch.int64)

    def test_scan(self):
        self.holds(jp.inclusive_scan(tensor(x)), np.cumsum(x), torch.int64)
        self.holds(jp.inclusive_scan(tensor(x)[:0]), [], torch.int64)

    def test_topk_of_float16(self):
        best = np.argsort(-x, kind="stable")[:50]
        keys, indices = jp.topk(tensor(x, torch.float16), 50, jp.GREATER, values=range(N))
        self.holds(keys, x[best], torch.float16)
        self.holds(indices, best, torch.int64)

    def test_reduce_of_bfloat16(self):
        self.holds(jp.reduce(tensor([1, 2, 4], torch.bfloat16), init=0.5), 7.5, torch.bfloat16)

    def test_a_list_takes_the_items_type(self):
        self.holds(jp.search(tensor([0.1, 0.2], torch.bfloat16), [0.2]), 1, torch.int64)

    def test_select_from_a_column_by_bools(self):
        table = x[3:].reshape(-1, 4)
        self.holds(jp.select_flagged(tensor(table)[:, 1], tensor(table[:, 0] < 99)),
                   table[table[:, 0] < 99, 1], torch.int32)

    def test_reduce_by_key(self):
        keys, totals = jp.reduce_by_key(tensor(x[order]), tensor(order), dtype=torch.float64)
        self.holds(keys, range(1000), torch.int32)
        self.holds(totals, np.bincount(x, np.arange(N)), torch.float64)

    def test_histogram_with_edges_from_a_list(self):
        edges = [0, 10, 500, 2000]
        self.holds(jp.histogram_range(tensor(x, torch.float32), edges), np.histogram(x, edges)[0],
                   torch.int64)

    def test_rows_as_structs(self):
        points = x[3:].reshape(-1, 2)
        self.holds(jp.select(jp.rows(tensor(points), [("x", "i4"), ("y", "i4")]), "a.x < a.y"),
                   points[points[:, 0] < points[:, 1]], torch.int32)

    def test_a_number_beside_bfloat16_has_its_type(self):
        self.holds(jp.transform_n([tensor([3], torch.bfloat16), 0.5], "a * b"), [1.5], torch.bfloat16)

    def test_axes(self):
        table = x[3:].reshape(-1, 50)
        self.holds(jp.argsort(tensor(table)), np.argsort(table, kind="stable"), torch.int64)
        self.holds(jp.reduce(tensor(table).T, axis=1), table.sum(0), torch.int64)
        self.holds(jp.transform_n([tensor(table), tensor(table[0], torch.float32)], "a * b"),
                   table * table[0], torch.float64)

    def test_batch_memcpy(self):
        out = tensor(np.zeros_like(x))
        jp.batch_memcpy(tensor(x).split(9999), out.split(9999))
        self.holds(out, x, torch.int32)

    def test_grad_is_refused_unless_it_is_off(self):
        weights = tensor(x, torch.float16).requires_grad_()
        self.refuses(jp.ArgumentError, "items: it requires grad", jp.sort, weights)
        with torch.no_grad():
            self.holds(jp.topk(weights, 1, jp.GREATER, values=range(N))[0], [999], torch.float16)

    def test_autograd_learns_of_a_write(self):
        saved = tensor([0, 0, 0])
        product = tensor([1.0, 1.0, 1.0]).requires_grad_() * saved
        jp.inclusive_scan(tensor(x[:3]), out=saved)
        self.refuses(RuntimeError, "modified by an inplace operation", product.sum().backward)

    def test_what_is_no_plain_memory(self):
        self.refuses(jp.ArgumentError, "no dense tensor", jp.copy, torch.ones(3).to_sparse())
        self.refuses(jp.ArgumentError, "no dense tensor", jp.copy, torch.ones(3, device="meta"))
        self.refuses(jp.ArgumentError, "resolve_conj", jp.copy, tensor([1j]).conj())
        self.refuses(jp.ArgumentError, "items overlap", jp.copy, tensor(x), out=tensor(x[:1]).expand(N))
        self.refuses(jp.ArgumentError, "b: it is a NumPy array, but a is a tensor", jp.merge, tensor(x), x)


@unittest.skipUnless(GPUS, "PyTorch has no GPU" if torch else "PyTorch is not installed")
class OnGpu(TensorCase):
    def test_devices_do_not_mix(self):
        self.refuses(jp.ArgumentError, "b: it is a tensor on cpu, but a is a tensor on cuda", jp.merge,
                     tensor(x), torch.tensor(x))

    def test_packed_short_floats_are_read(self):
        packed = jp.rows(tensor([[1, 0, 0x3c]], torch.uint8), "u1,f2")
        self.assertEqual(jp.transform(packed, "a.f0 + a.f1", dtype="f4").tolist(), [2])

    def test_in_place_allocates_no_tensor(self):
        keys, values = tensor(x), tensor(np.zeros(N, np.int64))
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.max_memory_allocated()
        jp.sort_pairs(keys, range(N), out_keys=keys, out_values=values)
        self.assertEqual(torch.cuda.max_memory_allocated(), before)
        self.holds(keys, x[order], torch.int32)

    def test_work_is_queued_on_the_current_stream(self):
        source, late, out = tensor(x), tensor(np.zeros_like(x)), tensor(np.zeros(N, np.int64))
        jp.inclusive_scan(late, out=out)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            # On any other stream, the scan would run before its input is there.
            torch.cuda._sleep(400_000_000)
            late.copy_(source)
            self.holds(jp.inclusive_scan(late, out=out), np.cumsum(x), torch.int64)

    def test_work_is_recorded_in_a_graph(self):
        items, graph = tensor(np.zeros_like(x)), torch.cuda.CUDAGraph()
        jp.inclusive_scan(items)
        with torch.cuda.graph(graph):
            sums = jp.inclusive_scan(items)
        items.copy_(tensor(x))
        graph.replay()
        self.holds(sums, np.cumsum(x), torch.int64)
        self.holds(jp.inclusive_scan(items), np.cumsum(x), torch.int64)

    @unittest.skipUnless(GPUS > 1, "there is no second GPU")
    def test_a_device_that_is_not_current(self):
        sums = jp.inclusive_scan(torch.tensor(x).to("cuda:1"))
        self.assertEqual((sums.device.index, torch.cuda.current_device()), (1, 0))
        self.holds(sums, np.cumsum(x), torch.int64)
