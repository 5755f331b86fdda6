test(
  'config',
  executable(
    'test-config',
    'fixtures.c',
    'test_chats.c',
    'test_edit.c',
    'test_env_file.c',
    'test_models.c',
    'test_plugins.c',
    'test_saved.c',
    'test_settings.c',
    'test_syntax.c',
    dependencies: [core, test_support],
  ),
  suite: 'unit',
  timeout: 300,
)
