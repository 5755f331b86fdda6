# What reads the config and the protocol, with no process or connection in it.
mcp_protocol = declare_dependency(
  link_with: static_library(
    'mcp-protocol',
    'failure.c',
    'files.c',
    'headers.c',
    'settings.c',
    'tools.c',
    'url.c',
    dependencies: [kit, net],
  ),
  dependencies: [kit, net],
)

bundled_plugins += executable(
  'mcp',
  'calls.c',
  'child.c',
  'command.c',
  'listing.c',
  'main.c',
  'opening.c',
  'piped.c',
  'remote.c',
  'rpc.c',
  'server.c',
  'watchdog.c',
  dependencies: mcp_protocol,
  install: true,
  install_dir: plugin_dir,
)
