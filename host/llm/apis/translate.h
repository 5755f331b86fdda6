/* What the translations to and from both APIs need. Pure.
 *
 * Both give an answer as a list in which reasoning stands among the text and the calls, and want
 * the reasoning back in its place. The host may change the text and the calls meanwhile. So the
 * answer's vendor field `layout` holds that list with a mark for each text and each call. */
#ifndef HOST_LLM_APIS_TRANSLATE_H
#define HOST_LLM_APIS_TRANSLATE_H

#include <ndfc/text.h>

/* Requests */

/* Renames a field, and moves it into the map `within` unless that is NULL. */
void translate_move(ndfc_value *body, const char *from, const char *within, const char *to);

/* Sets body[within][key], and keeps the other keys of that map. */
void translate_set_take(ndfc_value *body, const char *within, const char *key, ndfc_value *item);

/* Drops the fields that only chat completions have. */
void translate_drop_chat_fields(ndfc_value *body);

bool translate_is_system(const ndfc_value *message);

/* Whether the message is the first of those that a turn adds after an answer. */
bool translate_starts_turn(const ndfc_value *messages, size_t index);

/* Where the latest turn starts, for `back` 1, or the one before it, for 2. The first starts at 0.
 */
size_t translate_turn_start(const ndfc_value *messages, int back);

/* A message's text, or NULL if it is blank. free() it. */
char *translate_text(const ndfc_value *message);

/* A message's content as a list of text and image_url parts, with no blank text. */
ndfc_value *translate_parts(const ndfc_value *message);

/* An assistant message's reasoning, `text` (or NULL) and `calls`, in the order of its layout. */
ndfc_value *translate_lay_out_take(const ndfc_value *message, ndfc_value *text, ndfc_value *calls);

/* Answers. Start from {0}. */

typedef struct incoming {
    ndfc_buffer text;
    ndfc_value *calls;
    ndfc_value *layout;
    bool has_opaque;
} incoming;

/* Unless it stands apart, a text goes on from the one just before it. */
void incoming_add_text(incoming *answer, const char *text, bool stands_apart);
void incoming_add_call(incoming *answer, const char *id, const char *name,
                       const ndfc_value *arguments);
void incoming_add_opaque(incoming *answer, const ndfc_value *item);

/* Empties `answer`. */
ndfc_value *incoming_message(incoming *answer);

ndfc_value *translate_completion_take(ndfc_value *message, const char *finish_reason,
                                      ndfc_value *usage);

#endif
