#ifndef JPI_CPU_QUOTA_H
#define JPI_CPU_QUOTA_H

/* The cores' worth of time that the process's cgroups allow, rounded up, or `most` if that is less. */
long jpi_cores_within_quota(long most);

#endif
