/* Where the host keeps and finds its files. Each path is absolute, and yours to free(). */
#ifndef HOST_BASE_PATHS_H
#define HOST_BASE_PATHS_H

#include <ndfc/value.h>

/* The files in the state folder. */
#define PATHS_DATABASE "ndfc.db"
#define PATHS_LOCK "lock"
#define PATHS_CONTROL "control.sock"
#define PATHS_EVENTS "events.sock"
#define PATHS_STAMP_KEY "stamp-key"
#define PATHS_CHAT_LOG "chat.log"
#define PATHS_CHAT_FILES "chat-files"

enum {
    PATHS_DIGEST_LETTERS = 12 /* of its SHA-256, with which a name in PATHS_CHAT_FILES starts */
};

/* `given` (which may be NULL), else $NDFC_STATE_DIR, else $XDG_STATE_HOME/ndfc-host. */
char *paths_state_dir(const char *given);

/* `given` (which may be NULL), else $NDFC_CONFIG, else the user's file if it exists, else the
 * shipped one. */
char *paths_config_file(const char *given);
char *paths_user_config_file(void);    /* $XDG_CONFIG_HOME/ndfc-host/ndfc.ini */
char *paths_shipped_config_file(void); /* never to be written */

/* The folder of prompts/ and ndfc.ini: conf/ of the source tree, or share/ndfc-host. */
char *paths_data_dir(void);

/* For plugin authors: the folder of templates/, python/ and node/; the folder of libndfc; and a
 * list of the folders with libndfc's headers. */
char *paths_sdk_dir(void);
char *paths_sdk_library_dir(void);
ndfc_value *paths_sdk_include_dirs(void);

/* The executable of the bundled plugin with this name, or NULL if there is none. */
char *paths_bundled_plugin(const char *name);
ndfc_value *paths_bundled_plugins(void); /* their names, in order */

char *paths_executable(void); /* this program */
char *paths_absolute(const char *path);

/* Makes the folder and those above it. The new ones are private to the user. */
bool paths_make_folder(const char *path, ndfc_error *error);

#endif
