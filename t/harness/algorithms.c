#include "harness.h"

enum { MOST_ALGORITHMS = 256 };

struct algorithm algorithms[MOST_ALGORITHMS];
size_t algorithm_count;

void register_algorithms(const struct algorithm *rows, size_t count)
{
    if (algorithm_count + count > MOST_ALGORITHMS)
        abort();
    memcpy(algorithms + algorithm_count, rows, count * sizeof *rows);
    algorithm_count += count;
}

size_t one_item(__attribute__((unused)) size_t n)
{
    return 1;
}

const struct algorithm *algorithm_named(const char *name)
{
    for (size_t i = 0; i < algorithm_count; i++)
        if (strcmp(algorithms[i].name, name) == 0)
            return &algorithms[i];
    fail("there is no row for %s", name);
}

size_t output_count(const struct algorithm *algorithm, size_t n)
{
    return algorithm->out_count ? algorithm->out_count(n) : n;
}

size_t apply_reference(const struct algorithm *algorithm, const uint32_t *in, uint32_t *out, size_t n)
{
    size_t count = output_count(algorithm, n);
    uint32_t *results = room(count * sizeof *results);
    size_t written = algorithm->reference(in, results, n);
    CHECK(algorithm->traits & LENGTH_BY_DATA ? written <= count : written == count);
    memcpy(out, results, written * sizeof *out);
    return written;
}

struct trial new_trial(const struct algorithm *algorithm, size_t n)
{
    const uint32_t *items = random_items(JP_U32, n);
    return (struct trial){algorithm, n, items, input(JP_U32, items, n),
                          output(JP_U32, output_count(algorithm, n))};
}

jp_status run_trial(const struct trial *trial)
{
    return trial->algorithm->call(trial->in, trial->out, trial->n);
}

const uint32_t *trial_result(const struct trial *trial)
{
    uint32_t *result = unwritten(JP_U32, output_count(trial->algorithm, trial->n));
    apply_reference(trial->algorithm, trial->items, result, trial->n);
    return result;
}

void check_trial(const struct trial *trial)
{
    check_array(trial->algorithm->name, trial->out, trial_result(trial), SIZE_MAX);
}

void try_algorithm(const struct algorithm *algorithm, size_t n)
{
    struct trial trial = new_trial(algorithm, n);
    MUST(run_trial(&trial));
    check_trial(&trial);
}

void reserve_for(const struct algorithm *algorithm, size_t n)
{
    uint64_t before = launches();
    MUST(jp_set_reserving(ctx, true));
    MUST(algorithm->call(jp_array(NULL, JP_U32), jp_array(NULL, JP_U32), n));
    MUST(jp_set_reserving(ctx, false));
    SAME(launches(), before);
}
