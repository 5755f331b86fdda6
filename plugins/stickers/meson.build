stickers_rules = static_library(
  'stickers-rules',
  'choice.c',
  'meanings.c',
  'menu.c',
  'tags.c',
  dependencies: words,
)
rule_libraries += stickers_rules

bundled_plugins += executable(
  'stickers',
  'folder.c',
  'main.c',
  'shelf.c',
  link_with: stickers_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
