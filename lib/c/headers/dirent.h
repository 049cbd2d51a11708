typedef struct __dirstream DIR;
DIR *opendir();
