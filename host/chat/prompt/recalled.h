/* What a plugin has recalled for one turn. It stands before the notes and lasts as long as they
 * do. But it is what people or documents say, so it does not get the mark of the host's own words,
 * and the model may repeat it. */
#ifndef HOST_CHAT_PROMPT_RECALLED_H
#define HOST_CHAT_PROMPT_RECALLED_H

#include "chat/conversation/run.h"

/* Takes the field `recalled` from the user prompt's seam, as it is to stand in the question. */
void recalled_take(run *run, const seam *seam);

/* Makes later trims of the session leave room for a recalled text of this size. This turn's trim
 * must not, since the search has already been told which messages stay in the context. */
void recalled_keep_room(run *run);

/* Takes it out of the question again. False if there was none. */
bool recalled_drop(run *run);

#endif
