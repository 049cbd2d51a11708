typedef long ssize_t, off_t, time_t, clock_t;
typedef int pid_t;
typedef unsigned uid_t, gid_t, mode_t, uint, u_int;
typedef unsigned char u_char;
typedef unsigned short ushort, u_short;
typedef unsigned long ulong, u_long;
