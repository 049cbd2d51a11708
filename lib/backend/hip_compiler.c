/* hipRTC, with comgr to vet the target before and the code object after. */
#include <stdio.h>

#include "lib/backend/library.h"
#include "lib/backend/once.h"
#include "lib/backend/rocm.h"
#include "lib/backend/rtc.h"
#include "lib/base/environment.h"

#define TRIPLE "amdgcn-amd-amdhsa--"

/* Parsing hipRTC's own header is most of a small compile, and a header of the same name replaces it. The
 * templates neither use it nor clash with it, should a later hipRTC keep it. */
static struct jpi_rtc hiprtc = {
    .name = "hipRTC", .target_option = "--offload-arch=", .replaced_header = "hiprtc_runtime.h"};

static struct comgr {
    JPI_COMGR_FUNCTIONS(JPI_POINTER)
} comgr;

static uint64_t files_identity;

static jp_status hash_files(void)
{
    const struct jpi_rocm *rocm = jpi_rocm();
    if (!*rocm->hiprtc || !*rocm->comgr)
        return jpi_fail(JP_ERROR_COMPILE, "AMD's compiler was not found (%s is missing); " JPI_ROCM_ADVICE,
                        *rocm->hiprtc ? "libamd_comgr" : "hipRTC");
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    const char *files[] = {rocm->hiprtc, rocm->comgr, rocm->builtins};
    jp_status status = JP_OK;
    for (size_t i = 0; i < JPI_COUNT(files) && !status; i++)
        status = *files[i] ? jpi_hash_file(&state, files[i]) : JP_OK;
    files_identity = XXH3_128bits_digest(&state).low64;
    return status;
}

static jp_status identify(uint64_t *identity)
{
    static const char *const variables[] = {"HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",
                                            "GPU_ENABLE_WGP_MODE", "GPU_ENABLE_WAVE32_MODE",
                                            "AMD_COMGR_DRIVER_OPTIONS_APPEND"};
    static struct jpi_once hashed = JPI_ONCE_INIT;
    jp_status status = jpi_once(&hashed, hash_files);
    if (status)
        return status;
    *identity = files_identity;
    for (size_t i = 0; i < JPI_COUNT(variables); i++) {
        const char *value = jpi_environment(variables[i], "");
        *identity = XXH3_64bits_withSeed(value, strlen(value), *identity);
    }
    return JP_OK;
}

static jp_status load(void)
{
#define SHARED(name, hip_name, cuda_name, parameters) {#hip_name, offsetof(struct jpi_rtc, name)},
#define OWN(result, name, parameters) {#name, offsetof(struct comgr, name)},
    static const struct jpi_symbol rtc_symbols[] = {JPI_RTC_FUNCTIONS(SHARED)};
    static const struct jpi_symbol comgr_symbols[] = {JPI_COMGR_FUNCTIONS(OWN)};
    /* comgr first: hipRTC opens it by soname, and crashes if that fails. */
    if (jpi_library_open(jpi_rocm()->comgr, comgr_symbols, JPI_COUNT(comgr_symbols), &comgr, NULL) ||
        jpi_library_open(jpi_rocm()->hiprtc, rtc_symbols, JPI_COUNT(rtc_symbols), &hiprtc, NULL))
        return jpi_fail(JP_ERROR_COMPILE, "AMD's compiler does not load (%s); " JPI_ROCM_ADVICE,
                        jp_last_error());
    return JP_OK;
}

/* hipRTC ends the process on a target or a feature that it does not know. */
static jp_status vet_target(const char *target)
{
    char isa[128];
    uint64_t metadata;
    snprintf(isa, sizeof isa, TRIPLE "%s", target);
    if (!strstr(target, "generic") && comgr.amd_comgr_get_isa_metadata(isa, &metadata) == 0) {
        comgr.amd_comgr_destroy_metadata(metadata);
        return JP_OK;
    }
    struct jpi_buffer known = {0};
    size_t count = 0;
    const char *name;
    comgr.amd_comgr_get_isa_count(&count);
    for (size_t i = 0; i < count && comgr.amd_comgr_get_isa_name(i, &name) == 0; i++) {
        name += strlen(TRIPLE);
        if (!strstr(name, "generic") && (name[3] == '9' || name[3] == '1'))
            jpi_print(&known, " %s", name);
    }
    jpi_set_error(
        "the ROCm of %s does not know the target %s, or one of its features; set ROCM_PATH to a newer "
        "one. This one knows:%s",
        jpi_rocm()->comgr, target, jpi_string(&known));
    jpi_buffer_free(&known);
    return JP_ERROR_UNSUPPORTED;
}

/* Of the first kernel; 0 if the metadata cannot be read. */
static unsigned long compiled_wave_size(const struct jpi_buffer *code)
{
    uint64_t data, nodes[4];
    size_t held = 0;
    char text[16] = "";
    size_t size = sizeof text;
    if (comgr.amd_comgr_create_data(JPI_COMGR_EXECUTABLE, &data) != 0)
        return 0;
    if (comgr.amd_comgr_set_data(data, code->size, code->data) == 0)
        held += comgr.amd_comgr_get_data_metadata(data, &nodes[0]) == 0;
    if (held == 1)
        held += comgr.amd_comgr_metadata_lookup(nodes[0], "amdhsa.kernels", &nodes[1]) == 0;
    if (held == 2)
        held += comgr.amd_comgr_index_list_metadata(nodes[1], 0, &nodes[2]) == 0;
    if (held == 3)
        held += comgr.amd_comgr_metadata_lookup(nodes[2], ".wavefront_size", &nodes[3]) == 0;
    if (held == 4 && comgr.amd_comgr_get_metadata_string(nodes[3], &size, NULL) == 0 && size <= sizeof text)
        comgr.amd_comgr_get_metadata_string(nodes[3], &size, text);
    while (held > 0)
        comgr.amd_comgr_destroy_metadata(nodes[--held]);
    comgr.amd_comgr_release_data(data);
    return strtoul(text, NULL, 10);
}

static jp_status compile(const char *source, const struct jpi_target *target, struct jpi_buffer *code,
                         struct jpi_buffer *log)
{
    static struct jpi_once loaded = JPI_ONCE_INIT;
    jp_status status;
    if ((status = jpi_once(&loaded, load)) || (status = vet_target(target->name)) ||
        (status = jpi_rtc_compile(&hiprtc, source, target, code, log)))
        return status;
    unsigned long wave_size = compiled_wave_size(code);
    if (wave_size != target->wave_size)
        return jpi_fail(JP_ERROR_COMPILE,
                        "hipRTC made code for waves of %lu lanes, but kernels for %s need %u; unset "
                        "GPU_ENABLE_WAVE32_MODE and HIPRTC_COMPILE_OPTIONS_APPEND",
                        wave_size, target->name, target->wave_size);
    return JP_OK;
}

static const char *const options[] = {"-O3",
                                      "-std=c++20",
                                      "-ffp-contract=off",
                                      "-fno-strict-aliasing",
                                      "-fuse-cuid=none", /* the same bytes from every compile */
                                      "-Wno-everything",
                                      "-Wno-c++11-narrowing",
                                      "-Werror=return-type",
                                      "-Werror=undefined-internal", /* or a call of it is left dangling */
                                      NULL};

static const struct jpi_compiler compiler = {options, identify, compile};

jp_status jpi_amd_target(struct jpi_target *target, const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789:+-");
    if (name[length] || length >= sizeof target->name || strncmp(name, "gfx", 3) != 0)
        return jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is not a target such as gfx90a or gfx90a:xnack-", name);
    if (name[3] != '9' && name[3] != '1')
        return jpi_fail(JP_ERROR_UNSUPPORTED, "%s is not supported: AMD targets begin with gfx900", name);
    *target = (struct jpi_target){&compiler, JPI_AMD, name[3] == '9' ? 64 : 32, ""};
    memcpy(target->name, name, length);
    return JP_OK;
}
