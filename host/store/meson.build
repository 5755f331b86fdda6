core_sources += files(
  'background.c',
  'backup.c',
  'conversations.c',
  'holds.c',
  'listings.c',
  'messages.c',
  'migrate.c',
  'replies.c',
  'spending.c',
  'sql.c',
  'store.c',
  'sweep.c',
  'tables.c',
  'traces.c',
  'values.c',
  'version_2.c',
)
shell_sources += files('loop_worker.c')
