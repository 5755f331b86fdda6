core_sources += files(
  'block.c',
  'corpus.c',
  'query.c',
  'ranking.c',
  'stop_words.c',
  'terms.c',
)
