/* Shared links, mini apps, songs, places and contacts as attachments of the kind `card`: the title
 * is the name, and the description and address are the text. */
#ifndef PLUGINS_ONEBOT_CARDS_H
#define PLUGINS_ONEBOT_CARDS_H

#include <ndfc/value.h>

/* Each takes the `data` of the segment that it is named for. */
ndfc_value *card_from_json(const ndfc_value *data);
ndfc_value *card_from_xml(const ndfc_value *data);
ndfc_value *card_from_share(const ndfc_value *data);
ndfc_value *card_from_music(const ndfc_value *data);
ndfc_value *card_from_location(const ndfc_value *data);
ndfc_value *card_from_contact(const ndfc_value *data);

/* Some forwards arrive as a `json` card. Gives the id of such a forward, or NULL. */
ndfc_value *card_forward_id(const ndfc_value *data);

#endif
