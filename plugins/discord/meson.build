discord_needs = [kit_http, kit_markdown, dependency('libmd')]

# What reads and writes the protocol, with no socket in it.
discord_protocol = declare_dependency(
  link_with: static_library(
    'discord-protocol',
    'bookmarks.c',
    'buckets.c',
    'chat.c',
    'contents.c',
    'directory.c',
    'dispatch.c',
    'latest.c',
    'markup.c',
    'message.c',
    'notices.c',
    'paths.c',
    'pieces.c',
    'slash.c',
    'words.c',
    dependencies: discord_needs,
  ),
  dependencies: discord_needs,
)

bundled_plugins += executable(
  'discord',
  'api.c',
  'commands.c',
  'dial.c',
  'gateway.c',
  'holds.c',
  'intake.c',
  'jobs.c',
  'main.c',
  'placeholders.c',
  'platform.c',
  'saved.c',
  'send.c',
  dependencies: [discord_protocol, kit_websocket],
  install: true,
  install_dir: plugin_dir,
)
