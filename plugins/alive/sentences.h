/* Where one sentence ends and the next begins, in Chinese and in scripts with spaces.
 *
 * A missed end costs nothing and a false one garbles a reply, so in doubt there is none. None is
 * found inside a quotation, brackets, emphasis, a URL, a number, code, a list or a table, nor after
 * an abbreviation or an ellipsis. The time taken is linear. */
#ifndef PLUGINS_ALIVE_SENTENCES_H
#define PLUGINS_ALIVE_SENTENCES_H

#include <ndfc/value.h>

/* The byte offsets at which the second and later sentences begin. The spaces and emoji after a
 * sentence belong to it. `abbreviations` are folded and have no full stop. */
ndfc_value *sentences_find(const char *text, const ndfc_value *abbreviations);

#endif
