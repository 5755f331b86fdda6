/* The standard reports a file by a notice. NapCat and Lagrange send a message too, before or after
 * it. This remembers the last minute's files, so that only one of the two is posted. */
#ifndef PLUGINS_ONEBOT_UPLOADS_H
#define PLUGINS_ONEBOT_UPLOADS_H

#include <ndfc/value.h>

enum {
    UPLOADS_KEPT = 256,
};

/* Start from {0}. */
typedef struct uploads {
    struct uploads_entry {
        ndfc_value *post;
        bool is_notice;
        int64_t time_ms;
    } recent[UPLOADS_KEPT];
    size_t total;
} uploads;

void uploads_clear(uploads *self);

/* Each `post` below is the params of the host's method `post`. */

bool uploads_is_file(const ndfc_value *post);
void uploads_add(uploads *self, const ndfc_value *post, bool is_notice, int64_t now_ms);

/* Whether this file was already reported by a message if `is_notice`, and otherwise by a notice. */
bool uploads_is_double(const uploads *self, const ndfc_value *post, bool is_notice, int64_t now_ms);

/* Whether two posts hold the same person's same file. */
bool uploads_match(const ndfc_value *post, const ndfc_value *other);

#endif
