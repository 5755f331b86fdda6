# Run by test/e2e/test_sdk*.py, on the shared library and the public headers alone.
executable('probe', 'probe.c', dependencies: libndfc_shared)
executable('painter', 'painter.c', dependencies: libndfc_shared)
executable('bell', 'bell.c', dependencies: libndfc_shared)
executable('greeter', 'greeter.c', dependencies: libndfc_shared)
executable('tally', 'tally.c', dependencies: libndfc_shared)
