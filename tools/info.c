/* jitprim info: what this machine has, and why it lacks the rest. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "cache/store.h"
#include "lib/backend/cpu/levels.h"
#include "lib/backend/hip/rocm.h"
#include "lib/config/tuning_file.h"
#include "lib/worker/worker.h"
#include "tools/command.h"

static json_t *problem_of(jp_status status)
{
    return text_value(status ? jp_last_error() : NULL);
}

/* All of a vendor's GPUs, or why there is none. */
static void add_devices(json_t *devices, const char *kind, bool is_numbered)
{
    for (int ordinal = 0; ordinal == 0 || is_numbered; ordinal++) {
        char name[32];
        snprintf(name, sizeof name, is_numbered ? "%s:%d" : "%s", kind, ordinal);
        struct jpi_device device = {0};
        jp_status status = jpi_device_open(&device, name);
        if (status == JP_ERROR_NO_DEVICE && ordinal > 0)
            return;
        json_array_append_new(
            devices, json_pack("{ss sb so so so}", "device", name, "usable", !status, "target",
                               text_value(status ? NULL : device.target.name), "wave_size",
                               status ? json_null() : json_integer(jpi_block_target(&device).wave_size),
                               "detail", text_value(status ? jp_last_error() : device.name)));
        if (!device.runtime) /* the trouble is not this one GPU's */
            return;
    }
}

static json_t *describe_compiler(const struct jpi_target *target)
{
    struct jpi_compiler_files files;
    uint64_t identity;
    jp_status status;
    if ((status = target->compiler->locate(&files)) || (status = target->compiler->identify(&identity)))
        return json_pack("{ss so}", "compiler", target->compiler->name, "problem", problem_of(status));
    return json_pack("{ss so so so}", "compiler", target->compiler->name, "file", text_value(files.main),
                     "comgr", text_value(*files.helper ? files.helper : NULL), "identity",
                     json_sprintf("%016" PRIx64, identity));
}

static json_t *describe_amd_compiler(const struct jpi_target *target, bool in_process)
{
    json_t *compiler = describe_compiler(target);
    const struct jpi_rocm *rocm = jpi_rocm();
    const char *cache =
        in_process ? "left to AMD_COMGR_CACHE, since compiles run in the calling process" : "off";
    json_object_set_new(compiler, "runtime", text_value(*rocm->runtime ? rocm->runtime : NULL));
    json_object_set_new(compiler, "comgr_cache", text_value(*rocm->comgr ? cache : NULL));
    return compiler;
}

static json_t *describe_compiling(const struct jpi_settings *settings)
{
    struct jpi_target amd, nvidia, cpu;
    jpi_gpu_target(&amd, "gfx900");
    jpi_gpu_target(&nvidia, "sm_70");
    jpi_cpu_target(&cpu, jpi_cpu_levels[0].name, 1);
    char path[PATH_MAX];
    jp_status status = jpi_find_worker(path);
    json_t *worker =
        json_pack("{so so}", "file", text_value(status ? NULL : path), "problem", problem_of(status));
    bool in_process = settings->may_compile && (settings->in_process || status == JP_ERROR_UNSUPPORTED);
    const char *where = !settings->may_compile ? "never"
                        : in_process           ? "in the calling process"
                                               : "in the worker";
    return json_pack("{ss so so so so}", "compiling", where, "worker", worker, "hip",
                     describe_amd_compiler(&amd, in_process), "cuda", describe_compiler(&nvidia), "cpu",
                     describe_compiler(&cpu));
}

/* What is missing of a cache's path will be made. */
static bool can_be_written(const char *directory)
{
    char copy[PATH_MAX], *path = copy;
    snprintf(copy, sizeof copy, "%s/.", directory);
    while (access(path, W_OK) != 0) {
        if (errno != ENOENT || strlen(path) == 1)
            return false;
        path = dirname(path);
    }
    return true;
}

static json_t *describe_read_only_cache(const char *directory)
{
    const char *problem = access(directory, X_OK) != 0 ? strerror(errno) : NULL;
    return json_pack("{so so}", "directory", text_value(directory), "problem", text_value(problem));
}

static json_t *describe_cache(const struct jpi_settings *settings)
{
    const char *directory = settings->cache_directory, *problem = NULL;
    if (!directory)
        problem = "it is off: JITPRIM_CACHE_DIR says so, or it and HOME are unset";
    else if (!jpi_store_is_private(directory))
        problem = "it is not used, since other users can write to it";
    else if (!can_be_written(directory))
        problem = "it cannot be written to";
    json_t *others = json_array();
    for (const char *other = NULL; (other = jpi_next_cache(settings, other));)
        json_array_append_new(others, describe_read_only_cache(other));
    return json_pack("{so so sI so}", "directory", text_value(directory), "problem", text_value(problem),
                     "cap_bytes", (json_int_t)settings->cache_size, "read_only", others);
}

static json_t *describe_tuning(const char *path, const struct jpi_device *device)
{
    struct jpi_tuning_file file = {0};
    jp_status status = jpi_tuning_read(&file, path);
    char architecture[32] = "";
    if (device)
        jpi_architecture_of(&device->target, architecture);
    const struct jpi_tuned *lines = (const struct jpi_tuned *)file.lines.data;
    json_int_t used = 0;
    for (size_t i = 0; i < file.lines.size / sizeof *lines; i++)
        used += strcmp(lines[i].architecture, architecture) == 0;
    jpi_tuning_free(&file);
    return json_pack("{so sI so}", "file", text_value(path), "lines_for_the_default_device", used, "problem",
                     problem_of(status));
}

static enum exit_code run(char **operands, const struct jpi_settings *settings)
{
    if (*operands)
        return complain(MISUSED, "info takes no operand, and is given '%s'", *operands);
    json_t *devices = json_array();
    add_devices(devices, "hip", true);
    add_devices(devices, "cuda", true);
    add_devices(devices, "cpu", false);
    json_t *compiling = describe_compiling(settings);
    struct jpi_device usual = {0};
    jp_status status = jpi_device_open(&usual, NULL);
    char *cause = jpi_set_error_aside();
    json_t *tuning = describe_tuning(settings->tuning_path, status ? NULL : &usual);
    bool tuning_opens = json_is_null(json_object_get(tuning, "problem"));
    jpi_restore_error_if_ok(cause, JP_OK);
    print_report(json_pack("{ss so so so so so}", "version", jp_version(), "default_device",
                           text_value(status ? NULL : usual.name), "devices", devices, "compilers", compiling,
                           "cache", describe_cache(settings), "tuning", tuning));
    if (!status)
        return tuning_opens ? SUCCEEDED : complain(MISUSED, "no context can be made with this tuning file");
    return complain(status == JP_ERROR_ARGUMENT ? MISUSED : FAILED, "the default device does not open: %s",
                    jp_last_error());
}

const struct command info_command = {"info",
                                     "show the devices, the compilers and the cache",
                                     "[--json]\n\n"
                                     "Shows the devices, the compilers, the cache and the tuning file that a "
                                     "program would get here, and why any\n"
                                     "is missing. Fails if the default device does not open.\n\n",
                                     (const struct option[]){COMMON_OPTIONS},
                                     "h",
                                     NULL,
                                     run};
