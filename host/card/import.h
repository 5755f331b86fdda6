/* Adds a card's character to a config: a [persona.NAME], and personas/NAME.txt beside the file. */
#ifndef HOST_CARD_IMPORT_H
#define HOST_CARD_IMPORT_H

#include "config/config.h"

typedef struct card_place {
    const char *config_file; /* a full path */
    const char *data_dir;
    const char *id;        /* "" makes one of the card's name */
    const char *wake_word; /* "" sets none */
    bool replaces;         /* a persona or a prompt file of that name */
} card_place;

/* Takes a card from card_read. Gives {id, name, prompt_file, tokens, left_out, macros, warnings,
 * creator, creator_notes}. Nothing is written unless the new config is valid. */
ndfc_value *card_import(const ndfc_value *card, const card_place *place, ndfc_error *error);

/* The answer to `read_card`, which writes nothing: {id, name, changes, notes}. The changes hold the
 * prompt itself in place of a file, and `notes` has the last six fields of card_import's report. A
 * card with no name gets the bot's. */
ndfc_value *card_preview(const ndfc_value *card, const config *config, ndfc_error *error);

#endif
