test(
  'store',
  executable(
    'test-store',
    'test_migrate.c',
    c_args: '-DFIXTURES="@0@"'.format(meson.project_source_root() / 'test/fixtures'),
    dependencies: [core, criterion, sqlite],
  ),
  suite: 'unit',
  timeout: 300,
)
