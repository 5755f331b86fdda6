libxml2 = dependency('libxml-2.0', include_type: 'system')
halo_resources = files('html.c', 'resource.c', 'version.c')

bundled_plugins += executable(
  'halo',
  'api.c',
  'main.c',
  'poll.c',
  'send.c',
  'thread.c',
  halo_resources,
  dependencies: [kit_http, kit_markdown, libxml2],
  install: true,
  install_dir: plugin_dir,
)
