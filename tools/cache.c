/* jitprim cache: counting, checking and removing entries. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/store.h"
#include "cache/upkeep.h"
#include "tools/command.h"

static struct {
    bool has_size, removes;
    uint64_t size;
} options;

static bool take_option(int letter, const char *value)
{
    if (letter == 'r')
        return options.removes = true;
    if (!(options.has_size = jpi_parse_size(value, &options.size)))
        complain(MISUSED, "--size is '%s'; give one such as 512M or 2G", value);
    return options.has_size;
}

struct survey {
    const char *directory;
    uint64_t cap;
    json_t *report;
    json_int_t entries, bytes, leftovers;
    json_t *faults;
    bool has_lasting_fault;
};

static void put_count(struct survey *survey, const char *name, uint64_t count)
{
    json_object_set_new(survey->report, name, json_integer((json_int_t)count));
}

static void count_file(const struct jpi_cache_file *file, void *user)
{
    struct survey *survey = user;
    survey->entries += file->is_entry;
    survey->leftovers += !file->is_entry;
    survey->bytes += file->is_entry ? (json_int_t)file->bytes : 0;
}

static int stats(struct survey *survey)
{
    int error = jpi_cache_walk(survey->directory, count_file, survey);
    put_count(survey, "entries", survey->entries);
    put_count(survey, "bytes", survey->bytes);
    put_count(survey, "cap_bytes", survey->cap);
    put_count(survey, "temporary_files", survey->leftovers);
    return error;
}

static void verify_file(const struct jpi_cache_file *file, void *user)
{
    struct survey *survey = user;
    struct jpi_entry entry;
    struct jpi_buffer bytes = {0};
    enum jpi_store_result result =
        file->is_entry ? jpi_store_read(survey->directory, &file->key, JPI_STORE_LOOK, &entry, &bytes)
                       : JPI_STORE_ABSENT;
    const char *fault = result == JPI_STORE_UNREADABLE ? strerror(errno) : "damaged";
    jpi_buffer_free(&bytes);
    survey->entries += result != JPI_STORE_ABSENT;
    if (result == JPI_STORE_HIT || result == JPI_STORE_ABSENT)
        return;
    bool removed = options.removes && result == JPI_STORE_DAMAGED && unlink(file->path) == 0;
    survey->has_lasting_fault |= !removed;
    json_array_append_new(survey->faults, json_pack("{so ss sb}", "file", text_value(file->path), "fault",
                                                    fault, "removed", removed));
}

static int verify(struct survey *survey)
{
    survey->faults = json_array();
    int error = jpi_cache_walk(survey->directory, verify_file, survey);
    put_count(survey, "entries", survey->entries);
    put_count(survey, "faulty", json_array_size(survey->faults));
    json_object_set_new(survey->report, "faults", survey->faults);
    return error;
}

static int report_removal(struct survey *survey, int error, const struct jpi_cache_removed *removed)
{
    put_count(survey, "removed_entries", removed->entries);
    put_count(survey, "removed_temporary_files", removed->leftovers);
    put_count(survey, "removed_bytes", removed->bytes);
    put_count(survey, "remaining_bytes", removed->bytes_left);
    return error;
}

static int prune(struct survey *survey)
{
    struct jpi_cache_removed removed;
    return report_removal(survey, jpi_cache_prune(survey->directory, survey->cap, &removed), &removed);
}

static int clear(struct survey *survey)
{
    struct jpi_cache_removed removed;
    return report_removal(survey, jpi_cache_clear(survey->directory, &removed), &removed);
}

static enum exit_code run(char **operands, const struct jpi_settings *settings)
{
    static const struct {
        const char *name;
        int (*act)(struct survey *survey); /* gives an errno value */
    } actions[] = {{"stats", stats}, {"verify", verify}, {"prune", prune}, {"clear", clear}};
    int (*act)(struct survey * survey) = NULL;
    for (size_t i = 0; *operands && i < JPI_COUNT(actions); i++)
        act = strcmp(*operands, actions[i].name) == 0 ? actions[i].act : act;
    if (!act || (operands[1] && operands[2]))
        return complain(MISUSED, "cache takes stats, verify, prune or clear, and then at most a directory");
    if ((options.has_size && act != prune) || (options.removes && act != verify))
        return complain(MISUSED, "--size is for prune alone, and --remove for verify");

    struct survey survey = {.directory = operands[1] ? operands[1] : settings->cache_directory,
                            .cap = options.has_size ? options.size : settings->cache_size};
    if (!survey.directory)
        return complain(FAILED, "the cache is off; name a directory, or set JITPRIM_CACHE_DIR");
    /* The usual cache is empty until it is first used, but a name may have been mistyped. */
    struct stat info;
    int error = stat(survey.directory, &info) != 0 ? errno : S_ISDIR(info.st_mode) ? 0 : ENOTDIR;
    if (!error || (error == ENOENT && !operands[1])) {
        survey.report = json_pack("{so}", "directory", text_value(survey.directory));
        error = act(&survey);
        print_report(survey.report);
    }
    if (error)
        return complain(FAILED, "%s: %s", survey.directory, strerror(error));
    return survey.has_lasting_fault ? FAILED : SUCCEEDED;
}

const struct command cache_command = {
    "cache",
    "count, verify, prune or clear the cache's entries",
    "stats|verify|prune|clear [OPTION...] [DIRECTORY]\n\n"
    "Works on DIRECTORY, or else on the writable cache. It removes no file that is not jitprim's, and is "
    "safe\n"
    "while programs use the cache.\n\n"
    "  stats              count the entries and their bytes\n"
    "  verify             read every entry, and fail if one is damaged or unreadable\n"
    "  prune              remove stale temporary files, and the least recently used entries past the cap\n"
    "  clear              remove every entry\n\n"
    "  --remove           with verify: remove damaged entries, and do not fail for them\n"
    "  --size SIZE        with prune: the cap, such as 512M, in place of JITPRIM_CACHE_SIZE\n",
    (const struct option[]){
        {"size", required_argument, NULL, 's'}, {"remove", no_argument, NULL, 'r'}, COMMON_OPTIONS},
    "h",
    take_option,
    run};
