/* NVRTC, making machine code so that loading needs no second compile. */
#include <dlfcn.h>
#include <stdio.h>

#include "lib/backend/library.h"
#include "lib/backend/once.h"
#include "lib/backend/rtc.h"
#include "lib/base/environment.h"

#define ADVICE \
    "install the CUDA toolkit or its cuda-nvrtc package (12 or later), or set CUDA_PATH to where it is"

enum { OLDEST_ARCHITECTURE = 70 };

struct nvrtc {
    struct jpi_rtc shared;
    JPI_NVRTC_FUNCTIONS(JPI_POINTER)
};

static char path[PATH_MAX];
static uint64_t file_identity;

static jp_status find(void)
{
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", NULL};
    const char *prefixes[] = {jpi_environment("CUDA_PATH", ""), jpi_environment("CUDA_HOME", ""),
                              "/usr/local/cuda", NULL};
    if (!jpi_library_find(names, prefixes, path))
        return jpi_fail(JP_ERROR_COMPILE, "NVIDIA's compiler, libnvrtc, was not found; " ADVICE);
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    jp_status status = jpi_hash_file(&state, path);
    file_identity = XXH3_128bits_digest(&state).low64;
    return status;
}

static jp_status identify(uint64_t *identity)
{
    static struct jpi_once found = JPI_ONCE_INIT;
    jp_status status = jpi_once(&found, find);
    if (!status)
        *identity = file_identity;
    return status;
}

static jp_status locate(struct jpi_compiler_files *files)
{
    uint64_t identity;
    jp_status status = identify(&identity);
    snprintf(files->main, PATH_MAX, "%s", status ? "" : path);
    *files->helper = '\0';
    return status;
}

/* NVRTC opens these by name alone, and version 13 has no run path, so pip's copy would not find its own. */
static void load_builtins(const struct nvrtc *nvrtc, const char *file)
{
    int major, minor;
    char directory[PATH_MAX], builtins[PATH_MAX + 64];
    if (nvrtc->nvrtcVersion(&major, &minor))
        return;
    jpi_library_directory(file, directory);
    snprintf(builtins, sizeof builtins, "%s/libnvrtc-builtins.so.%d.%d", directory, major, minor);
    dlopen(builtins, RTLD_LAZY);
}

static jp_status load(struct nvrtc *nvrtc, const char *file)
{
#define SHARED(name, hip_name, cuda_name, parameters) {#cuda_name, offsetof(struct nvrtc, shared.name)},
#define OWN(result, name, parameters) {#name, offsetof(struct nvrtc, name)},
    static const struct jpi_symbol symbols[] = {JPI_RTC_FUNCTIONS(SHARED) JPI_NVRTC_FUNCTIONS(OWN)};
    if (jpi_library_open(file, symbols, JPI_COUNT(symbols), nvrtc, NULL))
        return jpi_fail(JP_ERROR_COMPILE, "NVRTC does not load (%s); " ADVICE, jp_last_error());
    load_builtins(nvrtc, file);
    return JP_OK;
}

static long architecture_of(const char *target)
{
    return strtol(target + strlen("sm_"), NULL, 10);
}

static jp_status vet_target(const struct nvrtc *nvrtc, const char *file, const char *target)
{
    int count = 0, architectures[128];
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) || count > (int)JPI_COUNT(architectures) ||
        nvrtc->nvrtcGetSupportedArchs(architectures))
        return jpi_fail(JP_ERROR_COMPILE, "%s does not list its targets; " ADVICE, file);
    for (int i = 0; i < count; i++)
        if (architectures[i] == architecture_of(target))
            return JP_OK;
    struct jpi_buffer known = {0};
    for (int i = 0; i < count; i++)
        if (architectures[i] >= OLDEST_ARCHITECTURE)
            jpi_print(&known, " sm_%d", architectures[i]);
    jpi_set_error("%s does not know the target %s; set CUDA_PATH to a toolkit that does. This one knows:%s",
                  file, target, jpi_string(&known));
    jpi_buffer_free(&known);
    return JP_ERROR_UNSUPPORTED;
}

static jp_status compile(const struct jpi_compiler_files *files, const char *source,
                         const struct jpi_target *target, struct jpi_buffer *code, struct jpi_buffer *log)
{
    struct nvrtc nvrtc = {.shared = {.target_option = "--gpu-architecture="}};
    jp_status status;
    if ((status = load(&nvrtc, files->main)) || (status = vet_target(&nvrtc, files->main, target->name)))
        return status;
    return jpi_rtc_compile(&nvrtc.shared, source, target, code, log);
}

static const char *const options[] = {"-std=c++20",
                                      "-default-device",
                                      "-device-int128",
                                      "--fmad=false",
                                      "--diag-error=940", /* a missing return */
                                      NULL};

static const char *const variables[] = {NULL};
static const struct jpi_compiler compiler = {"NVRTC", options, variables, locate, identify, compile};

jp_status jpi_nvidia_target(struct jpi_target *target, const char *name)
{
    const char *number = name + strlen("sm_");
    size_t digits = strspn(number, "0123456789");
    if (digits < 2 || digits > 3 || number[digits])
        return jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is not a target such as sm_90", name);
    if (architecture_of(name) < OLDEST_ARCHITECTURE)
        return jpi_fail(JP_ERROR_UNSUPPORTED, "%s is not supported: NVIDIA targets begin with sm_%d", name,
                        OLDEST_ARCHITECTURE);
    *target = (struct jpi_target){&compiler, JPI_NVIDIA, 32, ""};
    snprintf(target->name, sizeof target->name, "%s", name);
    return JP_OK;
}
