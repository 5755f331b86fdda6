/* One config at a time, which each call below replaces. */
#ifndef TEST_CONFIG_FIXTURES_H
#define TEST_CONFIG_FIXTURES_H

#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>
#include <ndfc/json.h>
#include <ndfc/text.h>

#include "config/document.h"
#include "config/edit.h"

#define DATA_DIR SOURCE_DIR "/conf"

extern ndfc_value *warnings; /* of the latest config */

void set_up(void);
void tear_down(void);

const config *parse(const char *text); /* which must be accepted; the file is "t.ini" */
const config *parse_as(const char *text, const char *file);

void expect_refusal(const char *text, const char *message);
void expect_warning(const char *text, const char *message); /* the only one */
void expect_json(const ndfc_value *value, const char *json);

/* These last until the test ends. */
const ndfc_value *keep(ndfc_value *value);
const char *keep_text(char *text);
const char *scratch_file(const char *name, const char *text); /* NULL text makes no file */

#endif
