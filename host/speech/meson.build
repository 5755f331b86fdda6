core_sources += files(
  'breaks.c',
  'call_json.c',
  'call_reader.c',
  'calls.c',
  'echoes.c',
  'length.c',
  'markup.c',
  'scan.c',
  'speech.c',
  'tag.c',
)
