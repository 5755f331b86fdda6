# What reads and writes the protocol, with no socket in it.
satori_protocol = declare_dependency(
  link_with: static_library(
    'satori-protocol',
    'chats.c',
    'content.c',
    'elements.c',
    'ids.c',
    'incoming.c',
    'logins.c',
    'outgoing.c',
    'position.c',
    'recent.c',
    'resources.c',
    'settings.c',
    dependencies: [kit_http, kit_markdown],
  ),
  dependencies: [kit_http, kit_markdown],
)

bundled_plugins += executable(
  'satori',
  'api.c',
  'intake.c',
  'link.c',
  'main.c',
  'platform.c',
  'route.c',
  'send.c',
  dependencies: [kit_websocket, satori_protocol],
  install: true,
  install_dir: plugin_dir,
)
