#include "timing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int64_t timing_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void timing_start(timing *timing, size_t most_spans)
{
    timing->spans_ns = ndfc_resize(NULL, most_spans, sizeof(int64_t));
    timing->count = 0;
    timing->began_ns = timing_now_ns();
}

void timing_add(timing *timing, int64_t since_ns)
{
    timing->spans_ns[timing->count++] = timing_now_ns() - since_ns;
}

static int compare_spans(const void *left, const void *right)
{
    int64_t difference = *(const int64_t *)left - *(const int64_t *)right;
    return (difference > 0) - (difference < 0);
}

static double percentile_us(const timing *timing, size_t percent)
{
    size_t place = timing->count * percent / 100;
    return (double)timing->spans_ns[place] / 1e3;
}

void timing_report(timing *timing)
{
    double seconds = (double)(timing_now_ns() - timing->began_ns) / 1e9;
    qsort(timing->spans_ns, timing->count, sizeof(int64_t), compare_spans);
    printf("{\"count\": %zu, \"seconds\": %f, \"p50_us\": %f, \"p99_us\": %f}\n", timing->count,
           seconds, percentile_us(timing, 50), percentile_us(timing, 99));
    fflush(stdout);
    free(timing->spans_ns);
}

size_t bench_number(const char *text)
{
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : 0;
    if (number < 1 || *end)
        bench_fail("\"%s\" is not a number over 0", text ? text : "");
    return (size_t)number;
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, ndfc_vformat(format, arguments));
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}
