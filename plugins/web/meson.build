bundled_plugins += executable(
  'web',
  'access.c',
  'changes.c',
  'console.c',
  'downloads.c',
  'files.c',
  'host_death.c',
  'locks.c',
  'main.c',
  'messages.c',
  'metrics.c',
  'origin.c',
  'posted.c',
  'routes.c',
  'server.c',
  'waiter.c',
  dependencies: [kit_httpd, dependency('libmd')],
  install: true,
  install_dir: plugin_dir,
)

install_subdir(
  'static',
  install_dir: data_dir / 'web',
  strip_directory: true,
  exclude_files: ['tsconfig.json'],
  exclude_directories: ['types'],
)
