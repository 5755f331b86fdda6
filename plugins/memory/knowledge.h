/* The operator's folders of Markdown and text. Each is a shelf in the host's store. */
#ifndef PLUGINS_MEMORY_KNOWLEDGE_H
#define PLUGINS_MEMORY_KNOWLEDGE_H

#include <ndfc.h>

void knowledge_declare(ndfc_plugin *plugin); /* its options */
void knowledge_start(ndfc_plugin *plugin);

/* The `shelves` for a search in a chat with these settings, or NULL if it has none. */
ndfc_value *knowledge_shelves(const ndfc_value *config);

#endif
