test(
  'kit',
  executable(
    'test-kit',
    'test_address.c',
    'test_cut.c',
    'test_halo.c',
    'test_http.c',
    'test_pace.c',
    'test_telegram.c',
    halo_resources,
    telegram_messages,
    dependencies: [criterion, kit_http, libxml2, threads],
  ),
  suite: 'unit',
)
