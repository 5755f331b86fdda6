/* The tools that one endpoint is offered. A provider refuses a whole request over one tool, so
 * every schema is mended, and a tool that is refused all the same is made plain, then left out. */
#ifndef HOST_LLM_TOOLBOX_H
#define HOST_LLM_TOOLBOX_H

#include <ndfc/value.h>

/* Start from {0}. */
typedef struct toolbox {
    ndfc_value *refused; /* by a tool's name: true if it is left out, false if it is made plain */

    /* The last that were fitted, since most requests offer the same. */
    ndfc_value *given, *fitted;
    unsigned quirks;
} toolbox;

/* Takes tools as model_request has them, and gives their JSON as text, or NULL for none. */
ndfc_value *toolbox_fit(toolbox *box, const ndfc_value *tools, unsigned quirks);

/* Acts on an error about the `fitted` tools. False if it names none that may be changed. */
bool toolbox_blame(toolbox *box, const ndfc_value *fitted, const char *error, const char *task);

/* Adds a sentence to the list for each tool that was refused. */
void toolbox_describe(const toolbox *box, ndfc_value *sentences);

void toolbox_clear(toolbox *box);

#endif
