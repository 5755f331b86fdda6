test(
  'proto',
  executable(
    'test-proto',
    'test_codec.c',
    'test_cron.c',
    'test_json.c',
    'test_media.c',
    'test_schema.c',
    'test_sse.c',
    'test_text.c',
    'test_value.c',
    dependencies: [proto, test_support],
  ),
  suite: 'unit',
  timeout: 300,
)
