test(
  'store',
  executable(
    'test-store',
    'test_activity.c',
    'test_log_writes.c',
    'test_migrate.c',
    'test_wipe.c',
    'test_word_index.c',
    dependencies: [core, test_support, sqlite],
  ),
  suite: 'unit',
  timeout: 300,
)
