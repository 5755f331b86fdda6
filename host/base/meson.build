core_sources += files(
  'characters.c',
  'dice.c',
  'log.c',
  'nearest.c',
  'plain_text.c',
  'scratch.c',
  'sorted.c',
  'troubles.c',
  'zone.c',
)
shell_sources += files('loop_clock.c')

paths_library = static_library(
  'ndfc-paths',
  'paths.c',
  c_args: [
    '-DPATHS_PREFIX="@0@"'.format(get_option('prefix')),
    '-DPATHS_DATA="@0@"'.format(data_dir),
    '-DPATHS_PLUGINS="@0@"'.format(plugin_dir),
    '-DPATHS_LIBRARIES="@0@"'.format(get_option('libdir')),
    '-DPATHS_HEADERS="@0@"'.format(get_option('includedir')),
    '-DPATHS_SOURCE="@0@"'.format(meson.project_source_root()),
  ],
  include_directories: host_include,
  dependencies: proto,
)

shell_needs += declare_dependency(link_with: paths_library)
