test(
  'proto',
  executable(
    'proto_test',
    'codec_test.c',
    'json_test.c',
    'schema_test.c',
    'text_test.c',
    'value_test.c',
    c_args: '-DVECTORS="@0@"'.format(meson.project_source_root() / 'proto/vectors.json'),
    dependencies: [proto, criterion],
  ),
  timeout: 300,
)
