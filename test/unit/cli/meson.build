test(
  'display',
  executable('test-display', 'test_display.c', dependencies: [shell, utf8proc, test_support]),
  suite: 'unit',
  timeout: 300,
)
