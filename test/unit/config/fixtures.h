/* One config at a time, which each call below replaces. */
#ifndef TEST_CONFIG_FIXTURES_H
#define TEST_CONFIG_FIXTURES_H

#include "config/document.h"
#include "config/edit.h"
#include "test/support/values.h"

#define DATA_DIR SOURCE_DIR "/conf"

extern ndfc_value *warnings; /* of the latest config */

void set_up(void);
void tear_down(void);

const config *parse(const char *text); /* which must be accepted; the file is "t.ini" */
const config *parse_as(const char *text, const char *file);

void expect_refusal(const char *text, const char *message);
void expect_warning(const char *text, const char *message); /* the only one */

/* Its path; it lasts until the test ends. */
const char *scratch_file(const char *name, const char *text); /* NULL text makes no file */

#endif
