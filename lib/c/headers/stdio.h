#include <stdarg.h>
#include <sys/types.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

typedef struct _IO_FILE FILE;
typedef long fpos_t;
extern FILE *stdin, *stdout, *stderr;

__jitprim_provided int printf(const char *, ...);
int puts(const char *text)
{
    return printf("%s\n", text);
}
int putchar(int c)
{
    printf("%c", c);
    return (unsigned char)c;
}

int fclose(), feof(), ferror(), fflush(), fgetc(), fgetpos(), fprintf(), fputc(), fputs(), fscanf(),
    fseek(), fsetpos();
int getc(), getchar(), putc(), remove(), rename(), scanf(), setvbuf(), snprintf(), sprintf(), sscanf(),
    ungetc(), vfprintf();
int vfscanf(), vprintf(), vscanf(), vsnprintf(), vsprintf(), vsscanf();
FILE *fopen(), *freopen(), *tmpfile();
char *fgets(), *tmpnam();
size_t fread(), fwrite();
long ftell();
void clearerr(), perror(), rewind(), setbuf();
