test(
  'kit',
  executable(
    'test-kit',
    'test_address.c',
    'test_cut.c',
    'test_files.c',
    'test_lines.c',
    'test_markdown.c',
    'test_pace.c',
    'test_poster.c',
    'test_url.c',
    dependencies: [test_support, kit_http, kit_markdown, threads],
  ),
  suite: 'unit',
  timeout: 300,
)
