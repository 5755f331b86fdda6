test(
  'plugin',
  executable(
    'test-plugin',
    'test_output.c',
    'test_spec.c',
    'test_wire.c',
    dependencies: [shell, test_support],
  ),
  suite: 'unit',
  timeout: 300,
)
