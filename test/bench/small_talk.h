/* What the members of a group say to each other: about 60 bytes a line, from seeded dice. One line
 * in five starts with a member's name, one in ten is a question, and none names the bot. */
#ifndef TEST_BENCH_SMALL_TALK_H
#define TEST_BENCH_SMALL_TALK_H

#include <stddef.h>

enum {
    SMALL_TALK_MEMBERS = 8
};

typedef struct small_talk {
    size_t member;
    const char *name;
    char text[160]; /* JSON needs no escape in it */
} small_talk;

small_talk small_talk_next(void);

#endif
