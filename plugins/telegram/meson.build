telegram_messages = files(
  'chat.c',
  'contents.c',
  'message.c',
  'notice.c',
  'people.c',
  'pieces.c',
  'words.c',
)

bundled_plugins += executable(
  'telegram',
  'api.c',
  'files.c',
  'intake.c',
  'jobs.c',
  'main.c',
  'platform.c',
  'poll.c',
  'roles.c',
  'send.c',
  telegram_messages,
  dependencies: [kit_http, kit_markdown],
  install: true,
  install_dir: plugin_dir,
)
