core_sources += files(
  'block.c',
  'corpus.c',
  'dates.c',
  'nearness.c',
  'query.c',
  'ranking.c',
  'references.c',
  'relevance.c',
  'stop_words.c',
  'terms.c',
  'vector.c',
)
