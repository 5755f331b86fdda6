#include "speech/speech.h"

#include <stdlib.h>
#include <string.h>

#include "speech/length.h"
#include "speech/markup.h"
#include "speech/rules.h"

/* One thing may hide another, as a marker after a call hides that the call ends its line. */
enum {
    MAX_PASSES = 4
};

static const scan_rule rules[] = {
    {take_call, "call syntax was taken out"},
    {take_marker, "a marker was taken out"},
    {take_chat_line, "an imitated chat line, or the start of one, was taken out"},
    {take_note, "a recited note was taken out"},
    {take_line_break, "\\n became a line break"},
    {0},
};

static void change_take(speech *speech, char *text, const char *change)
{
    if (strcmp(text, speech->text) != 0)
        speech_note(speech, change);
    free(speech->text);
    speech->text = text;
}

speech speech_read(const char *written, bool is_cut, const speech_setting *setting)
{
    speech speech = {.text = ndfc_text_trim(written)};
    change_take(&speech, speech_without_markup(speech.text),
                "reasoning or a template's token was taken out");
    for (int pass = 0; pass < MAX_PASSES; pass++)
        if (!scan_speech(&speech, rules, setting))
            break;
    if (*speech.text || !ndfc_count(speech.calls))
        ndfc_replace_take(&speech.calls, NULL);
    else
        speech_note(&speech, "it was nothing but calls, which were read as such");

    const char *heads = setting->heads ? setting->heads : "";
    if (setting->name_of && strchr(speech.text, '@'))
        change_take(&speech, labels_to_names(speech.text, heads, setting->name_of, setting->names),
                    "a label gave way to the person's name");
    change_take(&speech, length_without_loops(speech.text, setting->max_repeats),
                "a loop was cut to one round ([reply] max_repeats)");
    if (is_cut)
        change_take(&speech, length_whole_sentences(speech.text),
                    "it broke off, so only its whole sentences were kept");
    change_take(&speech, length_within(speech.text, setting->max_chars),
                "it was cut to the longest length ([reply] max_chars)");
    return speech;
}

void speech_clear(speech *speech)
{
    free(speech->text);
    ndfc_free(speech->calls);
    ndfc_free(speech->changes);
    *speech = (struct speech){0};
}
