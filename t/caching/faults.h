/* Stands between the library and the C library's functions on files, for those in $JITPRIM_CACHE_DIR. */
#ifndef CACHING_FAULTS_H
#define CACHING_FAULTS_H

extern struct faults {
    const char *function; /* the one to watch, such as "rename", or "any" */
    int error;            /* what it fails with, or 0 */
    int fatal_call;       /* the process is killed at this call of it, counting from 1 */
    unsigned progress;    /* out of 256: how much of a write is done before that */
    int calls;            /* so far */
    long seconds_ahead;   /* of the time that the process sees */
} faults;

#endif
