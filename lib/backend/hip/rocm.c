#include "lib/backend/hip/rocm.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>

#include "lib/backend/elf_file.h"
#include "lib/backend/library.h"
#include "lib/base/environment.h"

/* Python wheels ship these libraries under their bare names. */
#define NAMES(library) ((const char *const[]){library ".so.", library ".so", NULL})

static struct jpi_rocm rocm;

/* ---- The runtime ---- */

static int is_core(const struct dirent *entry)
{
    return strncmp(entry->d_name, "core-", strlen("core-")) == 0;
}

static bool take_core(const char *prefix, const char *name, const char *const *names, char core[PATH_MAX])
{
    char directory[PATH_MAX], path[PATH_MAX];
    return snprintf(directory, PATH_MAX, "%s/%s/lib", prefix, name) < PATH_MAX &&
           jpi_library_in(directory, names, path) && snprintf(core, PATH_MAX, "%s/%s", prefix, name) > 0;
}

/* TheRock puts each release in core-X.Y under the prefix, and may link `core` to the one to use. */
static const char *find_core(const char *prefix, const char *const *names, char core[PATH_MAX])
{
    struct dirent **entries = NULL;
    bool found = *prefix && take_core(prefix, "core", names, core);
    for (int count = found ? 0 : scandir(prefix, &entries, is_core, versionsort); count > 0; count--) {
        found = found || take_core(prefix, entries[count - 1]->d_name, names, core);
        free(entries[count - 1]);
    }
    free(entries);
    return found ? core : "";
}

static bool find_first(const char *const *names, char path[PATH_MAX])
{
    const char *chosen = jpi_environment("ROCM_PATH", ""), *usual = "/opt/rocm";
    char chosen_core[PATH_MAX], usual_core[PATH_MAX];
    const char *prefixes[] = {chosen, find_core(chosen, names, chosen_core), usual,
                              find_core(usual, names, usual_core), NULL};
    return jpi_library_find(names, prefixes, path);
}

/* ---- The libraries that go with it ---- */

/* A part that is not known is -1, and agrees with any. */
struct version {
    long major, minor;
};

static struct version version_in(const char *name)
{
    struct version version = {-1, -1};
    char *rest = name ? strstr(name, ".so.") : NULL;
    if (rest) {
        version.major = strtol(rest + strlen(".so."), &rest, 10);
        version.minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : -1;
    }
    return version;
}

static struct version version_of(const char *path)
{
    char resolved[PATH_MAX];
    struct jpi_buffer soname = {0};
    struct version version = version_in(realpath(path, resolved) ? basename(resolved) : NULL);
    if (version.major < 0 && jpi_append_dynamic_string(&soname, path, DT_SONAME))
        version = version_in(jpi_string(&soname));
    jpi_buffer_free(&soname);
    return version;
}

static bool agree(long one, long other)
{
    return one < 0 || other < 0 || one == other;
}

static bool find_version_in(const char *directory, const char *library, struct version wanted,
                            char path[PATH_MAX])
{
    char soname[NAME_MAX + 1], bare[NAME_MAX + 1];
    snprintf(soname, sizeof soname, wanted.major < 0 ? "%s.so." : "%s.so.%ld", library, wanted.major);
    snprintf(bare, sizeof bare, "%s.so", library);
    if (!jpi_library_in(directory, (const char *const[]){soname, bare, NULL}, path))
        return false;
    struct version found = version_of(path);
    if (!agree(found.major, wanted.major) || !agree(found.minor, wanted.minor))
        *path = '\0';
    return *path != '\0';
}

/* `list` has colons between its directories, as a run path has. */
static bool find_version_on(const char *list, const char *origin, const char *library, struct version wanted,
                            char path[PATH_MAX])
{
    char directory[PATH_MAX];
    for (size_t length; *(list += strspn(list, ":")); list += length) {
        length = strcspn(list, ":");
        size_t token = strncmp(list, "$ORIGIN", strlen("$ORIGIN")) == 0       ? strlen("$ORIGIN")
                       : strncmp(list, "${ORIGIN}", strlen("${ORIGIN}")) == 0 ? strlen("${ORIGIN}")
                                                                              : 0;
        if (snprintf(directory, PATH_MAX, "%s%.*s", token ? origin : "", (int)(length - token),
                     list + token) < PATH_MAX &&
            find_version_in(directory, library, wanted, path))
            return true;
    }
    return false;
}

/* Beside the file, or on its run path: Spack gives each package a prefix of its own. */
static bool find_version_near(const char *file, const char *library, struct version wanted,
                              char path[PATH_MAX])
{
    char resolved[PATH_MAX], directory[PATH_MAX];
    if (!realpath(file, resolved))
        return false;
    jpi_library_directory(file, directory);
    if (find_version_in(directory, library, wanted, path))
        return true;
    struct jpi_buffer run_path = {0};
    if (!jpi_append_dynamic_string(&run_path, file, DT_RUNPATH))
        jpi_append_dynamic_string(&run_path, file, DT_RPATH);
    jpi_library_directory(resolved, directory);
    bool found = find_version_on(jpi_string(&run_path), directory, library, wanted, path);
    jpi_buffer_free(&run_path);
    return found;
}

/* Never falls back on the system's directories, whose comgr may be another release under the same soname. */
static bool find_companion(const char *file, const char *library, struct version wanted, char path[PATH_MAX])
{
    return find_version_near(file, library, wanted, path) ||
           find_version_near(rocm.runtime, library, wanted, path) ||
           find_version_on(jpi_environment("LD_LIBRARY_PATH", ""), "$ORIGIN", library, wanted, path);
}

/* Every ROCm 5 opens comgr 2. Searching its file of 14 MB would take longer than a hit in the cache. */
static struct version comgr_opened_by(const char *hiprtc)
{
    char soname[NAME_MAX + 1];
    return version_in(version_of(hiprtc).major == 5
                          ? "libamd_comgr.so.2"
                          : jpi_soname_mentioned(hiprtc, "libamd_comgr.so.", soname));
}

static void locate(void)
{
    if (find_first(NAMES("libamdhip64"), rocm.runtime)) {
        struct version release = version_of(rocm.runtime);
        /* ROCm 5.2 has hipRTC inside the runtime. */
        if (!find_companion("", "libhiprtc", release, rocm.hiprtc) && release.major == 5)
            find_version_near(rocm.runtime, "libamdhip64", release, rocm.hiprtc);
    } else if (!find_first(NAMES("libhiprtc"), rocm.hiprtc)) { /* a build machine needs no runtime */
        return;
    }
    find_companion(rocm.hiprtc, "libamd_comgr", comgr_opened_by(rocm.hiprtc), rocm.comgr);
    find_companion(rocm.hiprtc, "libhiprtc-builtins", version_of(rocm.hiprtc), rocm.builtins);
}

const struct jpi_rocm *jpi_rocm(void)
{
    static pthread_once_t located = PTHREAD_ONCE_INIT;
    pthread_once(&located, locate);
    return &rocm;
}

jp_status jpi_explain_no_amd_compiler(void)
{
    const char *found = *jpi_rocm()->hiprtc ? rocm.hiprtc : rocm.runtime;
    if (!*found)
        return jpi_fail(JP_ERROR_COMPILE,
                        "AMD's compiler was not found (hipRTC is missing); " JPI_ROCM_ADVICE);
    return jpi_fail(
        JP_ERROR_COMPILE,
        "AMD's compiler was not found (the %s that goes with %s is not beside it, on its run path "
        "or on LD_LIBRARY_PATH); " JPI_ROCM_ADVICE,
        *rocm.hiprtc ? "libamd_comgr" : "hipRTC", found);
}
