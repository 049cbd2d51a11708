/* A node's owner and mode refuse with EACCES. A cgroup's device rules refuse with EPERM, and a container
 * leaves the node out. */
#include "lib/backend/device_nodes.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct cards {
    unsigned long present, hidden; /* the second among the first */
    char forbidden[PATH_MAX];      /* a node that they need, or empty */
};

/* False if the node is hidden. */
static bool try_node(struct cards *cards, const char *node)
{
    if (access(node, R_OK | W_OK) == 0)
        return true;
    if (errno != EACCES)
        return false;
    snprintf(cards->forbidden, sizeof cards->forbidden, "%s", node);
    return true;
}

static void add_nvidia_card(struct cards *cards, const char *node)
{
    cards->present++;
    cards->hidden += !try_node(cards, node);
}

/* The driver lists processors here too. It applies the device rules to this file, which matters since a
 * node's mode is checked before its rules, and would mask them. */
static void add_amd_card(struct cards *cards, const char *properties)
{
    static const char key[] = "drm_render_minor ";
    char line[128], node[64];
    long minor = 0;
    FILE *file = fopen(properties, "re");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            minor = strtol(line + strlen(key), NULL, 10);
    bool refused = !file || ferror(file);
    if (file)
        fclose(file);
    if (!refused && minor <= 0)
        return;
    snprintf(node, sizeof node, "/dev/dri/renderD%ld", minor);
    cards->present++;
    cards->hidden += refused || !try_node(cards, node);
}

static struct cards find_cards(const char *pattern, void (*add)(struct cards *, const char *))
{
    struct cards cards = {0};
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0)
        return cards;
    for (size_t i = 0; i < files.gl_pathc; i++)
        add(&cards, files.gl_pathv[i]);
    globfree(&files);
    return cards;
}

/* The runtimes read such a list of numbers or UUIDs up to the first entry that names no card. */
static bool hides_all(const char *variable, const struct cards *cards)
{
    const char *list = getenv(variable);
    if (!list || strncmp(list, "GPU-", strlen("GPU-")) == 0 || strncmp(list, "MIG-", strlen("MIG-")) == 0)
        return false;
    return !isdigit((unsigned char)*list) || strtoul(list, NULL, 10) >= cards->present - cards->hidden;
}

static jp_status refuse_node(const char *vendor, const char *node)
{
    struct stat info;
    struct group group, *named = NULL;
    char members[16384];
    if (stat(node, &info) == 0 && (info.st_mode & S_IWGRP) && info.st_gid != 0)
        getgrgid_r(info.st_gid, &group, members, sizeof members, &named);
    return jpi_fail(JP_ERROR_DEVICE,
                    "there is an %s GPU, but this user has no permission to open %s; ask %s%s, or use the "
                    "device \"cpu\" (JITPRIM_DEVICE=cpu)",
                    vendor, node, named ? "to join the group " : "an administrator for access",
                    named ? named->gr_name : "");
}

/* `variables` ends with NULL. */
static jp_status explain(const char *vendor, const char *lister, const struct cards *cards,
                         const char *const *variables)
{
    if (cards->present && cards->hidden == cards->present)
        return jpi_fail(JP_ERROR_NO_DEVICE,
                        "a scheduler or a container hides every %s GPU from this process; ask it for one, or "
                        "use the device \"cpu\"",
                        vendor);
    for (; cards->present && *variables; variables++)
        if (hides_all(*variables, cards))
            return jpi_fail(JP_ERROR_NO_DEVICE,
                            "%s is '%s', which hides every %s GPU; unset it, or use the device \"cpu\"",
                            *variables, getenv(*variables), vendor);
    if (cards->present && *cards->forbidden)
        return refuse_node(vendor, cards->forbidden);
    return jpi_fail(JP_ERROR_NO_DEVICE,
                    "%s's runtime finds no GPU; check that %s lists one, or use the device \"cpu\"", vendor,
                    lister);
}

jp_status jpi_explain_no_amd_gpu(void)
{
    struct cards cards = find_cards("/sys/class/kfd/kfd/topology/nodes/*/properties", add_amd_card);
    if (!try_node(&cards, "/dev/kfd"))
        cards.hidden = cards.present;
    const char *hips = getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
    return explain("AMD", "rocminfo", &cards, (const char *const[]){"ROCR_VISIBLE_DEVICES", hips, NULL});
}

jp_status jpi_explain_no_nvidia_gpu(void)
{
    struct cards cards = find_cards("/dev/nvidia[0-9]*", add_nvidia_card);
    try_node(&cards, "/dev/nvidia-uvm"); /* which the driver makes on first use */
    if (!try_node(&cards, "/dev/nvidiactl"))
        cards.hidden = cards.present;
    return explain("NVIDIA", "nvidia-smi", &cards, (const char *const[]){"CUDA_VISIBLE_DEVICES", NULL});
}
