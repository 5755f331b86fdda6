shell_sources += files('compare.c', 'feed.c', 'recording.c', 'replay.c', 'rerun.c')
