/* What the model is told of the stickers. */
#ifndef PLUGINS_STICKERS_MENU_H
#define PLUGINS_STICKERS_MENU_H

#include <ndfc/value.h>

/* At most `most` meanings: those that the most stickers have come first. The same stickers always
 * give the same list, so a provider's cache of the prompt holds. */
ndfc_value *menu_of(const ndfc_value *stickers, size_t most);

#endif
