#include "base/nearest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST = 80,
    SHORTEST_STEM = 3,
};

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool same(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* How many letters must be added, removed, changed or swapped. */
static size_t distance(const char *word, size_t word_size, const char *name, size_t name_size)
{
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= word_size; i++) {
        for (size_t j = 0; j <= name_size; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = least(best, cost[i - 1][j - 1] + (same(word[i - 1], name[j - 1]) ? 0 : 1));
            }
            if (i > 1 && j > 1 && same(word[i - 1], name[j - 2]) && same(word[i - 2], name[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[word_size][name_size];
}

const char *nearest_name(const char *word, const ndfc_value *names)
{
    size_t word_size = strlen(word);
    size_t to_beat = word_size / 3 + 1;
    const char *nearest = NULL;
    const char *longer = NULL;
    for (size_t i = 0; i < ndfc_count(names) && word_size <= LONGEST; i++) {
        const char *name = ndfc_as_text(ndfc_at(names, i));
        size_t name_size = strlen(name);
        size_t slips = name_size <= LONGEST ? distance(word, word_size, name, name_size) : to_beat;
        if (slips < to_beat) {
            to_beat = slips;
            nearest = name;
        }
        if (!longer && word_size >= SHORTEST_STEM && strncasecmp(word, name, word_size) == 0)
            longer = name;
    }
    return nearest ? nearest : longer;
}
