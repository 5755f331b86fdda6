test_support = declare_dependency(
  link_with: static_library('test-support', 'values.c', dependencies: [criterion, proto]),
  compile_args: '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [criterion, proto],
)
