/* hipRTC, with comgr to vet the target before and the code object after. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/backend/hip/comgr.h"
#include "lib/backend/hip/rocm.h"
#include "lib/backend/library.h"
#include "lib/backend/once.h"
#include "lib/backend/rtc.h"

static jp_status locate(struct jpi_compiler_files *files)
{
    const struct jpi_rocm *rocm = jpi_rocm();
    if (!*rocm->hiprtc || !*rocm->comgr)
        return jpi_explain_no_amd_compiler();
    memcpy(files->main, rocm->hiprtc, PATH_MAX);
    memcpy(files->helper, rocm->comgr, PATH_MAX);
    return JP_OK;
}

static uint64_t files_identity;

static jp_status hash_files(void)
{
    struct jpi_compiler_files found;
    jp_status status = locate(&found);
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    const char *files[] = {found.main, found.helper, jpi_rocm()->builtins};
    for (size_t i = 0; i < JPI_COUNT(files) && !status; i++)
        status = *files[i] ? jpi_hash_file(&state, files[i]) : JP_OK;
    files_identity = XXH3_128bits_digest(&state).low64;
    return status;
}

static jp_status identify(uint64_t *identity)
{
    static struct jpi_once hashed = JPI_ONCE_INIT;
    jp_status status = jpi_once(&hashed, hash_files);
    if (!status)
        *identity = files_identity;
    return status;
}

static jp_status load(const struct jpi_compiler_files *files, struct jpi_comgr *comgr, struct jpi_rtc *hiprtc)
{
#define SHARED(name, hip_name, cuda_name, parameters) {#hip_name, offsetof(struct jpi_rtc, name)},
    static const struct jpi_symbol symbols[] = {JPI_RTC_FUNCTIONS(SHARED)};
    /* comgr first: hipRTC opens it by soname, and crashes if that fails. */
    if (jpi_comgr_open(comgr, files->helper) ||
        jpi_library_open(files->main, symbols, JPI_COUNT(symbols), hiprtc, NULL))
        return jpi_fail(JP_ERROR_COMPILE, "AMD's compiler does not load (%s); " JPI_ROCM_ADVICE,
                        jp_last_error());
    return JP_OK;
}

/* hipRTC ends the process on a target or a feature that it does not know. */
static jp_status vet_target(const struct jpi_comgr *comgr, const char *file, const char *target)
{
    char isa[128];
    uint64_t metadata;
    snprintf(isa, sizeof isa, JPI_AMD_TRIPLE "%s", target);
    if (!strstr(target, "generic") && comgr->amd_comgr_get_isa_metadata(isa, &metadata) == 0) {
        comgr->amd_comgr_destroy_metadata(metadata);
        return JP_OK;
    }
    struct jpi_buffer known = {0};
    size_t count = 0;
    const char *name;
    comgr->amd_comgr_get_isa_count(&count);
    for (size_t i = 0; i < count && comgr->amd_comgr_get_isa_name(i, &name) == 0; i++) {
        name += strlen(JPI_AMD_TRIPLE);
        if (!strstr(name, "generic") && (name[3] == '9' || name[3] == '1'))
            jpi_print(&known, " %s", name);
    }
    jpi_set_error(
        "the ROCm of %s does not know the target %s, or one of its features; set ROCM_PATH to a newer "
        "one. This one knows:%s",
        file, target, jpi_string(&known));
    jpi_buffer_free(&known);
    return JP_ERROR_UNSUPPORTED;
}

/* Three optimizations make wrong code. The SDWA peephole loses the comparison in `a > b ? a - b : b - a` on 8
 * or 16 bits, other sums of products are taken for dot products of bytes, and the SLP vectorizer compares an
 * int8_t with a uint16_t in 16 bits. ROCm 7 also crashes on some of the vectorizers' vectors. */
#define CURES \
    "-mllvm", "-amdgpu-sdwa-peephole=0", "-Xclang", "-target-feature", "-Xclang", "-dot7-insts", \
        "-fno-slp-vectorize", "-fno-vectorize", ROCM_7_CURES
/* Machine CSE lets a uniform select share an instruction with a branch, which a later pass drops (LLVM's bug
 * 215745). ROCm 6.3 cannot take this cure: with it, a sum of 64 bits comes out wrong on the emulated gfx942.
 * The peephole pass turns a copy of a 64-bit constant into a move that has room for only its low half. */
#define ROCM_7_CURES "-mllvm", "-disable-machine-cse", "-mllvm", "-disable-peephole"

/* ROCm 5.2, with comgr 2.4, has none of these faults, and under the cures it would not inline its math. */
static size_t needless_cures(const struct jpi_comgr *comgr)
{
    static const char *const cures[] = {CURES}, *const rocm_7_cures[] = {ROCM_7_CURES};
    size_t major, minor;
    comgr->amd_comgr_get_version(&major, &minor);
    return major > 2 ? 0 : minor <= 4 ? JPI_COUNT(cures) : JPI_COUNT(rocm_7_cures);
}

static jp_status compile(const struct jpi_compiler_files *files, const char *source,
                         const struct jpi_target *target, struct jpi_buffer *code, struct jpi_buffer *log)
{
    /* Parsing hipRTC's own header is most of a small compile, and a header of the same name replaces it. The
     * templates neither use it nor clash with it, should a later hipRTC keep it. */
    struct jpi_rtc hiprtc = {.target_option = "--offload-arch=", .replaced_header = "hiprtc_runtime.h"};
    struct jpi_comgr comgr;
    jp_status status;
    if ((status = load(files, &comgr, &hiprtc)) || (status = vet_target(&comgr, files->helper, target->name)))
        return status;
    hiprtc.skipped_options = needless_cures(&comgr);
    if ((status = jpi_rtc_compile(&hiprtc, source, target, code, log)))
        return status;
    char text[JPI_PROPERTY_ROOM];
    jpi_kernel_property(&comgr, code->data, code->size, 0, ".wavefront_size", text);
    unsigned long wave_size = strtoul(text, NULL, 10);
    if (wave_size != target->wave_size)
        return jpi_fail(JP_ERROR_COMPILE,
                        "hipRTC made code for waves of %lu lanes, but kernels for %s need %u; unset "
                        "GPU_ENABLE_WAVE32_MODE and HIPRTC_COMPILE_OPTIONS_APPEND",
                        wave_size, target->name, target->wave_size);
    return JP_OK;
}

/* For a kernel that recurses or calls through a pointer, as in ROCm 5.2. Later ones leave it the runtime's
 * 1 KiB, past which a thread writes on other threads' stacks. */
#define STACK_FOR_UNKNOWN_CALLS "-amdgpu-assume-external-call-stack-size=16384"

/* The cures are in every version's key, so that a node with no compiler finds the same entries. */
static const char *const options[] = {"-O3",
                                      "-std=c++20",
                                      "-ffp-contract=off",
                                      "-fno-strict-aliasing",
                                      "-fbracket-depth=1100", /* the front end prints 4 for a loop */
                                      "-mllvm",
                                      STACK_FOR_UNKNOWN_CALLS,
                                      "-fuse-cuid=none", /* the same bytes from every compile */
                                      "-Wno-everything",
                                      "-Wno-c++11-narrowing",
                                      "-Werror=return-type",
                                      "-Werror=undefined-internal", /* or a call of it is left dangling */
                                      CURES,                        /* after -O3, which would undo one */
                                      NULL};

static const char *const variables[] = {
    "HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",      "GPU_ENABLE_WGP_MODE",
    "GPU_ENABLE_WAVE32_MODE",        "AMD_COMGR_DRIVER_OPTIONS_APPEND", NULL};

static const struct jpi_compiler compiler = {"hipRTC", options, variables, locate, identify, compile};

jp_status jpi_amd_target(struct jpi_target *target, const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789:+-");
    if (name[length] || length >= sizeof target->name || strncmp(name, "gfx", 3) != 0)
        return jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is not a target such as gfx90a or gfx90a:xnack-", name);
    /* A compiler takes either order, but no device would look for the code under this one. */
    const char *xnack = strstr(name, ":xnack");
    if (xnack && strstr(xnack, ":sramecc"))
        return jpi_fail(JP_ERROR_ARGUMENT, "in the target %s, put sramecc before xnack", name);
    if (name[3] != '9' && name[3] != '1')
        return jpi_fail(JP_ERROR_UNSUPPORTED, "%s is not supported: AMD targets begin with gfx900", name);
    *target = (struct jpi_target){&compiler, JPI_AMD, name[3] == '9' ? 64 : 32, ""};
    memcpy(target->name, name, length);
    return JP_OK;
}
