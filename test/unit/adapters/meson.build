# A program for each plugin, since two plugins may give a function the same name.
foreach name, parts : {
  'discord': [['test_discord.c'], [discord_protocol]],
  'halo': [['test_halo.c', halo_resources], [libxml2]],
  'irc': [['test_irc.c', 'test_irc_channels.c'], [irc_protocol]],
  'mcp': [['test_mcp.c'], [mcp_protocol]],
  'onebot': [
    ['test_onebot.c', 'test_onebot_content.c', 'test_onebot_notices.c', 'test_websocket.c'],
    [websocket_server],
  ],
  'satori': [['test_satori.c'], [satori_protocol]],
  'telegram': [['test_telegram.c', telegram_messages], []],
}
  needs = [test_support, kit_http, kit_markdown, parts[1]]
  program = executable('test-' + name, parts[0], dependencies: needs)
  test(name, program, suite: 'unit', timeout: 300)
endforeach
