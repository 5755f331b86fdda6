test(
  'net',
  executable('test-net', 'test_http.c', 'test_route.c', dependencies: [test_support, net, threads]),
  suite: 'unit',
  timeout: 300,
)
