shell_sources += files(
  'alarms.c',
  'chat_methods.c',
  'daemon.c',
  'erase.c',
  'lock.c',
  'requests.c',
  'settings.c',
)
