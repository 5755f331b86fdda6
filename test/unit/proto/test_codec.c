#include "proto/codec.h"

#include <stdio.h>

#include "expect.h"

static ndfc_buffer unhex(const char *hex)
{
    ndfc_buffer bytes = {0};
    for (; hex[0] && hex[1]; hex += 2) {
        char byte = (char)strtol((char[]){hex[0], hex[1], 0}, NULL, 16);
        ndfc_buffer_add(&bytes, &byte, 1);
    }
    return bytes;
}

static ndfc_value *with_bytes(const ndfc_value *value)
{
    if (!ndfc_has(value, "$bytes"))
        return ndfc_transform(value, with_bytes);
    ndfc_buffer bytes = unhex(ndfc_get_text(value, "$bytes"));
    ndfc_value *made = ndfc_bytes(bytes.data, bytes.size);
    free(bytes.data);
    return made;
}

static ndfc_value *vectors(const char *group)
{
    static char text[64 * 1024];
    FILE *file = fopen(SOURCE_DIR "/proto/vectors.json", "r");
    cr_assert(file);
    cr_assert_lt(fread(text, 1, sizeof text - 1, file), sizeof text - 1);
    fclose(file);
    ndfc_value *all = ndfc_json(text);
    ndfc_value *chosen = with_bytes(ndfc_get(all, group));
    ndfc_free(all);
    cr_assert_gt(ndfc_count(chosen), 0);
    return chosen;
}

static bool decode_take(ndfc_buffer bytes, ndfc_value **value, ndfc_error *error)
{
    bool read = codec_decode(bytes.data, bytes.size, value, error);
    free(bytes.data);
    return read;
}

static ndfc_buffer encode_take(ndfc_value *value)
{
    ndfc_buffer bytes = {0};
    codec_encode(value, &bytes);
    ndfc_free(value);
    return bytes;
}

static void expect_read(ndfc_buffer bytes, const ndfc_value *wanted, const char *name)
{
    ndfc_value *value;
    ndfc_error error;
    cr_assert(decode_take(bytes, &value, &error), "%s: %s", name, error.text);
    cr_expect(ndfc_equal(value, wanted) && ndfc_type_of(value) == ndfc_type_of(wanted), "%s", name);
    ndfc_free(value);
}

static void expect_unread(ndfc_buffer bytes, const char *part)
{
    ndfc_value *value;
    ndfc_error error;
    expect_refusal(decode_take(bytes, &value, &error), &error, part);
    cr_expect_null(value);
}

static void expect_round_trip_take(ndfc_value *value)
{
    expect_read(encode_take(ndfc_share(value)), value, "a round trip");
    ndfc_free(value);
}

Test(codec, the_shortest_vectors_go_both_ways_and_no_part_of_one_is_a_value)
{
    ndfc_value *all = vectors("shortest");
    for (size_t i = 0; i < ndfc_count(all); i++) {
        const ndfc_value *vector = ndfc_at(all, i);
        const char *name = ndfc_get_text(vector, "name");
        ndfc_buffer wanted = unhex(ndfc_get_text(vector, "hex"));
        ndfc_buffer made = encode_take(ndfc_share(ndfc_get(vector, "value")));
        cr_expect(made.size == wanted.size && !memcmp(made.data, wanted.data, made.size), "%s",
                  name);
        ndfc_value *part;
        for (size_t size = 0; size < made.size; size++)
            cr_expect(!codec_decode(made.data, size, &part, NULL), "%s", name);
        expect_read(wanted, ndfc_get(vector, "value"), name);
        free(made.data);
    }
    ndfc_free(all);
}

Test(codec, the_longer_vectors_are_read)
{
    ndfc_value *all = vectors("longer");
    for (size_t i = 0; i < ndfc_count(all); i++) {
        const ndfc_value *vector = ndfc_at(all, i);
        expect_read(unhex(ndfc_get_text(vector, "hex")), ndfc_get(vector, "value"),
                    ndfc_get_text(vector, "name"));
    }
    ndfc_free(all);
}

Test(codec, the_refused_vectors_are_refused)
{
    ndfc_value *all = vectors("refused");
    for (size_t i = 0; i < ndfc_count(all); i++)
        expect_unread(unhex(ndfc_get_text(ndfc_at(all, i), "hex")), " ");
    ndfc_free(all);
}

Test(codec, integers_end_at_64_signed_bits)
{
    expect_round_trip_take(NDFC_LIST(ndfc_int(INT64_MAX), ndfc_int(INT64_MIN)));
    expect_unread(unhex("cf8000000000000000"), "above 2^63 - 1");
}

Test(codec, text_must_be_utf8_and_a_zero_byte_is_replaced)
{
    expect_unread(unhex("a1ff"), "not UTF-8");
    expect_unread(unhex("a3eda080"), "not UTF-8");
    expect_unread(unhex("a200ff"), "not UTF-8");
    expect_unread(unhex("81a1ff01"), "key is not text");
    ndfc_value *wanted = ndfc_text("a\uFFFD");
    expect_read(unhex("a26100"), wanted, "a zero byte");
    ndfc_free(wanted);
}

Test(codec, the_bound_on_depth)
{
    expect_round_trip_take(nested(CODEC_MAX_DEPTH));
    ndfc_value *deep = nested(CODEC_MAX_DEPTH + 1);
    cr_expect_eq(codec_depth(deep), CODEC_MAX_DEPTH + 1);
    expect_unread(encode_take(deep), "nested over 32 deep");
}

Test(codec, the_bound_on_size)
{
    enum {
        MOST_BYTES = CODEC_MAX_FRAME - 5 /* after the header of a bin 32 */
    };
    char *zeros = ndfc_alloc(MOST_BYTES + 1);
    expect_round_trip_take(ndfc_bytes(zeros, MOST_BYTES));
    expect_unread(encode_take(ndfc_bytes(zeros, MOST_BYTES + 1)), "over the limit of 32 MiB");
    free(zeros);
}

Test(codec, the_bound_on_items)
{
    ndfc_value *nils = ndfc_list();
    for (int i = 0; i < CODEC_MAX_ITEMS; i++)
        ndfc_push(nils, NULL);
    expect_round_trip_take(ndfc_share(nils));
    ndfc_push(nils, NULL);
    expect_unread(encode_take(nils), "over 1000000 items");
}

Test(codec, damaged_bytes_are_refused_or_give_a_value_that_can_be_written_again)
{
    ndfc_value *all = vectors("shortest");
    ndfc_buffer sound = encode_take(ndfc_share(ndfc_at(all, ndfc_count(all) - 3)));
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        ndfc_buffer damaged = {0};
        ndfc_buffer_add(&damaged, sound.data, sound.size);
        damaged.data[(size_t)rand_r(&seed) % sound.size] = (char)rand_r(&seed);
        ndfc_value *value;
        if (decode_take(damaged, &value, NULL)) {
            accepted++;
            expect_round_trip_take(value);
        }
    }
    cr_expect(accepted > 100 && accepted < 2900);
    free(sound.data);
    ndfc_free(all);
}
