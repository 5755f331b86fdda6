#include "hook/abridge.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/secret.h"

enum {
    TRACED_TEXT_SIZE = 4000,
    TRACED_ITEMS = 100,
};

ndfc_value *hook_without_images(const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_BYTES)
        return NULL;
    const char *text = ndfc_as_text(value);
    if (strncmp(text, "data:", 5) == 0 && strstr(text, ";base64,"))
        return ndfc_text("[image]");
    return ndfc_transform(value, hook_without_images);
}

ndfc_value *hook_abridge(const ndfc_value *value)
{
    if (ndfc_count(value) > TRACED_ITEMS)
        return ndfc_textf("[%zu items]", ndfc_count(value));
    if (ndfc_size(value) <= TRACED_TEXT_SIZE)
        return ndfc_transform(value, hook_abridge);
    char *safe = secret_redact(ndfc_as_text(value)); /* first, or the cut could halve a secret */
    ndfc_value *cut = ndfc_textf("%.*s…", (int)ndfc_text_fit(safe, TRACED_TEXT_SIZE), safe);
    free(safe);
    return cut;
}
