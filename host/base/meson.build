core_sources += files('dice.c', 'log.c', 'manual_clock.c', 'nearest.c', 'scratch.c', 'secret.c')
shell_sources += files('loop_clock.c')
