wslay = cc.find_library('wslay', has_headers: 'wslay/wslay.h')

# What reads and writes the protocol, with no socket in it.
onebot_protocol = declare_dependency(
  link_with: static_library(
    'onebot-protocol',
    'chat.c',
    'handshake.c',
    'incoming.c',
    'outgoing.c',
    'segments.c',
    dependencies: [proto, dependency('libmd')],
  ),
  dependencies: proto,
)

websocket_server = declare_dependency(
  link_with: static_library(
    'onebot-websocket',
    'listener.c',
    'websocket.c',
    dependencies: [kit_httpd, onebot_protocol, wslay],
  ),
  dependencies: [kit_httpd, onebot_protocol],
)

bundled_plugins += executable(
  'onebot',
  'clients.c',
  'main.c',
  dependencies: [kit_http, websocket_server],
  install: true,
  install_dir: plugin_dir,
)
