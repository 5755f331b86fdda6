core_sources += files('abridge.c', 'commands.c', 'frame.c', 'hooks.c', 'manifest.c', 'policy.c', 'seam.c')
