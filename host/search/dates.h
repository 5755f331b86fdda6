/* The days and months that a query names, such as "3 June, 2023", "2023-06-03" or "六月", and the
 * stretch of time that it names from now, such as "yesterday" or "上周". */
#ifndef HOST_SEARCH_DATES_H
#define HOST_SEARCH_DATES_H

#include "search/terms.h"

enum {
    DATES_MOST = 4, /* later ones are left out */
    DAY_SECONDS = 24 * 60 * 60,
};

/* A year or a day of 0 stands for any. */
typedef struct date {
    int year;
    int month;
    int day;
} date;

typedef struct dates {
    date items[DATES_MOST];
    size_t count;
    int64_t since; /* the first such stretch, in seconds; both are 0 if there is none */
    int64_t until;
} dates;

dates dates_in(splitter *splitter, const char *text, size_t size, int64_t now);

/* Whether one of them covers this day, which is counted from 1970 in UTC. */
bool dates_cover(const dates *dates, int64_t day);

#endif
