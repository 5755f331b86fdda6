/* A notice is a verbatim `send` whose words come from the handlers of on_notice. So it shares the
 * delivery lane with sends, and its reply is stored with the plugins' state, in one checkpoint. */
#ifndef HOST_CHAT_OUTBOX_NOTICE_H
#define HOST_CHAT_OUTBOX_NOTICE_H

#include "chat/conversation/run.h"

/* They leave the reply in the run's job. If there is none, they decide the trace. */
extern const step notice_steps[];

#endif
