/* Values to and from msgpack, within the wire's bounds. Decoding takes time and memory in
 * proportion to the bytes given, whatever sizes they declare. */
#ifndef PROTO_CODEC_H
#define PROTO_CODEC_H

#include <ndfc/text.h>
#include <ndfc/value.h>

enum {
    CODEC_PROTOCOL = 1,
    CODEC_MAX_FRAME = 32 * 1024 * 1024,
    CODEC_MAX_DEPTH = 32,
    CODEC_MAX_ITEMS = 1000 * 1000, /* a one-byte item takes some 60 bytes once decoded */
};

void codec_encode(const ndfc_value *value, ndfc_buffer *out);

/* A capacity in which encoding `value` makes no buffer grow. */
size_t codec_room(const ndfc_value *value);

/* Reads exactly one value. Refuses keys that are not text, text that is not UTF-8, extension
 * types and integers above 2^63 - 1. */
bool codec_decode(const void *data, size_t size, ndfc_value **value, ndfc_error *error);

/* The same with no limit on bytes or items: what the host stores may gather many frames. */
bool codec_decode_stored(const void *data, size_t size, ndfc_value **value);

/* How many lists and maps deep `value` goes: 0 for a number, 1 for a list of them. */
int codec_depth(const ndfc_value *value);

#endif
