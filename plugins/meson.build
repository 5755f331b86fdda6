# Each folder builds one executable of its own name, on the public SDK, and adds it here.
bundled_plugins = []

subdir('words')
subdir('kit')

foreach name : [
  'alerts',
  'alive',
  'attention',
  'bypass',
  'commands',
  'discord',
  'guard',
  'halo',
  'irc',
  'mcp',
  'memory',
  'onebot',
  'reminders',
  'satori',
  'stickers',
  'subagent',
  'telegram',
  'wakeword',
  'web',
]
  subdir(name)
endforeach

# With the library that a plugin from `ndfc-host plugin new --lang c` links.
alias_target('bundled-plugins', bundled_plugins, sdk_shared)
