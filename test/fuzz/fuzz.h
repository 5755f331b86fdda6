/* What the fuzz targets share. A target is one function, which libFuzzer calls with inputs of its
 * own making and replay.c with the files in seeds/. */
#ifndef TEST_FUZZ_FUZZ_H
#define TEST_FUZZ_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "proto/schema.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts unless `property` holds. */
#define REQUIRE(property) fuzz_require(property, #property, __FILE__, __LINE__)
void fuzz_require(bool holds, const char *property, const char *file, int line);

/* The input as the valid UTF-8 that any text value is. free() it. */
char *fuzz_text(const uint8_t *data, size_t size);

/* A number that the input decides, for choosing among settings and places to cut. */
uint64_t fuzz_choice(const uint8_t *data, size_t size);

bool fuzz_is_text(const char *text);

/* Whether the value can be sent to another process and arrives the same. */
bool fuzz_survives_wire(const ndfc_value *value);

/* Whether the host would accept these params for `method`, as far as the schema goes. */
bool fuzz_fits_method(const char *method, const ndfc_value *params);

#endif
