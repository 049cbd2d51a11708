#include <sys/types.h>

void *mmap();
int munmap();
