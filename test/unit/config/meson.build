test(
  'config',
  executable(
    'test-config',
    'fixtures.c',
    'test_edit.c',
    'test_models.c',
    'test_plugins.c',
    'test_saved.c',
    'test_settings.c',
    'test_syntax.c',
    c_args: '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
    dependencies: [core, criterion],
  ),
  suite: 'unit',
  timeout: 300,
)
