/* The tool by which the model notes a lasting fact for its conversation. */
#ifndef PLUGINS_MEMORY_NOTES_H
#define PLUGINS_MEMORY_NOTES_H

#include <ndfc.h>

void notes_declare(ndfc_plugin *plugin); /* its option */
void notes_start(ndfc_plugin *plugin);   /* offers the tool, unless no chat may use it */

#endif
