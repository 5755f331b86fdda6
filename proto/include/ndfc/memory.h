/* Allocation and errors. Running out of memory aborts, here and nowhere else, so none of these
 * returns NULL for want of it. Release what they return with free(). */
#ifndef NDFC_MEMORY_H
#define NDFC_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define NDFC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define NDFC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `pointer`, which some allocator just gave; aborts if it is NULL. */
void *ndfc_must(void *pointer) __attribute__((returns_nonnull));

void *ndfc_alloc(size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *ndfc_resize(void *array, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *ndfc_strdup(const char *text); /* NULL gives NULL */
char *ndfc_format(const char *format, ...) NDFC_PRINTF(1, 2);
char *ndfc_vformat(const char *format, va_list arguments) NDFC_PRINTF(1, 0);

/* Frees *slot and puts a copy of `text` (which may be NULL, or *slot itself) there. */
void ndfc_assign(char **slot, const char *text);

/* Why a function returned false or NULL, in words for the person who must fix it. */
typedef struct ndfc_error {
    char text[512];
} ndfc_error;

/* Fills `error` (which may be NULL, or one of the arguments) and returns false. */
bool ndfc_fail(ndfc_error *error, const char *format, ...) NDFC_PRINTF(2, 3);

#endif
