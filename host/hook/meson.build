core_sources += files('frame.c', 'hooks.c', 'manifest.c', 'policy.c', 'seam.c')
