/* uthash, for keys that begin with a hash of their own. An item that found no memory has no `hh.tbl`. */
#ifndef JPI_TABLE_H
#define JPI_TABLE_H

#include <string.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) memcpy(&(hash), key, sizeof(hash))
#include <uthash.h>

#endif
