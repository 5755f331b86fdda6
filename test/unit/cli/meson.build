test(
  'display',
  executable('display_test', 'display_test.c', dependencies: [shell, utf8proc, criterion]),
  timeout: 300,
)
