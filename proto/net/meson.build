# The HTTP client of the host and the bundled plugins. It is static, so that a program links only
# the files that it calls, and it loads libcurl at run time.
net_needs = [proto, libuv, dependency('dl'), curl.partial_dependency(compile_args: true)]

net = declare_dependency(
  link_with: static_library(
    'ndfc-net',
    'channel.c',
    'guard.c',
    'http.c',
    'libcurl.c',
    'multi.c',
    'ranges.c',
    'route.c',
    'transfer.c',
    'upload.c',
    dependencies: net_needs,
  ),
  dependencies: net_needs,
)
