/* Recall before a turn, and the model's tool to search. Both make the same one search. */
#ifndef PLUGINS_MEMORY_RECALL_H
#define PLUGINS_MEMORY_RECALL_H

#include <ndfc.h>

void recall_declare(ndfc_plugin *plugin); /* its options */
void recall_start(ndfc_plugin *plugin);
void recall_stop(void);

#endif
