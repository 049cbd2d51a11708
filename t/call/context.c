/* Contexts: choosing a device, memory, errors, the log and the settings. */
#include "t/harness/harness.h"

TEST(names_its_device_so_that_it_opens_again, EVERYWHERE)
{
    const char *name = jp_device_name(ctx);
    CHECK(strncmp(name, device.name, strlen(device.name)) == 0);
    jp_context *again;
    MUST(jp_context_create(&again, text("%.*s", (int)strcspn(name, " "), name)));
    defer((void (*)(void *))jp_context_destroy, again);
    CHECK(strcmp(jp_device_name(again), name) == 0);
    SAME(jp_wave_size(ctx), strstr(name, "wave64") || strstr(name, "gfx9") ? 64 : 32);
    const char *emulated = setting("GFXSIM_TARGETS", "");
    if (device.kind == ON_EMULATOR)
        MENTIONS(name, text("%.*s", (int)strcspn(emulated, ",:"), emulated));
}

/* NULL if it does not open. */
static const char *name_of(const char *request)
{
    jp_context *other;
    if (jp_context_create(&other, request) != JP_OK)
        return NULL;
    const char *name = text("%s", jp_device_name(other));
    jp_context_destroy(other);
    return name;
}

TEST(the_default_is_the_first_device_present, EVERYWHERE)
{
    set_variable("JITPRIM_DEVICE", NULL);
    const char *chosen = name_of(NULL), *best = name_of("hip") ?: name_of("cuda") ?: name_of("cpu");
    CHECK(chosen && best && strcmp(chosen, best) == 0);
    CHECK(!name_of("absent") && name_of(NULL));
    MENTIONS(jp_last_error(), "'absent'"); /* the devices that were passed over are no failures */
    set_variable("JITPRIM_DEVICE", "cpu:wave64");
    MENTIONS(name_of(NULL) ?: "", "cpu:wave64");
    MENTIONS(name_of("cpu:wave32") ?: "", "cpu:wave32");
}

static const struct {
    const char *name;
    jp_status status;
    const char *word;
} bad_devices[] = {{"gpu", JP_ERROR_ARGUMENT, "cuda:N"},
                   {"hip:", JP_ERROR_ARGUMENT, "'hip:'"},
                   {"cuda:-1", JP_ERROR_ARGUMENT, "'cuda:-1'"},
                   {"cpu:wave16", JP_ERROR_ARGUMENT, "cpu:wave32"},
                   {"compile:mi300", JP_ERROR_ARGUMENT, "gfx90a"},
                   {"compile:gfx90a -O0", JP_ERROR_ARGUMENT, "-O0"},
                   {"hip:999", JP_ERROR_NO_DEVICE, ""},
                   {"cuda:999", JP_ERROR_NO_DEVICE, ""}};

TEST_EACH(a_device_that_is_not_there_is_an_error, ON_CPU | ON_GPU, bad_devices)
{
    jp_context *other = ctx;
    FAILS(row->status, jp_context_create(&other, row->name), "jp_context_create", row->word);
    CHECK(!other);
    /* What to do: use the CPU, install a runtime, or pick a lower number. */
    const char *message = jp_last_error();
    CHECK(*row->word || strstr(message, "\"cpu\"") || strstr(message, "install") ||
          strstr(message, "the last is"));
    set_variable("JITPRIM_DEVICE", row->name);
    GIVES(row->status, jp_context_create(&other, NULL), "JITPRIM_DEVICE");
}

TEST(memory_goes_there_and_back, EVERYWHERE)
{
    size_t bytes = 100001;
    char *original = random_items(JP_U8, bytes), *host = memcpy(room(bytes), original, bytes), *memory;
    MUST(jp_malloc(ctx, (void **)&memory, bytes));
    SAME((uintptr_t)memory % 256, 0);
    MUST(jp_upload(ctx, memory, host, bytes));
    memset(host, 0, bytes);
    MUST(jp_download(ctx, host + 1, memory + 1, bytes - 1));
    CHECK(host[0] == 0 && memcmp(host + 1, original + 1, bytes - 1) == 0);

    jp_view out = output(JP_U32, bytes / 4);
    MUST(jp_copy(ctx, jp_array(memory, JP_U32), out, bytes / 4));
    MUST(jp_free(ctx, memory));
    EXPECT(out, original);

    MUST(jp_malloc(ctx, (void **)&memory, 0));
    MUST(jp_upload(ctx, memory, NULL, 0));
    MUST(jp_free(ctx, memory));
    MUST(jp_free(ctx, NULL));
}

TEST(null_is_refused_not_followed, ON_CPU)
{
    void *memory;
    FAILS(JP_ERROR_ARGUMENT, jp_context_create(NULL, "cpu"), "jp_context_create", "ctx");
    FAILS(JP_ERROR_ARGUMENT, jp_malloc(ctx, NULL, 1), "jp_malloc", "device");
    FAILS(JP_ERROR_ARGUMENT, jp_upload(ctx, NULL, "x", 1), "jp_upload", "device");
    FAILS(JP_ERROR_ARGUMENT, jp_download(ctx, NULL, "x", 1), "jp_download", "host");
    jp_status statuses[] = {jp_malloc(NULL, &memory, 1),    jp_free(NULL, NULL),
                            jp_upload(NULL, NULL, NULL, 0), jp_download(NULL, NULL, NULL, 0),
                            jp_synchronize(NULL),           jp_set_stream(NULL, NULL),
                            jp_set_debug(NULL, true),       jp_set_deterministic(NULL, true),
                            jp_set_reserving(NULL, true),   jp_set_allocator(NULL, NULL),
                            jp_reserve_scratch(NULL, 1),    jp_trim_scratch(NULL)};
    for (size_t i = 0; i < COUNT(statuses); i++)
        GIVES(JP_ERROR_ARGUMENT, statuses[i], "ctx");
    jp_context_destroy(NULL);
}

TEST(every_status_has_its_name, ON_CPU)
{
    const char *names[] = {"JP_OK",
                           "JP_ERROR_ARGUMENT",
                           "JP_ERROR_TYPE",
                           "JP_ERROR_COMPILE",
                           "JP_ERROR_NO_DEVICE",
                           "JP_ERROR_DEVICE",
                           "JP_ERROR_MEMORY",
                           "JP_ERROR_LIMIT",
                           "JP_ERROR_UNSUPPORTED",
                           "JP_ERROR_NOT_CACHED"};
    for (size_t i = 0; i < COUNT(names); i++)
        CHECK(strcmp(jp_status_name((jp_status)i), names[i]) == 0);
    CHECK(jp_status_name((jp_status)1000));
}

TEST(a_missing_compiler_is_an_error_until_there_is_one, ON_CPU)
{
    struct trial trial = new_trial(algorithm_named("jp_copy"), 3);
    const char *compiler = setting("JITPRIM_CXX", NULL), *path = setting("PATH", NULL);
    set_variable("JITPRIM_CXX", "no-such-compiler");
    use_empty_cache();
    GIVES(JP_ERROR_COMPILE, run_trial(&trial), "no-such-compiler", "install");
    set_variable("JITPRIM_CXX", NULL);
    set_variable("PATH", "/nonexistent");
    reopen_context();
    GIVES(JP_ERROR_COMPILE, run_trial(&trial), "install g++", "JITPRIM_CXX");
    set_variable("PATH", path);
    set_variable("JITPRIM_CXX", compiler);
    MUST(run_trial(&trial));
    check_trial(&trial);
}

TEST(compiling_can_be_forbidden, SPREAD)
{
    const struct algorithm *copy = algorithm_named("jp_copy");
    use_empty_cache();
    try_algorithm(copy, 3);
    set_variable("JITPRIM_COMPILE", "never");
    reopen_context();
    GIVES(JP_ERROR_NOT_CACHED, jp_copy(ctx, output(JP_U8, 3), output(JP_U8, 3), 3), "jp_copy",
          "JITPRIM_COMPILE");
    try_algorithm(copy, 3);
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 0);
    jp_context *other;
    set_variable("JITPRIM_COMPILE", "nevr");
    GIVES(JP_ERROR_ARGUMENT, jp_context_create(&other, device.name), "JITPRIM_COMPILE", "nevr");
}

TEST(nothing_is_printed_unless_asked_for, SPREAD)
{
    set_variable("JITPRIM_LOG", NULL);
    capture_stderr();
    use_empty_cache();
    FAILS(JP_ERROR_COMPILE, jp_transform(ctx, output(JP_I32, 1), output(JP_I32, 1), 1, jp_expr("a +")),
          "line 1");
    const char *printed = captured_stderr();
    if (*printed)
        fail("this was printed: %s", printed);
    set_variable("JITPRIM_LOG", "1");
    reopen_context();
    try_algorithm(algorithm_named("jp_copy"), 3);
    MENTIONS(captured_stderr(), "jitprim: ", "copy", "compil", " ms");
}

TEST(debug_mode_logs_each_launch_before_and_after_it_runs, EVERYWHERE)
{
    const struct algorithm *sort = algorithm_named("jp_sort");
    set_variable("JITPRIM_LOG", NULL);
    reopen_context();
    try_algorithm(sort, 1);
    capture_stderr();
    uint64_t before = launches(), logged = 0;
    MUST(jp_set_debug(ctx, true));
    try_algorithm(sort, many(4));
    const char *log = captured_stderr();
    for (int length; *log; log += length, logged++) {
        char started[64], ended[64];
        length = 0;
        CHECK(sscanf(log,
                     "jitprim: jp_sort: launch of %63[^,]%*[^\n] jitprim: jp_sort: end of %63[^:]: "
                     "JP_OK%*[^\n] %n",
                     started, ended, &length) == 2);
        CHECK(length > 0 && strcmp(started, ended) == 0);
    }
    CHECK(logged > 0);
    SAME(logged, launches() - before);
    MUST(jp_set_debug(ctx, false));
    try_algorithm(sort, 1);
    CHECK(!*captured_stderr());
}
