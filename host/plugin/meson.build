shell_sources += files(
  'broadcast.c',
  'child.c',
  'control.c',
  'output.c',
  'process.c',
  'site.c',
  'spec.c',
)
