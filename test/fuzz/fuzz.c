#include "fuzz.h"

#include <stdio.h>

#include "proto/codec.h"

void fuzz_require(bool holds, const char *property, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
    abort();
}

char *fuzz_text(const uint8_t *data, size_t size)
{
    return ndfc_text_repair((const char *)data, size);
}

uint64_t fuzz_choice(const uint8_t *data, size_t size)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + data[i];
    return sum;
}

bool fuzz_is_text(const char *text)
{
    return ndfc_text_valid_size(text, strlen(text)) == strlen(text);
}

/* Bytes are compared, since NaN equals nothing. */
bool fuzz_survives_wire(const ndfc_value *value)
{
    ndfc_buffer sent = {0};
    ndfc_buffer again = {0};
    ndfc_value *received = NULL;
    codec_encode(value, &sent);
    bool decoded = codec_decode(sent.data, sent.size, &received, NULL);
    codec_encode(received, &again);
    bool same = decoded && sent.size == again.size && !memcmp(sent.data, again.data, sent.size);
    ndfc_free(received);
    free(sent.data);
    free(again.data);
    return same;
}

bool fuzz_fits_method(const char *method, const ndfc_value *params)
{
    ndfc_error error;
    return schema_check(schema_method(method), params, &error) && fuzz_survives_wire(params);
}
