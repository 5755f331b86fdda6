# Linked with the core alone, so these fail to build if it ever needs nng, curl or libuv.
test(
  'scenario',
  executable(
    'test-scenario',
    'test_context.c',
    'test_events.c',
    'test_faults.c',
    'test_inbox.c',
    'test_lanes.c',
    'test_large_store.c',
    'test_outbox.c',
    'test_phases.c',
    'test_recovery.c',
    'test_retries.c',
    'test_tools.c',
    'world.c',
    'world_model.c',
    'world_plugins.c',
    dependencies: [core, test_support, sqlite],
  ),
  suite: 'scenario',
  timeout: 300,
)
