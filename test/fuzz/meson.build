# `run` configures a build with this flag. In any other, a target only replays its seeds.
with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')

fuzz_support = static_library(
  'fuzz-support',
  'fuzz.c',
  with_libfuzzer ? [] : 'replay.c',
  dependencies: proto,
)

foreach name, needs : {
  'attention': declare_dependency(link_with: attention_rules, dependencies: words),
  'card': core,
  'config': core,
  'discord': discord_protocol,
  'frame': proto,
  'irc': irc_protocol,
  'markdown': kit_markdown,
  'memory': declare_dependency(link_with: memory_rules, dependencies: [kit, words]),
  'onebot': declare_dependency(dependencies: [kit_websocket, onebot_protocol]),
  'patch': core,
  'response': core,
  'satori': satori_protocol,
  'search': core,
  'speech': core,
  'split': declare_dependency(link_with: alive_rules, dependencies: words),
  'tools': core,
  'vectors': core,
}
  target = executable(
    'fuzz-' + name,
    name + '.c',
    c_args: '-DCONF_DIR="@0@"'.format(meson.project_source_root() / 'conf'),
    link_args: with_libfuzzer ? '-fsanitize=fuzzer' : [],
    link_with: fuzz_support,
    dependencies: needs,
  )
  if not with_libfuzzer
    test('fuzz-' + name, target, args: meson.current_source_dir() / 'seeds' / name, suite: 'fuzz')
  endif
endforeach
