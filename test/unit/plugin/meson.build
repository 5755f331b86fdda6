test(
  'plugin',
  executable(
    'plugin_test',
    'output_test.c',
    'spec_test.c',
    'wire_test.c',
    dependencies: [shell, criterion],
  ),
  timeout: 300,
)
