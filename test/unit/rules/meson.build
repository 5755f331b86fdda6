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
    'test_subagent.c',
    'test_wakeword.c',
    c_args: '-DCONF_DIR="@0@"'.format(meson.project_source_root() / 'conf'),
    link_with: rule_libraries,
    dependencies: [core, criterion, words],
  ),
  suite: 'unit',
  timeout: 300,
)
