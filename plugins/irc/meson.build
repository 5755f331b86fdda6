# What reads and writes the protocol, with no socket in it.
irc_protocol = declare_dependency(
  link_with: static_library(
    'irc-protocol',
    'command.c',
    'line.c',
    'modes.c',
    'names.c',
    'roster.c',
    'speech.c',
    dependencies: kit,
  ),
  dependencies: kit,
)

bundled_plugins += executable(
  'irc',
  'feed.c',
  'joins.c',
  'link.c',
  'main.c',
  'receipts.c',
  'session.c',
  'settings.c',
  'tls.c',
  dependencies: [irc_protocol, kit_markdown, net, dependency('openssl')],
  install: true,
  install_dir: plugin_dir,
)
