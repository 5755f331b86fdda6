sdk_include = include_directories('include')

sdk_library = static_library(
  'ndfc-sdk',
  'src/ask.c',
  'src/call.c',
  'src/manifest.c',
  'src/plugin.c',
  'src/timer.c',
  'src/tool.c',
  include_directories: sdk_include,
  dependencies: wire,
)

# Bundled plugins link it statically: each then loads only the libraries that it calls, and has
# one shared object fewer to relocate.
libndfc = declare_dependency(
  link_with: sdk_library,
  include_directories: sdk_include,
  dependencies: wire,
)

sdk_shared = shared_library(
  'ndfc',
  link_whole: [sdk_library, wire_library, proto_library],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  dependencies: [proto_needs, libuv],
  soversion: 1,
  install: true,
)

install_headers('include/ndfc.h')

# Given as flags, so that an author needs none of our libraries' development packages.
import('pkgconfig').generate(
  name: 'ndfc',
  description: 'Write a plugin for ndfc-host in C',
  libraries: ['-L${libdir}', '-lndfc'],
)

libndfc_shared = declare_dependency(
  link_with: sdk_shared,
  include_directories: [sdk_include, include_directories('../../proto/include')],
)
