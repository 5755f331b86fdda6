core_sources += files(
  'fault.c',
  'mend.c',
  'message.c',
  'rehearsal.c',
  'request.c',
  'response.c',
)

# All of the client but HTTP, which its tests replace.
model_client_sources = files('call.c', 'client.c', 'endpoint.c', 'queue.c')
shell_sources += [model_client_sources, files('http.c')]
