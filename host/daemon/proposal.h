/* The config that a `set_settings` asks for, checked as far as that needs no plugin to start. */
#ifndef HOST_DAEMON_PROPOSAL_H
#define HOST_DAEMON_PROPOSAL_H

#include "config/candidate.h"
#include "daemon/parts.h"

/* Gives NULL if `candidate` is fit to be tried, and else a refusal: {problems, error}. Clear the
 * candidate in either case. */
ndfc_value *proposal_make(const host *host, const ndfc_value *params, config_candidate *candidate,
                          ndfc_value *warnings);

/* A refusal for one problem. `error` is its text for a client that wants no explanation. */
ndfc_value *proposal_refusal_take(ndfc_value *problem, const char *error);

#endif
