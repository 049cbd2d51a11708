/* Running a kernel on the thread pool. A launch is done when it returns. */
#ifndef JPI_CPU_LAUNCH_H
#define JPI_CPU_LAUNCH_H

#include "lib/backend/backend.h"
#include "lib/src_templates/platform/cpu_interface.h"

jp_status jpi_prepare_launches(void);
jp_status jpi_cpu_launch(struct jpi_device *device, const struct jpi_launch *launch);

/* These two are for a jp_cpu_module. */
const struct jp_cpu_thread *jpi_running_thread(void);
void jpi_run_tasks(jp_cpu_task *task, const void *job, unsigned long count, int may_be_quick);

#endif
