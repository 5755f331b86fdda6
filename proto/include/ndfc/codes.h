/* The `code` that an error from the host may carry. A program decides by the code; the error's
 * text is for people. Treat a code that you do not know like none. */
#ifndef NDFC_CODES_H
#define NDFC_CODES_H

/* The same request may succeed later. */
#define NDFC_CODE_AGAIN "again"

/* The conversation, message, trace or image that the request names is not there. */
#define NDFC_CODE_NOT_FOUND "not_found"

/* There is no room for another, until one is deleted. */
#define NDFC_CODE_FULL "full"

/* A gate's `complete` was given up for a message to the bot. The gate's verdict is ignored. */
#define NDFC_CODE_OVERTAKEN "overtaken"

/* The answers to a batch did not fit in one frame. This one may fit by itself. */
#define NDFC_CODE_ALONE "alone"

#endif
