test(
  'adapters',
  executable(
    'test-adapters',
    'test_halo.c',
    'test_irc.c',
    'test_irc_channels.c',
    'test_mcp.c',
    'test_onebot.c',
    'test_onebot_content.c',
    'test_onebot_notices.c',
    'test_telegram.c',
    'test_websocket.c',
    halo_resources,
    telegram_messages,
    dependencies: [test_support, irc_protocol, kit_http, kit_markdown, libxml2, mcp_protocol, websocket_server],
  ),
  suite: 'unit',
)
