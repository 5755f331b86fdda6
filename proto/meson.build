schema_tables = custom_target(
  input: 'generate_c.py',
  output: ['schema_ids.h', 'schema_tables.c'],
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  depend_files: ['schema.py', 'schema.toml'],
)

schema_fields = custom_target(
  input: 'generate_fields.py',
  output: 'fields.h',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  depend_files: ['schema.py', 'schema.toml'],
)

proto_include = [root_include, include_directories('include')]
proto_needs = [jansson, libm, msgpack, resolv, utf8proc]

proto_library = static_library(
  'ndfc-proto',
  'codec.c',
  'cron.c',
  'json.c',
  'media.c',
  'memory.c',
  'program.c',
  'schema.c',
  'secret.c',
  'sse.c',
  'text.c',
  'value.c',
  schema_tables,
  include_directories: proto_include,
  dependencies: proto_needs,
)

proto = declare_dependency(
  sources: [schema_tables[0], schema_fields],
  link_with: proto_library,
  include_directories: proto_include,
  dependencies: [libm],
)

# Apart from the rest, so that the host's core links no nng or libuv.
wire_library = static_library(
  'ndfc-wire',
  'wire.c',
  'wire_dial.c',
  'wire_stream.c',
  dependencies: [proto, libuv],
)

wire = declare_dependency(link_with: wire_library, dependencies: [proto, libuv])

# Only the host listens, so only the host links nng.
listening_wire = declare_dependency(
  link_with: static_library(
    'ndfc-wire-listen',
    'wire_listen.c',
    'wire_socket.c',
    'wire_workaround.c',
    dependencies: [wire, nng, threads],
  ),
  dependencies: [wire, threads],
)

subdir('net')

install_subdir('include/ndfc', install_dir: get_option('includedir'))
