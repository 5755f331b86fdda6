test(
  'llm',
  executable(
    'test-llm',
    'test_client.c',
    'test_fault.c',
    'test_rehearsal.c',
    'test_request.c',
    'test_response.c',
    'test_signs.c',
    'wires.c',
    model_client_sources,
    dependencies: [test_support, core],
  ),
  suite: 'unit',
  timeout: 300,
)
