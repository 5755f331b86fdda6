test(
  'speech',
  executable(
    'test-speech',
    'setting.c',
    'test_calls.c',
    'test_clean.c',
    'test_junk.c',
    dependencies: [test_support, core],
  ),
  suite: 'unit',
  timeout: 300,
)
