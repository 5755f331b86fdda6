/* The card that a PNG file carries. */
#ifndef HOST_CARD_PNG_H
#define HOST_CARD_PNG_H

#include <ndfc/value.h>

/* The card's JSON, as bytes. */
ndfc_value *png_card(const unsigned char *bytes, size_t size, ndfc_error *error);

#endif
