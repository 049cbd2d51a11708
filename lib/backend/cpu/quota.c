/* A container with a quota sees all the machine's cores. Threads beyond the quota only get the process
 * throttled. */
#include "lib/backend/cpu/quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives 0 for "max", and where there is no such number. */
static long number_in(const char *directory, const char *name, int index)
{
    char path[PATH_MAX], line[64], *at = line;
    FILE *file = snprintf(path, sizeof path, "%s/%s", directory, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    long number = 0;
    for (bool is_read = fgets(line, sizeof line, file); is_read && index >= 0; index--)
        number = strtol(at, &at, 10);
    fclose(file);
    return number;
}

/* Each ancestor's quota holds too. A container may show only the last part of the path, as the mount's root.
 */
static long within_hierarchy(const char *mount, const char *group, bool is_unified, long cores)
{
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s%s", mount, group);
    for (char *end = strchr(directory, '\0'); end >= directory + strlen(mount);
         end = strrchr(directory, '/')) {
        *end = '\0';
        long quota = number_in(directory, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
        long period = number_in(directory, is_unified ? "cpu.max" : "cpu.cfs_period_us", is_unified);
        if (quota > 0 && period > 0 && (quota - 1) / period < cores)
            cores = (quota - 1) / period + 1;
    }
    return cores;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

long jpi_cores_within_quota(long most)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return most;
    /* "0::/path" in version 2, and "4:cpu,cpuacct:/path" in version 1. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            most = within_hierarchy("/sys/fs/cgroup", group, true, most);
        else if (group && lists_cpu(controllers))
            most = within_hierarchy("/sys/fs/cgroup/cpu", group, false, most);
    }
    fclose(file);
    return most;
}
