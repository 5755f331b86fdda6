/* What the benchmark's programs share: a stopwatch, one way to report, and one to give up. */
#ifndef TEST_BENCH_TIMING_H
#define TEST_BENCH_TIMING_H

#include <stdint.h>

#include <ndfc/memory.h>

enum {
    TRIP_BYTES = 1024, /* carried each way by a seam call and by the bare trips beside it */
};

typedef struct timing {
    int64_t began_ns;
    int64_t *spans_ns;
    size_t count;
} timing;

int64_t timing_now_ns(void);

void timing_start(timing *timing, size_t most_spans);
void timing_add(timing *timing, int64_t since_ns);

/* Prints {"count", "seconds", "p50_us", "p99_us"} on a line, and frees the spans. */
void timing_report(timing *timing);

/* A whole number over 0, from the command line. */
size_t bench_number(const char *text);

_Noreturn void bench_fail(const char *format, ...) NDFC_PRINTF(1, 2);

#endif
