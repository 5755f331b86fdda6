memory_rules = static_library(
  'memory-rules',
  'catalog.c',
  'digest.c',
  'fact.c',
  'line.c',
  'parts.c',
  'topic.c',
  dependencies: [kit, words],
)
rule_libraries += memory_rules

bundled_plugins += executable(
  'memory',
  'knowledge.c',
  'main.c',
  'notes.c',
  'reader.c',
  'recall.c',
  'sync.c',
  link_with: memory_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
