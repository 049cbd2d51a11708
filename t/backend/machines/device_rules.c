/* Preloaded, it answers as a cgroup's device rules do for the node $DENIED_NODE. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int access(const char *name, int type)
{
    const char *denied = getenv("DENIED_NODE");
    if (faccessat(AT_FDCWD, name, type, 0) != 0)
        return -1;
    errno = EPERM;
    return denied && strcmp(name, denied) == 0 ? -1 : 0;
}
