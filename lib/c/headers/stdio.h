#include <jitprim/format.h>
#include <jitprim/scan.h>
#include <stdarg.h>
#include <sys/types.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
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

int vsnprintf(char *text, size_t size, const char *format, __builtin_va_list arguments)
{
    return __jitprim_format(text, size, format, arguments);
}
int vsprintf(char *text, const char *format, __builtin_va_list arguments)
{
    return __jitprim_format(text, -1, format, arguments);
}
int snprintf(char *text, size_t size, const char *format, ...)
{
    return __jitprim_format(text, size, format, __jitprim_further_arguments());
}
int sprintf(char *text, const char *format, ...)
{
    return __jitprim_format(text, -1, format, __jitprim_further_arguments());
}
int vsscanf(const char *text, const char *format, __builtin_va_list arguments)
{
    return __jitprim_scan(text, format, arguments);
}
int sscanf(const char *text, const char *format, ...)
{
    return __jitprim_scan(text, format, __jitprim_further_arguments());
}

int fclose(), feof(), ferror(), fflush(), fgetc(), fgetpos(), fprintf(), fputc(), fputs(), fscanf(),
    fseek(), fsetpos();
int getc(), getchar(), putc(), remove(), rename(), scanf(), setvbuf(), ungetc(), vfprintf();
int vfscanf(), vprintf(), vscanf();
FILE *fopen(), *freopen(), *tmpfile();
char *fgets(), *tmpnam();
size_t fread(), fwrite();
long ftell();
void clearerr(), perror(), rewind(), setbuf();
