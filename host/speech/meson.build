core_sources += files('markup.c')
