core_sources += files(
  'block.c',
  'corpus.c',
  'dates.c',
  'query.c',
  'ranking.c',
  'stop_words.c',
  'terms.c',
)
