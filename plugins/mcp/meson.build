# What reads the config and the protocol, with no process in it.
mcp_protocol = declare_dependency(
  link_with: static_library('mcp-protocol', 'files.c', 'settings.c', 'tools.c', dependencies: kit),
  dependencies: kit,
)

bundled_plugins += executable(
  'mcp',
  'child.c',
  'main.c',
  'rpc.c',
  'server.c',
  'watchdog.c',
  dependencies: mcp_protocol,
  install: true,
  install_dir: plugin_dir,
)
