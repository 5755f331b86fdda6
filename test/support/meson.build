test_support = declare_dependency(
  link_with: static_library(
    'test-support',
    'manual_clock.c',
    'values.c',
    include_directories: host_include,
    dependencies: [criterion, proto],
  ),
  compile_args: '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [criterion, proto],
)

executable('websocket-echo', 'websocket_echo.c', dependencies: kit_websocket)
