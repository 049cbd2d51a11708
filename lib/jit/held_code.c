#include "lib/jit/held_code.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

enum { MOST_IDLE_BYTES = 32 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static struct jpi_code *listed, *idle; /* the longest idle comes first */
static size_t idle_bytes;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void unlist(struct jpi_code *code)
{
    if (code->listed)
        HASH_DELETE(hh, listed, code); /* NOLINT(clang-analyzer-core.NullDereference): it is in the table */
    code->listed = false;
}

/* The threads that were making code are not in the child. */
static void start_child(void)
{
    for (struct jpi_code *code = listed; code; code = code->hh.next)
        if (code->being_made)
            unlist(code);
    finished = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    drop_lock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(take_lock, drop_lock, start_child);
}

static size_t cost_of(const struct jpi_code *code)
{
    return sizeof *code + code->bytes.capacity;
}

static void end_idleness(struct jpi_code *code)
{
    DL_DELETE(idle, code);
    idle_bytes -= cost_of(code);
}

static void destroy(struct jpi_code *code)
{
    unlist(code);
    jpi_buffer_free(&code->bytes);
    free(code);
}

static struct jpi_code *add(const uint64_t key[2])
{
    struct jpi_code *code = malloc(sizeof *code);
    if (!code)
        return NULL;
    *code = (struct jpi_code){.key = {key[0], key[1]}, .being_made = true, .listed = true, .users = 1};
    HASH_ADD(hh, listed, key, sizeof code->key, code);
    if (code->hh.tbl)
        return code;
    free(code);
    return NULL;
}

struct jpi_code *jpi_code_acquire(const uint64_t key[2], bool *to_make)
{
    struct jpi_code *code;
    take_lock();
    for (;;) {
        HASH_FIND(hh, listed, key, sizeof code->key, code);
        if (!code || !code->being_made)
            break;
        pthread_cond_wait(&finished, &lock);
    }
    *to_make = !code;
    if (!code)
        code = add(key);
    else if (code->users++ == 0)
        end_idleness(code);
    drop_lock();
    return code;
}

void jpi_code_made(struct jpi_code *code)
{
    take_lock();
    code->being_made = false;
    pthread_cond_broadcast(&finished);
    drop_lock();
}

void jpi_code_release(struct jpi_code *code)
{
    take_lock();
    if (--code->users == 0 && code->listed) {
        DL_APPEND(idle, code);
        idle_bytes += cost_of(code);
    } else if (code->users == 0) {
        destroy(code);
    }
    while (idle && idle_bytes > MOST_IDLE_BYTES) {
        struct jpi_code *oldest = idle;
        end_idleness(oldest);
        destroy(oldest);
    }
    drop_lock();
}

void jpi_code_discard(struct jpi_code *code)
{
    take_lock();
    unlist(code);
    pthread_cond_broadcast(&finished);
    drop_lock();
    jpi_code_release(code);
}
