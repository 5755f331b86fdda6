test(
  'store',
  executable(
    'test-store',
    'test_migrate.c',
    'test_wipe.c',
    dependencies: [core, test_support, sqlite],
  ),
  suite: 'unit',
  timeout: 300,
)
