/* A bot named Neo, with the built-in actions and two tools, to whom Ada has said hello. */
#ifndef TEST_UNIT_SPEECH_SETTING_H
#define TEST_UNIT_SPEECH_SETTING_H

#include "speech/speech.h"
#include "test/support/values.h"

speech_setting usual_setting(void);

/* Each of `cases` is what was written, and then what is said. */
void expect_said(const char *const (*cases)[2], size_t count);
#define EXPECT_SAID(...)                                     \
    do {                                                     \
        static const char *const cases[][2] = {__VA_ARGS__}; \
        expect_said(cases, NDFC_COUNT(cases));               \
    } while (0)

void expect_unchanged(const char *text);
const char *repeated_trimmed(const char *piece, size_t times);

#endif
