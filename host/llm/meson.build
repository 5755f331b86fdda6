core_sources += files(
  'apis/anthropic_answer.c',
  'apis/anthropic_request.c',
  'apis/api.c',
  'apis/chat_answer.c',
  'apis/deltas.c',
  'apis/responses_answer.c',
  'apis/responses_request.c',
  'apis/translate.c',
  'audio.c',
  'body.c',
  'embedding.c',
  'fault.c',
  'message.c',
  'quirk.c',
  'rehearsal.c',
  'repair.c',
  'request.c',
  'response.c',
  'signs.c',
  'stream.c',
  'tool_schema.c',
  'toolbox.c',
  'vendor.c',
)

# The tests link these with a fake of proto/net/http.h.
model_client_sources = files('attempt.c', 'call.c', 'client.c', 'endpoint.c', 'outage.c', 'queue.c')
shell_sources += model_client_sources
