gumbo = dependency('gumbo')
halo_resources = files('html.c', 'resource.c')

bundled_plugins += executable(
  'halo',
  'api.c',
  'main.c',
  'poll.c',
  'send.c',
  'thread.c',
  halo_resources,
  dependencies: [kit_http, gumbo],
  install: true,
  install_dir: plugin_dir,
)
