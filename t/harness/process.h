/* The test's process: its environment, its standard error, and copies of it. Changes last for one test. */
#ifndef HARNESS_PROCESS_H
#define HARNESS_PROCESS_H

#include <stdbool.h>

const char *setting(const char *name, const char *otherwise); /* empty counts as unset */
void set_variable(const char *name, const char *value);       /* NULL unsets it */
void use_empty_cache(void);                                   /* and reopens the context */

void capture_stderr(void);
const char *captured_stderr(void); /* since the last look */

/* Runs the calling test in `count` processes at once. Gives true in those, and false once they have passed.
 */
#define IN_PROCESSES(count) in_processes(__func__, count)
bool in_processes(const char *test, int count);

#endif
