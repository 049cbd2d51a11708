"""Counts that stay on the device."""

import numpy as np

import jitprim as jp
from common import N, Case, numbers

x, y = numbers(), numbers(seed=1)
count = np.zeros(1, np.int64)


class Counted(Case):
    def test_a_result_is_passed_on_with_its_count(self):
        for limit in 25, 0, 50:
            kept = jp.select(x, jp.expr("a < s").bind(limit), out_count=count)
            wanted = x[x < limit]
            self.same(jp.reduce(jp.counted(kept, count)), wanted.sum())
            self.same(jp.transform_n([jp.counted(kept, count), y], jp.SUM),
                      np.r_[wanted + y[:len(wanted)], np.zeros(N - len(wanted))])

    def test_an_image_is_counted_along_its_first_axis(self):
        whole = (x[:9 * 5 * 3] % 4).reshape(9, 5, 3)
        for image in whole[:, :4], whole.reshape(-1, 3):
            for count[0] in 0, 1, 7, -3, 1 << 62:
                pixels = image[:max(count[0], 0)].reshape(-1, 3)
                self.same(tuple(jp.multi_histogram_even(jp.counted(image, count), [4, 4], [0, 0], [4, 4])),
                          tuple(np.bincount(pixels[:, channel], minlength=4) for channel in range(2)))

    def test_a_call_may_write_over_its_count(self):
        items, count[0] = x.copy(), 1000
        counted = jp.counted(items, count)
        jp.select(counted, "a % 2", out=counted, out_count=count)
        self.same(items[:count[0]], x[:1000][x[:1000] % 2 == 1])

    def test_a_count_may_be_a_number_or_be_computed(self):
        count[0] = 7
        for given, length in (9, 9), (-1, 0), (N + 1, N), (jp.mapped("2 * a", count), 14):
            self.same(jp.reduce(jp.permute(x, jp.counted(y, given))), x[y[:length]].sum())

    def test_the_rest_of_a_partition_ends_at_the_count(self):
        count[0] = 100
        head = x[:100]
        self.same(jp.partition_two_way(jp.counted(x, count), "a < 9"), (head[head < 9], head[head >= 9]))
        self.same(jp.partition_two_way_flagged(x, jp.counted(x < 9, count)),
                  (head[head < 9], head[head >= 9]))

    def test_segments(self):
        count[0] = 2
        segments = jp.counted_segments(jp.offsets(np.int32([0, 5, 9, N])), count)
        self.same(jp.segmented_reduce(x, segments), [x[:5].sum(), x[5:9].sum(), 0])

    def test_refusals(self):
        self.refuses(ValueError, "items: count: it has 3000 items", jp.reduce, jp.counted(x, y))
        self.refuses(TypeError, "count: it is float64", jp.reduce, jp.counted(x, np.ones(1)))
        self.refuses(ValueError, "not one dimension", jp.reduce, jp.counted(x.reshape(2, -1), count))
        self.refuses(ValueError, "inputs: it is counted", jp.transform_n,
                     [jp.counted(x[:2], count), x.reshape(-1, 2)], "a + b")
        idle = jp.kernel("idle", "void idle(jp_view in) {}", block=1)
        self.refuses(ValueError, "cannot be counted", jp.launch, idle, 1, jp.reads(jp.counted(x, count)))
