core_sources += files('abridge.c', 'frame.c', 'hooks.c', 'manifest.c', 'policy.c', 'seam.c')
