/* The days and months that a query names, such as "3 June, 2023", "2023-06-03" or "六月". */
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
} dates;

dates dates_in(splitter *splitter, const char *text, size_t size);

/* Whether one of them covers this day, which is counted from 1970 in UTC. */
bool dates_cover(const dates *dates, int64_t day);

#endif
