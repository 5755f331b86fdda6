test(
  'adapters',
  executable(
    'test-adapters',
    'test_irc.c',
    'test_lines.c',
    'test_mcp.c',
    'test_onebot.c',
    dependencies: [criterion, irc_protocol, mcp_protocol, onebot_protocol],
  ),
  suite: 'unit',
)
