/* The tables of the state machine, and what their files need of each other. */
#ifndef HOST_CHAT_STEPS_H
#define HOST_CHAT_STEPS_H

#include "chat/turn.h"

/* The phases */
extern const step wait_user_steps[];
extern const step model_turn_steps[]; /* FOLLOW_UP too */
extern const step tool_exec_steps[];
extern const step ending_steps[]; /* back to WAIT_USER */

/* Their parts */
extern const step chore_steps[];      /* chores.c */
extern const step intake_steps[];     /* intake.c: one posted message */
extern const step session_steps[];    /* session.c: model, system prompt, history and tools */
extern const step question_steps[];   /* question.c: the user prompt */
extern const step call_steps[];       /* call.c: one tool call */
extern const step run_steps[];        /* run.c: running it */
extern const step review_steps[];     /* review.c: `turn->reply`, on its way to the outbox */
extern const step cooldown_steps[];   /* ending.c */
extern const step transition_steps[]; /* turn.c */

/* intake.c */
bool intake_drop(turn *turn); /* makes history of the message in hand, if there is one */

/* wait_user.c */
void wait_user_flush(turn *turn);

/* session.c */
void session_install(turn *turn);
ndfc_value *session_brief(const turn *turn); /* {task, request_name, request, system, tools, ...} */
void session_end(conversation *conversation);

/* prompt.c: the params of on_prompt_build, and the text that comes of them. */
ndfc_value *prompt_params_take(const turn *turn, const char *name, ndfc_value *values);
char *prompt_render(const seam *seam);
char *prompt_tidy(const char *text);
char *prompt_without(const char *text, const char *piece);

/* model_turn.c: the request's messages and tools, as a handler sees them. */
ndfc_value *model_turn_payloads(const turn *turn);
ndfc_value *model_turn_tools(const turn *turn);

/* call.c */
const ndfc_value *call_in_hand(const turn *turn);
const char *call_name(const turn *turn);
ndfc_value *call_signatures(const turn *turn);
bool call_is_open(const turn *turn);
void call_settle_uncertain(turn *turn, const char *problem);
void call_settle(turn *turn, const char *phrase, const char *detail);
void call_answer(turn *turn, const char *text); /* adds the result, and moves to the next call */

/* actions.c */
ndfc_value *actions_declare(const chat *chat);
bool actions_have(const char *name);
void actions_run(turn *turn, seam *seam);
void actions_report(turn *turn, const seam *seam); /* what came of the review */

/* review.c */
ndfc_value *review_new_reply(const turn *turn, const char *text, const ndfc_value *addressing);
char *review_text_of(const ndfc_value *argument); /* trimmed; a number counts as text */
bool review_is_due(const turn *turn);

#endif
