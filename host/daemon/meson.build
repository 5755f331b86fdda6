shell_sources += files(
  'chat_methods.c',
  'daemon.c',
  'erase.c',
  'lock.c',
  'private_chat.c',
  'requests.c',
  'settings.c',
  'stored_troubles.c',
)
