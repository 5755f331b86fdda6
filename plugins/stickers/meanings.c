#include "plugins/stickers/meanings.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "plugins/words/words.h"

/* An emoji is a word too. U+FFFD, which stands for a byte that is not UTF-8, is none. */
static bool is_in_word(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return words_is_letter(point) || point == '\'' || category == UTF8PROC_CATEGORY_MN ||
           (category == UTF8PROC_CATEGORY_SO && point != 0xFFFD);
}

static size_t word_size(const char *text)
{
    size_t size = 0;
    for (int32_t point = 0; is_in_word(words_point_at(text + size));)
        size += words_point(text + size, &point);
    return size;
}

/* The size of a word without the number at its end, or 0 if it has a digit elsewhere. */
static size_t without_number(const char *word, size_t size)
{
    while (size > 0 && strchr("0123456789", word[size - 1]))
        size--;
    return strcspn(word, "0123456789") < size ? 0 : size;
}

static void finish(ndfc_value *meanings, ndfc_buffer *meaning)
{
    if (meaning->size)
        ndfc_push_take(meanings, ndfc_text_take(ndfc_buffer_finish(meaning)));
}

static void add_word(ndfc_value *meanings, ndfc_buffer *meaning, const char *word, size_t size)
{
    if (meaning->size) {
        int32_t last = words_point_before(meaning->data, meaning->data + meaning->size);
        if (utf8proc_charwidth(last) == 2 || utf8proc_charwidth(words_point_at(word)) == 2)
            finish(meanings, meaning);
        else
            ndfc_buffer_add_text(meaning, " ");
    }
    ndfc_buffer_add(meaning, word, size);
}

static void add(ndfc_value *meanings, const char *text, bool keeps_numbers)
{
    char *folded = ndfc_text_fold(text);
    ndfc_buffer meaning = {0};
    for (const char *at = folded; *at;) {
        size_t size = word_size(at);
        size_t kept = keeps_numbers ? size : without_number(at, size);
        if (kept)
            add_word(meanings, &meaning, at, kept);
        if (strchr(",;/|+#\t", *at))
            finish(meanings, &meaning);
        int32_t gap = 0;
        at += size ? size : words_point(at, &gap);
    }
    finish(meanings, &meaning);
    free(folded);
}

void meanings_add_words(ndfc_value *meanings, const char *words)
{
    add(meanings, words, true);
}

void meanings_add_name(ndfc_value *meanings, const char *name)
{
    add(meanings, name, false);
}
