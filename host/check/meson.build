shell_sources += files(
  'check.c',
  'mock_host.c',
  'model_abilities.c',
  'model_check.c',
  'model_embedding.c',
  'model_endpoint.c',
  'model_hearing.c',
  'model_probe.c',
  'sample.c',
)
