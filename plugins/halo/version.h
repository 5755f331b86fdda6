/* Which Halo a blog runs. Its API tells that only to a token that may also shut it down, but every
 * page names it in <meta name="generator">, unless the blog has turned that off. Pure. */
#ifndef PLUGINS_HALO_VERSION_H
#define PLUGINS_HALO_VERSION_H

#include <ndfc/memory.h>

/* False if `page` names a Halo that shows a reply's HTML as text. One that names none passes. */
bool version_check(const char *page, size_t size, ndfc_error *error);

#endif
