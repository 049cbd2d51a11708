#include <sys/types.h>

int close(), getpid(), isatty(), sleep(), usleep();
long read(), sysconf(), write();
