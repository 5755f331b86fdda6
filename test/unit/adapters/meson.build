test(
  'adapters',
  executable(
    'test-adapters',
    'test_lines.c',
    'test_onebot.c',
    dependencies: [criterion, kit, onebot_protocol],
  ),
  suite: 'unit',
)
