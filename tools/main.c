/* The jitprim command. */
#include <errno.h>
#include <string.h>

#include "tools/command.h"

static const struct command *const commands[] = {&info_command, &warm_command, &tune_command, &cache_command,
                                                 &inspect_command};

static enum exit_code print_usage(FILE *stream, enum exit_code code)
{
    fputs("usage: jitprim COMMAND [OPTION...]\n\n", stream);
    for (size_t i = 0; i < JPI_COUNT(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\nEach takes --help and --json. The exit status is 0 for success, 1 for a failure, and 2 for wrong\n"
        "usage or a bad setting. jitprim --version prints the version.\n",
        stream);
    return code;
}

static enum exit_code run(const struct command *command, int count, char **arguments)
{
    arguments[0] = "jitprim"; /* for getopt's messages */
    for (int letter;
         (letter = getopt_long(count, arguments, command->short_options, command->options, NULL)) != -1;) {
        if (letter == 'h') {
            printf("usage: jitprim %s %s  --json             print the report as JSON\n", command->name,
                   command->help);
            return SUCCEEDED;
        }
        if (letter == 'J')
            wants_json = true;
        else if (letter == '?' || !command->take_option(letter, optarg))
            return complain(MISUSED, "see jitprim %s --help", command->name);
    }
    struct jpi_settings settings;
    jp_status status = jpi_settings_read(&settings);
    setenv("JITPRIM_COMPILE_JOBS", "1", 0); /* --jobs shares out the cores, among whole modules */
    enum exit_code code =
        status ? complain(MISUSED, "%s", jp_last_error()) : command->run(arguments + optind, &settings);
    jpi_settings_free(&settings);
    return code;
}

static enum exit_code dispatch(int count, char **arguments)
{
    if (count == 0)
        return print_usage(stderr, MISUSED);
    const char *word = arguments[0];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return print_usage(stdout, SUCCEEDED);
    if (strcmp(word, "--version") == 0) {
        printf("jitprim %s\n", jp_version());
        return SUCCEEDED;
    }
    for (size_t i = 0; i < JPI_COUNT(commands); i++)
        if (strcmp(word, commands[i]->name) == 0)
            return run(commands[i], count, arguments);
    return print_usage(stderr, complain(MISUSED, "there is no command '%s'", word));
}

int main(int argc, char **argv)
{
    enum exit_code code = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(FAILED, "cannot write the output: %s", strerror(errno));
    return code;
}
