core_sources += files(
  'fault.c',
  'message.c',
  'quirk.c',
  'rehearsal.c',
  'repair.c',
  'request.c',
  'response.c',
  'signs.c',
)

# The tests link these with a fake of proto/net/http.h.
model_client_sources = files('call.c', 'client.c', 'endpoint.c', 'queue.c')
shell_sources += model_client_sources
