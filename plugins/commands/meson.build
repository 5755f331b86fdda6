bundled_plugins += executable(
  'commands',
  'asking.c',
  'controls.c',
  'forgetme.c',
  'main.c',
  'reports.c',
  dependencies: [kit, words, dependency('libmd')],
  install: true,
  install_dir: plugin_dir,
)
