int sched_yield();
