#include <sys/types.h>

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};
struct timespec {
    long tv_sec, tv_nsec;
};

long clock(), mktime(), time();
int clock_gettime(), timespec_get();
struct tm *gmtime(), *localtime();
char *asctime(), *ctime();
size_t strftime();
double difftime(long end, long start)
{
    return (double)end - start;
}
