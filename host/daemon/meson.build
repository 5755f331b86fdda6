shell_sources += files(
  'cards.c',
  'changes.c',
  'chat_methods.c',
  'daemon.c',
  'erase.c',
  'lock.c',
  'model_checks.c',
  'private_chat.c',
  'proposal.c',
  'requests.c',
  'settings.c',
  'stored_troubles.c',
)
