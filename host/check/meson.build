shell_sources += files('check.c', 'mock_host.c', 'sample.c')
