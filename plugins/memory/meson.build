knowledge_rules = static_library(
  'knowledge-rules',
  'fact.c',
  'parts.c',
  dependencies: [kit, words],
)
rule_libraries += knowledge_rules

bundled_plugins += executable(
  'memory',
  'catalog.c',
  'knowledge.c',
  'main.c',
  'notes.c',
  'reader.c',
  'sync.c',
  link_with: knowledge_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
