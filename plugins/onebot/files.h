/* Files and voice as attachments. One that is worth having gets its bytes, or a "url" for
 * plugins/kit/media.h. With `asker` NULL it is only named. */
#ifndef PLUGINS_ONEBOT_FILES_H
#define PLUGINS_ONEBOT_FILES_H

#include "plugins/onebot/reader.h"

/* `data` is that of a `file` segment, or the `file` of a notice. */
const char *file_name(const ndfc_value *data);
ndfc_value *file_attachment(reader *asker, const ndfc_value *data);

ndfc_value *file_voice(reader *asker, const ndfc_value *data);

#endif
