bundled_plugins += executable(
  'memory',
  'main.c',
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
