#include <sys/types.h>

int fcntl(), open();
