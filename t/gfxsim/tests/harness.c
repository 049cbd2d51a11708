#include "harness.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int hiprtcCreateProgram(void **, const char *, const char *, int, const char **, const char **);
int hiprtcCompileProgram(void *, int, const char **);
int hiprtcGetProgramLogSize(void *, size_t *);
int hiprtcGetProgramLog(void *, char *);
int hiprtcGetCodeSize(void *, size_t *);
int hiprtcGetCode(void *, char *);
int hiprtcDestroyProgram(void **);

#define RTC(name) ((__typeof__(name) *)function_in(compiler(), #name))

__attribute__((noreturn)) static void give_up(const char *what, const char *why)
{
    printf("Bail out! %s: %s\n", what, why);
    exit(2);
}

static void *function_in(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        give_up(name, "not found; run this under with-gfx");
    return function;
}

void *runtime_function(const char *name)
{
    return function_in(RTLD_DEFAULT, name);
}

void must(const char *name, hipError_t status)
{
    if (status != hipSuccess)
        give_up(name, HIP(hipGetErrorName)(status));
}

static void *open_beside_runtime(const char *name)
{
    Dl_info runtime;
    char link[PATH_MAX], path[PATH_MAX];
    dladdr(runtime_function("hipInit"), &runtime);
    int directory_length = (int)(strrchr(runtime.dli_fname, '/') - runtime.dli_fname);
    snprintf(link, sizeof link, "%.*s/%s", directory_length, runtime.dli_fname, name);
    return realpath(link, path) ? dlopen(path, RTLD_NOW) : NULL;
}

static void *compiler(void)
{
    static const char *const names[] = {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5",
                                        "libamdhip64.so.5"};
    static void *library;
    setenv("AMD_COMGR_CACHE", "0", 1); /* or comgr 3 would fill the user's home */
    if (!library && !open_beside_runtime("libamd_comgr.so.2") && !open_beside_runtime("libamd_comgr.so.3"))
        give_up("comgr", "not found beside the runtime");
    for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++)
        library = open_beside_runtime(names[i]);
    if (!library)
        give_up("hipRTC", "not found beside the runtime");
    return library;
}

static int current_device(void)
{
    int device;
    MUST(hipGetDevice, &device);
    return device;
}

unsigned wave_size(void)
{
    int size;
    MUST(hipDeviceGetAttribute, &size, hipDeviceAttributeWarpSize, current_device());
    return size;
}

void *compile_file(const char *name, const char *target)
{
    enum { TARGET_ID_AT = 396 };
    char properties[1024], source[128], architecture[1024], directory[PATH_MAX], wave[32];
    MUST(hipGetDeviceProperties, properties, current_device());
    const char *checkout = getenv("top_srcdir");
    snprintf(source, sizeof source, "#include \"%s\"\n", name);
    snprintf(architecture, sizeof architecture, "--offload-arch=%s",
             target ? target : properties + TARGET_ID_AT);
    snprintf(directory, sizeof directory, "-I%s/t/gfxsim/tests", checkout ? checkout : ".");
    snprintf(wave, sizeof wave, "-DWAVE=%u", wave_size());
    const char *options[] = {architecture, directory, wave, "-O3", "-std=c++17", "-ffp-contract=off"};

    void *program;
    size_t size = 0;
    if (RTC(hiprtcCreateProgram)(&program, source, "test", 0, NULL, NULL))
        give_up(name, "hipRTC cannot start");
    if (RTC(hiprtcCompileProgram)(program, sizeof options / sizeof *options, options)) {
        RTC(hiprtcGetProgramLogSize)(program, &size);
        char *log = calloc(size + 1, 1);
        RTC(hiprtcGetProgramLog)(program, log);
        give_up(name, log);
    }
    RTC(hiprtcGetCodeSize)(program, &size);
    char *code = calloc(size + 1, 1);
    if (!code || RTC(hiprtcGetCode)(program, code))
        give_up(name, "hipRTC gave no code");
    RTC(hiprtcDestroyProgram)(&program);
    return code;
}

hipModule_t load_file(const char *name)
{
    hipModule_t module;
    MUST(hipModuleLoadData, &module, compile_file(name, NULL));
    return module;
}

void *to_device(const void *bytes, size_t size)
{
    void *device_bytes;
    MUST(hipMalloc, &device_bytes, size);
    if (bytes)
        MUST(hipMemcpyHtoD, device_bytes, bytes, size);
    return device_bytes;
}

void from_device(void *bytes, void *device_bytes, size_t size)
{
    MUST(hipMemcpyDtoH, bytes, device_bytes, size);
    MUST(hipFree, device_bytes);
}

void launch(hipModule_t module, const char *kernel, unsigned blocks, unsigned threads, void **arguments)
{
    hipFunction_t function;
    MUST(hipModuleGetFunction, &function, module, kernel);
    MUST(hipModuleLaunchKernel, function, blocks, 1, 1, threads, 1, 1, 0, NULL, arguments, NULL);
}
