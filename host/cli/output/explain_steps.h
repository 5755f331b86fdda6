/* The steps of a trace in plain words. */
#ifndef HOST_CLI_OUTPUT_EXPLAIN_STEPS_H
#define HOST_CLI_OUTPUT_EXPLAIN_STEPS_H

#include <ndfc/value.h>

/* Prints the step on stdout, unless it changed nothing and `full` is off. */
void explain_step(const ndfc_value *step, bool full);

#endif
