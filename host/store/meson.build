core_sources += files(
  'backup.c',
  'conversations.c',
  'listings.c',
  'messages.c',
  'migrate.c',
  'replies.c',
  'sql.c',
  'store.c',
  'sweep.c',
  'tables.c',
  'traces.c',
  'values.c',
)
