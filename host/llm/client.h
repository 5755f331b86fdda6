/* The real model: endpoints over HTTP, or the offline rehearsal provider where a
 * task has no base_url.
 *
 * A request waits in its task's queue while max_in_flight others are out. The client corrects what
 * it can at once (a field that the endpoint refuses, a fallback task) and reports any other
 * failure, which the caller may try again later. Nothing of curl or TLS is set up before the first
 * request needs it. */
#ifndef HOST_LLM_CLIENT_H
#define HOST_LLM_CLIENT_H

#include "base/clock.h"
#include "base/troubles.h"
#include "config/config.h"
#include "llm/model.h"

struct uv_loop_s;

/* Copies what it needs of the config. */
model *model_client_new(struct uv_loop_s *loop, host_clock *clock, const config *config);

/* For a host with few descriptors. If the tasks' max_in_flight add up to more than `most_calls`,
 * each is held to an equal share, so that none can starve another. That is logged. */
model *model_client_new_limited(struct uv_loop_s *loop, host_clock *clock, const config *config,
                                size_t most_calls);

/* From now on a task that keeps failing is a trouble there. The list outlives the client. */
void model_client_report_to(model *client, troubles *troubles);

/* Requests in flight keep their settings. Those that wait use the new ones. */
void model_client_reconfigure(model *client, const config *config);

/* The task has passed a check with the settings that are in effect. That ends its trouble and its
 * pause, and those of each task with the same URL, model and key. */
void model_client_note_working(model *client, const char *task);

/* [{task, model, base_url, api, workarounds, rehearsal, fallback, in_flight, waiting, calls,
 * failures, prompt_tokens, completion_tokens, cached_tokens, paused_seconds, last_error,
 * last_error_time, holds_conversation, has_price}]
 * `workarounds` has a sentence, such as "refuses temperature, which is now left out", for each
 * thing that the client has adapted to. */
ndfc_value *model_client_status(model *client);

/* Drops unanswered requests with no callback. Run the loop afterwards, to close its handles. */
void model_client_free(model *client);

#endif
