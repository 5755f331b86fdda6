project(
  'ndfc-host',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DNDFC_VERSION="@0@"'.format(meson.project_version()),
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  '-Wvla',
  '-Wno-missing-field-initializers',
  '-Werror=return-type',
  language: 'c',
)

# Debian 12 ships nng with no pkg-config file, and msgpack-c under its older name.
nng = dependency('nng', method: 'pkg-config', required: false)
if not nng.found()
  nng = cc.find_library('nng', has_headers: 'nng/nng.h')
endif
msgpack = dependency('msgpack-c', 'msgpack', method: 'pkg-config')
curl = dependency('libcurl', version: '>=7.88')
inih = dependency('inih')
jansson = dependency('jansson')
libm = cc.find_library('m')
libuv = dependency('libuv')
pcre2 = dependency('libpcre2-8')
resolv = cc.find_library('resolv')
sqlite = dependency('sqlite3')
threads = dependency('threads')
utf8proc = dependency('libutf8proc')

root_include = include_directories('.')
data_dir = get_option('datadir') / 'ndfc-host'
plugin_dir = get_option('libexecdir') / 'ndfc-host'

subdir('proto')
subdir('plugin-sdk')
subdir('host')
subdir('plugins')
subdir('conf')
subdir('test/bench')

criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('test')
endif
