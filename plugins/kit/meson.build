# Static, so that a plugin links only what it uses. Of `kit_http`, only url.c links libcurl.
kit_needs = [libndfc, libuv, utf8proc]

kit = declare_dependency(
  link_with: static_library(
    'kit',
    'adapter.c',
    'address.c',
    'backoff.c',
    'cut.c',
    'deliverer.c',
    'files.c',
    'folder.c',
    'incoming.c',
    'instant.c',
    'lines.c',
    'options.c',
    'pace.c',
    'poster.c',
    'queue.c',
    'rounds.c',
    'stream.c',
    'typing.c',
    dependencies: kit_needs,
  ),
  dependencies: kit_needs,
)

kit_http = declare_dependency(
  link_with: static_library(
    'kit-http',
    'media.c',
    'url.c',
    dependencies: [kit, curl, net],
  ),
  dependencies: [kit, curl, net],
)

wslay = cc.find_library('wslay', has_headers: 'wslay/wslay.h')

kit_websocket = declare_dependency(
  link_with: static_library(
    'kit-websocket',
    'upgrade.c',
    'websocket.c',
    dependencies: [kit, net, wslay, dependency('libmd')],
  ),
  dependencies: [kit, net],
)

md4c = dependency('md4c', version: '>=0.4.8')

kit_markdown = declare_dependency(
  link_with: static_library(
    'kit-markdown',
    'markdown/html.c',
    'markdown/mask.c',
    'markdown/parse.c',
    'markdown/parts.c',
    'markdown/text.c',
    dependencies: [kit, md4c, words],
  ),
  dependencies: [kit, md4c, words],
)

microhttpd = dependency('libmicrohttpd')

kit_httpd = declare_dependency(
  link_with: static_library('kit-httpd', 'httpd.c', dependencies: [kit, microhttpd]),
  dependencies: [kit, microhttpd],
)
