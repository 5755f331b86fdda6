libxml2 = dependency('libxml-2.0', include_type: 'system')

# What reads and writes the protocol, with no socket in it.
onebot_protocol = declare_dependency(
  link_with: static_library(
    'onebot-protocol',
    'ban.c',
    'cards.c',
    'chat.c',
    'content.c',
    'faces.c',
    'files.c',
    'forward.c',
    'frame.c',
    'handshake.c',
    'incoming.c',
    'notices.c',
    'outgoing.c',
    'reader.c',
    'repeats.c',
    'segments.c',
    'uploads.c',
    dependencies: [proto, libxml2, utf8proc],
  ),
  dependencies: proto,
)

websocket_server = declare_dependency(
  link_with: static_library(
    'onebot-websocket',
    'listener.c',
    'websocket.c',
    dependencies: [kit_httpd, kit_websocket, onebot_protocol, wslay],
  ),
  dependencies: [kit_httpd, onebot_protocol],
)

bundled_plugins += executable(
  'onebot',
  'bans.c',
  'clients.c',
  'events.c',
  'lookups.c',
  'main.c',
  'sender.c',
  dependencies: [kit_http, kit_markdown, websocket_server],
  install: true,
  install_dir: plugin_dir,
)
