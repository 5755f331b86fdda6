/* Copying a template: a file, or a folder with all that is in it. */
#ifndef HOST_CLI_PLUGINS_TEMPLATE_H
#define HOST_CLI_PLUGINS_TEMPLATE_H

#include <ndfc/value.h>

/* Never writes over anything. Each {name} that `blanks` holds is filled in. Hidden files and what
 * Python and npm leave behind are skipped. */
bool template_copy(const char *from, const char *to, const ndfc_value *blanks, ndfc_error *error);

#endif
