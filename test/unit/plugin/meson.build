test(
  'plugin',
  executable(
    'test-plugin',
    'test_output.c',
    'test_spec.c',
    'test_wire.c',
    dependencies: [shell, test_support],
  ),
  suite: 'unit',
  timeout: 300,
)

# It stands in for the functions that the dispatcher calls, so it links none of the real ones.
test(
  'dispatcher',
  executable(
    'test-dispatcher',
    'test_dispatcher.c',
    files('../../../host/plugin/dispatcher.c', '../../../host/plugin/pending_call.c'),
    dependencies: [core, libuv, test_support],
  ),
  suite: 'unit',
)
