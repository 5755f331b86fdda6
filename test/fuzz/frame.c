/* Bytes from a socket: as a msgpack frame, and as the JSON that the command line turns into one. */
#include "fuzz.h"
#include "proto/codec.h"

static size_t count_items(const ndfc_value *value)
{
    size_t count = 1;
    for (size_t i = 0; i < ndfc_count(value); i++)
        count += count_items(ndfc_at(value, i));
    return count;
}

static void check_value(const ndfc_value *value, size_t input_size)
{
    REQUIRE(codec_depth(value) <= CODEC_MAX_DEPTH);
    REQUIRE(count_items(value) <= input_size);
    REQUIRE(fuzz_survives_wire(value));

    char *json = ndfc_json_write(value, NDFC_JSON_SORTED);
    ndfc_value *read = NULL;
    REQUIRE(ndfc_json_read(json, strlen(json), &read, NULL));
    char *again = ndfc_json_write(read, NDFC_JSON_SORTED);
    REQUIRE(strcmp(json, again) == 0);
    free(again);
    ndfc_free(read);
    free(json);

    const schema_shape *method = schema_method(ndfc_get_text(value, "method"));
    ndfc_error error = {0};
    if (method && !schema_check(method, ndfc_get(value, "params"), &error))
        REQUIRE(*error.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ndfc_value *value = NULL;
    ndfc_error error = {0};
    if (codec_decode(data, size, &value, &error)) {
        check_value(value, size);
        ndfc_value *partial = NULL;
        REQUIRE(!codec_decode(data, size - 1, &partial, NULL));
    } else {
        REQUIRE(!value && *error.text);
    }
    ndfc_replace_take(&value, NULL);

    if (ndfc_json_read((const char *)data, size, &value, &error))
        check_value(value, size);
    ndfc_free(value);
    return 0;
}
