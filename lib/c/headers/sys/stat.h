#include <sys/types.h>

int fstat(), mkdir(), stat();
