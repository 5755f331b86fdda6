bench_programs = [
  executable('driver', 'driver.c', 'small_talk.c', 'timing.c', dependencies: [proto, wslay]),
  executable('mock-model', 'mock_model.c', 'timing.c', dependencies: [proto, microhttpd]),
  executable('bare-trip', 'bare_trip.c', 'timing.c', dependencies: [proto, nng]),
  executable('seam-call', 'seam_call.c', 'timing.c', dependencies: shell),
  executable('echo-plugin', 'echo_plugin.c', dependencies: libndfc),
]

alias_target('bench-programs', bench_programs)
