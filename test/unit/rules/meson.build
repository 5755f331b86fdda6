test(
  'rules',
  executable(
    'test-rules',
    'fixtures.c',
    'test_bypass.c',
    'test_feelings.c',
    'test_guard.c',
    'test_impressions.c',
    'test_split.c',
    'test_stickers.c',
    'test_subagent.c',
    'test_wakeword.c',
    link_with: rule_libraries,
    dependencies: [core, test_support, words],
  ),
  suite: 'unit',
  timeout: 300,
)
