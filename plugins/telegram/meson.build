telegram_messages = files('message.c')

bundled_plugins += executable(
  'telegram',
  'api.c',
  'main.c',
  'poll.c',
  'send.c',
  'typing.c',
  telegram_messages,
  dependencies: kit_http,
  install: true,
  install_dir: plugin_dir,
)
