/* UTF-8 text: building, measuring, folding and filling in templates. Every `char *` returned is
 * yours to free(). */
#ifndef NDFC_TEXT_H
#define NDFC_TEXT_H

#include <ndfc/value.h>

/* Growing bytes, always followed by a zero byte once anything was added. Start from {0}. */
typedef struct ndfc_buffer {
    char *data;
    size_t size;
    size_t capacity;
} ndfc_buffer;

void ndfc_buffer_add(ndfc_buffer *buffer, const void *data, size_t size);
void ndfc_buffer_add_text(ndfc_buffer *buffer, const char *text);
void ndfc_buffer_printf(ndfc_buffer *buffer, const char *format, ...) NDFC_PRINTF(2, 3);

/* Adds `text`, after `separator` unless the buffer is empty. Empty text adds nothing. */
void ndfc_buffer_join(ndfc_buffer *buffer, const char *separator, const char *text);

/* Hands over the contents, never NULL, and leaves the buffer empty. */
char *ndfc_buffer_finish(ndfc_buffer *buffer);

/* How many of the first `size` bytes are valid UTF-8 with no zero byte. */
size_t ndfc_text_valid_size(const char *text, size_t size);
char *ndfc_text_repair(const char *text, size_t size);

/* Characters as a reader counts them: an emoji with its modifiers is one. */
size_t ndfc_text_length(const char *text);

/* The size of the longest start of `text` that has at most `limit` bytes and cuts no code point. */
size_t ndfc_text_fit(const char *text, size_t limit);

char *ndfc_text_fold(const char *text); /* for comparing: one case, one width */
char *ndfc_text_trim(const char *text); /* without Unicode spaces at either end */
char *ndfc_text_join(const ndfc_value *texts, const char *separator); /* leaves out empty ones */
char *ndfc_base64(const void *data, size_t size);
ndfc_value *ndfc_from_base64(const char *text); /* bytes; NULL if it is empty or not base64 */

/* Replaces each {name} that `values` holds. One pass, so braces inside a value stay text; so do
 * braces around anything else. */
char *ndfc_render(const char *pattern, const ndfc_value *values);

#endif
