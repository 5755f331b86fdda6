http_parser = cc.find_library('http_parser', has_headers: 'http_parser.h')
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
    dependencies: [proto, http_parser, dependency('libmd')],
  ),
  dependencies: proto,
)

bundled_plugins += executable(
  'onebot',
  'clients.c',
  'main.c',
  'websocket.c',
  dependencies: [kit_http, onebot_protocol, http_parser, wslay],
  install: true,
  install_dir: plugin_dir,
)
