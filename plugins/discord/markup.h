/* Text in Discord's Markdown. Pure.
 *
 * Discord parses whatever it is sent. So a model's Markdown is parsed here and written out again,
 * and every other mark gets a backslash. That includes tags such as <@80351110224678912>. */
#ifndef PLUGINS_DISCORD_MARKUP_H
#define PLUGINS_DISCORD_MARKUP_H

#include <ndfc/value.h>

/* A list of texts that are not blank, each within `limit` UTF-16 units, which is at least 1,000. A
 * style or a block of code that is cut is closed, and opened again in the next text. */
ndfc_value *discord_markup(const char *text, bool is_markdown, size_t limit);

#endif
