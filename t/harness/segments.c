#include "harness.h"

static struct {
    bool started;
    enum shape shape;
    size_t deferred;
} loop;

static void forget_loop(__attribute__((unused)) void *nothing)
{
    loop.started = false;
}

enum shape start_shapes(void)
{
    loop.started = false;
    defer(forget_loop, NULL);
    loop.deferred = deferred_count();
    return SINGLES;
}

bool next_shape(enum shape *shape)
{
    run_deferred(loop.deferred);
    loop.shape = *shape += loop.started;
    loop.started = *shape < SHAPE_COUNT;
    inputs_end_at_guard = random_below(2);
    return loop.started;
}

const char *describe_shape(void)
{
    static const char *const names[] = {"singles: ",   "one whole: ", "tiny: ",        "around a wave: ",
                                        "power law: ", "few huge: ",  "mostly empty: "};
    return loop.started ? names[loop.shape] : "";
}

enum shape any_shape(void)
{
    return random_below(SHAPE_COUNT);
}

static size_t random_length(size_t n, enum shape shape)
{
    switch (shape) {
    case SINGLES:
        return 1;
    case ONE_WHOLE:
        return n;
    case TINY:
        return random_below(5);
    case AROUND_A_WAVE:
        return 30 + random_below(40);
    case POWER_LAW:
        return (size_t)exp2(log2((double)n + 1) * pow((double)random_below(1001) / 1000, 3));
    case FEW_HUGE: /* some end exactly where tiles do */
        return random_below(2) ? random_below(n + 1) : 1024 * random_below(n / 2048 + 2);
    default:
        return random_below(100) ? 0 : 1 + random_below(200);
    }
}

/* Empty segments come singly, and in stretches longer than any tile. */
struct layout random_spans(size_t n, enum shape shape)
{
    size_t stretch = shape == MOSTLY_EMPTY ? random_below(n / 2 + 9) : 0, most = 2 * n + stretch + 9;
    size_t stretch_at = random_below(3) ? random_below(n + 1) : n * random_below(2);
    struct layout layout = {.spans = room((most + stretch) * sizeof *layout.spans)};
    for (size_t at = 0; at < n || stretch;) {
        size_t length = layout.count + 1 < most ? random_length(n, shape) : n;
        if (stretch && at >= stretch_at)
            stretch--, length = 0;
        size_t end = length < n - at ? at + length : n;
        layout.spans[layout.count++] = (struct span){at, end};
        at = end;
    }
    return layout;
}

struct layout random_runs(size_t n, enum shape shape)
{
    struct layout layout = random_spans(n, shape);
    size_t kept = 0;
    for (size_t s = 0; s < layout.count; s++)
        if (layout.spans[s].end > layout.spans[s].begin)
            layout.spans[kept++] = layout.spans[s];
    layout.count = kept;
    return layout;
}

static size_t cut(double place, size_t n)
{
    return place < 0 ? 0 : place > (double)n ? n : (size_t)place;
}

/* Sets the spans to what the device is given. */
static struct layout from_places(const jp_type *type, const double *begins, const double *ends, size_t count,
                                 size_t n)
{
    struct layout layout = {.count = count, .spans = room(count * sizeof *layout.spans)};
    for (size_t s = 0; s < count; s++) {
        size_t begin = cut(begins[s], n), end = cut(ends[s], n);
        layout.spans[s] = (struct span){begin, end > begin ? end : begin};
    }
    if (ends == begins + 1)
        layout.segments = jp_offsets(input(type, reals(type, begins, count + 1), count + 1), count);
    else
        layout.segments = jp_ranges(input(type, reals(type, begins, count), count),
                                    input(type, reals(type, ends, count), count), count);
    return layout;
}

/* Up to the type's limit, or as near as a double comes. Beyond 32 bits, the low word alone would be valid. */
static double outside(const jp_type *type, size_t n, bool below)
{
    bool is_signed = number_of(type)->kind == SIGNED;
    double limit = exp2(8 * (double)type->size - is_signed), largest = floor(nextafter(limit, 0));
    double near = 1 + (double)random_below(99), place = below ? -near : (double)n + near;
    if (random_below(2))
        place = (below ? -1 : 1) * (random_below(2) ? limit : exp2(32) + (double)random_below(n + 1));
    return fmax(is_signed ? -limit : 0, fmin(place, largest));
}

static struct layout offsets(const jp_type *type, size_t n, enum shape shape, bool bad)
{
    size_t first = random_below(2) ? 0 : random_below(n / 4 + 1);
    size_t after = random_below(2) ? 0 : random_below(n / 4 + 1);
    struct layout inner = random_spans(n - first - after, shape);
    double *places = room((inner.count + 1) * sizeof *places);
    for (size_t s = 0; s <= inner.count; s++)
        places[s] = (double)(first + (s ? inner.spans[s - 1].end : 0));
    for (int spoiled = 0; bad && spoiled < 6; spoiled++)
        places[random_below(inner.count + 1)] =
            spoiled % 3 ? outside(type, n, spoiled % 3 == 1) : (double)random_below(n + 1);
    return from_places(type, places, places + 1, inner.count, n);
}

struct layout random_offsets(const jp_type *type, size_t n, enum shape shape)
{
    return offsets(type, n, shape, false);
}

struct layout bad_offsets(const jp_type *type, size_t n, enum shape shape)
{
    return offsets(type, n, shape, true);
}

struct layout even_offsets(const jp_type *type, size_t n, size_t first, size_t length)
{
    size_t count = (n - first + length - 1) / length;
    double *places = room((count + 1) * sizeof *places);
    for (size_t s = 0; s <= count; s++)
        places[s] = (double)(first + s * length);
    return from_places(type, places, places + 1, count, n);
}

struct layout short_and_long_offsets(const jp_type *type, size_t n)
{
    double *places = room((n + 1) * sizeof *places);
    size_t count = 0;
    for (size_t at = 0; at < n; places[++count] = (double)at)
        at += random_below(1024) ? 1 + random_below(3) : 256 + random_below((size_t)512 << random_below(6));
    return from_places(type, places, places + 1, count, n);
}

struct layout repeating_offsets(const jp_type *type, size_t n, size_t copies)
{
    size_t count = 2 * copies, middle = n / 2;
    double *places = room((count + 1) * sizeof *places);
    for (size_t s = 0; s <= count; s++)
        places[s] = (double)(s == count ? n : s % 2 ? middle : 1);
    return from_places(type, places, places + 1, count, n);
}

static struct layout ranges(const jp_type *type, size_t n, enum shape shape, bool wild)
{
    struct layout whole = random_spans(n, shape);
    uint32_t *order = random_permutation(whole.count);
    double *begins = room((whole.count + 2) * sizeof *begins), *ends = room(whole.count * sizeof *ends);
    for (size_t s = 0; s < whole.count; s++) {
        struct span span = whole.spans[order[s]];
        size_t length = span.end - span.begin;
        if (random_below(3) == 0)
            span.end -= random_below(length + 1);
        begins[s] = wild && length && span.begin == 0 ? outside(type, n, true) : (double)span.begin;
        ends[s] = wild && length && span.end == n ? outside(type, n, false) : (double)span.end;
        if (wild && span.begin == span.end) {
            begins[s] = random_below(2) ? outside(type, n, false) : (double)span.begin;
            ends[s] = random_below(2) ? outside(type, n, true) : (double)random_below(span.begin + 1);
        }
    }
    return from_places(type, begins, ends, whole.count, n);
}

struct layout random_ranges(const jp_type *type, size_t n, enum shape shape)
{
    return ranges(type, n, shape, false);
}

struct layout wild_ranges(const jp_type *type, size_t n, enum shape shape)
{
    return ranges(type, n, shape, true);
}

struct layout random_fixed(__attribute__((unused)) const jp_type *type, size_t n, enum shape shape)
{
    size_t length = random_length(n, shape), count = length ? n / length : random_below(n + 9);
    struct layout layout = {jp_fixed(length, count), count, room(count * sizeof *layout.spans)};
    for (size_t s = 0; s < count; s++)
        layout.spans[s] = (struct span){s * length, (s + 1) * length};
    return layout;
}

struct layout random_head_flags(const jp_type *type, size_t n, enum shape shape)
{
    struct layout layout = random_runs(n, shape);
    bool *heads = room(n);
    for (size_t s = 0; s < layout.count; s++)
        heads[layout.spans[s].begin] = s > 0 || random_below(2);
    layout.segments = jp_head_flags(input(type, as_flags(type, heads, n), n));
    return layout;
}

struct layout first_runs(struct layout runs, size_t n)
{
    while (runs.count > 0 && runs.spans[runs.count - 1].begin >= n)
        runs.count--;
    if (runs.count > 0)
        runs.spans[runs.count - 1].end = n;
    return runs;
}
