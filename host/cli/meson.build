shell_sources += files(
  'cli.c',
  'daemon.c',
  'display.c',
  'flags.c',
  'help.c',
  'remote.c',
)
