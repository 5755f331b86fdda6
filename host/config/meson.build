core_sources += files(
  'config.c',
  'describe.c',
  'document.c',
  'edit.c',
  'literal.c',
  'models.c',
  'options.c',
  'phrases.c',
  'plugin_settings.c',
  'section.c',
  'table.c',
)
