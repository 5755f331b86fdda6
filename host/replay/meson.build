shell_sources += files('compare.c', 'recording.c', 'replay.c', 'rerun.c')
