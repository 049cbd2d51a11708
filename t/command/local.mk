# Equipment for t/command/record.sh, t/command/tune.sh and t/command/command.sh.
check_PROGRAMS += t/command/every_call t/command/every_descriptor t/command/stand_in_worker
t_command_every_call_LDADD = libjitprim.la
t_command_every_descriptor_LDADD = libjitprim.la
t_command_stand_in_worker_LDADD = $(filter lib/base/% %-message.lo,$(libjitprim_la_OBJECTS))
t_command_stand_in_worker_DEPENDENCIES = $(t_command_stand_in_worker_LDADD)
EXTRA_DIST += t/command/format1.jsonl t/command/stand_ins.sh t/command/c++ t/command/tuning1
