#include "small_talk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BYTES = 56,
    RARE_WORDS = 5000,
};

static const char *const names[SMALL_TALK_MEMBERS] = {"Ada",  "Bruno",  "Chen", "Dara",
                                                      "Emil", "Fatima", "Goro", "Ivy"};
static const char *const words[] = {
    "the",    "a",     "and",    "of",    "to",      "is",    "it",     "that",
    "we",     "my",    "was",    "for",   "dinner",  "train", "late",   "again",
    "garden", "rain",  "ticket", "music", "weekend", "cheap", "bought", "finished",
    "photo",  "river", "coffee", "exam",  "moved",   "build", "broken", "tomorrow",
};

static size_t roll(size_t sides)
{
    static unsigned short seed[3];
    return (size_t)nrand48(seed) % sides;
}

#define ROLL_FOR(list) roll(sizeof(list) / sizeof *(list))

static void add(small_talk *line, const char *text, const char *after)
{
    size_t size = strlen(line->text);
    snprintf(line->text + size, sizeof line->text - size, "%s%s", text, after);
}

small_talk small_talk_next(void)
{
    small_talk line = {.member = ROLL_FOR(names)};
    line.name = names[line.member];
    if (roll(5) == 0)
        add(&line, names[ROLL_FOR(names)], ": ");
    /* A real room has far more words than the list, and the word index must hold them. */
    char rare[16];
    while (strlen(line.text) < LEAST_BYTES) {
        snprintf(rare, sizeof rare, "w%zu", roll(RARE_WORDS));
        add(&line, roll(4) ? words[ROLL_FOR(words)] : rare, " ");
    }
    add(&line, words[ROLL_FOR(words)], roll(10) ? "" : "?");
    return line;
}
