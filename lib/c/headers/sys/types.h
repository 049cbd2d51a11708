typedef long ssize_t, off_t, time_t, clock_t;
typedef int pid_t;
typedef unsigned long dev_t, ino_t;
typedef unsigned uid_t, gid_t, mode_t, uint, u_int, u_int32_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned long ulong, u_long, u_int64_t;
