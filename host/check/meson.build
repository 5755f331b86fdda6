shell_sources += files('check.c', 'sample.c', 'stage.c')
