core_sources += files(
  'block.c',
  'corpus.c',
  'dates.c',
  'nearness.c',
  'query.c',
  'ranking.c',
  'references.c',
  'stop_words.c',
  'terms.c',
  'vector.c',
)
