core_sources += files(
  'breaks.c',
  'call_json.c',
  'call_reader.c',
  'calls.c',
  'chat_lines.c',
  'echoes.c',
  'length.c',
  'markup.c',
  'mention.c',
  'scan.c',
  'speech.c',
  'tag.c',
)
