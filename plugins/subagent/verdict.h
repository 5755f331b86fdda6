/* Reading {"respond": bool, "reason": text} out of whatever a model wrapped it in. */
#ifndef PLUGINS_SUBAGENT_VERDICT_H
#define PLUGINS_SUBAGENT_VERDICT_H

typedef enum verdict_kind {
    VERDICT_UNUSABLE,
    VERDICT_YES,
    VERDICT_NO,
} verdict_kind;

typedef struct verdict {
    verdict_kind kind;
    char reason[400]; /* the model's reason, or the start of an unusable answer */
} verdict;

/* Of several verdicts the last counts, since a model that corrects itself does so at the end. */
verdict verdict_read(const char *answer);

#endif
