# The core links no nng, curl or libuv, so that scenario tests run it on a manual clock.
core_sources = []
# The rest joins it to the world.
shell_sources = []
shell_needs = [libuv, listening_wire, net]

host_include = include_directories('.')

foreach folder : ['base', 'config', 'card', 'search', 'store', 'hook', 'speech', 'chat', 'llm', 'plugin', 'daemon', 'check', 'replay', 'cli']
  subdir(folder)
endforeach

core = declare_dependency(
  link_with: static_library(
    'ndfc-core',
    core_sources,
    dependencies: [proto, inih, libm, dependency('libmd'), sqlite, utf8proc],
  ),
  include_directories: host_include,
  dependencies: proto,
)

shell = declare_dependency(
  link_with: static_library('ndfc-shell', shell_sources, dependencies: [core, shell_needs]),
  dependencies: [core, shell_needs],
)

# A turn makes about a thousand small allocations. A sanitizer needs its own malloc.
allocator = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc', required: false) : []

host_program = executable('ndfc-host', 'main.c', dependencies: [allocator, shell], install: true)
