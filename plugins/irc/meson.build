# What reads and writes the protocol, with no socket in it.
irc_protocol = declare_dependency(
  link_with: static_library('irc-protocol', 'line.c', 'names.c', 'speech.c', dependencies: kit),
  dependencies: kit,
)

bundled_plugins += executable(
  'irc',
  'link.c',
  'main.c',
  'receipts.c',
  'session.c',
  'settings.c',
  'tls.c',
  dependencies: [irc_protocol, net, dependency('openssl')],
  install: true,
  install_dir: plugin_dir,
)
