#include "cli/chat/editor.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <histedit.h>
#include <ndfc/text.h>

#include "cli/output/display.h"

enum {
    HISTORY_LINES = 500,
    TAB_STOP = 8,
    LONGEST_PASTE = 1024 * 1024,
};

#define ERASE_DOWN "\r\033[J"
#define ERASE_ROW "\r\033[K"
#define CURSOR_UP "\033[%zuA"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"
static const wchar_t paste_end[] = L"\033[201~";

struct editor {
    EditLine *line;
    History *history;
    editor_source *source;
    void *context;
    ndfc_value *completions;
    char *prompt;
    char *note;
    bool reading;
    bool entered;
    int hidden;
};

static editor *editor_of(EditLine *line)
{
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

/* The screen */

/* How many rows below the prompt's the cursor is, as libedit lays the line out. */
static size_t cursor_row(const editor *editor)
{
    const LineInfoW *text = el_wline(editor->line);
    size_t columns = display_columns(stdout);
    size_t row = display_width(editor->prompt) / columns;
    size_t column = display_width(editor->prompt) % columns;
    for (const wchar_t *at = text->buffer; at < text->cursor; at++) {
        size_t width = wcwidth(*at) < 0 ? 2 : (size_t)wcwidth(*at);
        if (*at == L'\t')
            width = TAB_STOP - column % TAB_STOP;
        column = *at == L'\n' ? columns : column + width;
        if (column >= columns) {
            row++;
            column = column > columns ? width : 0;
        }
    }
    return row;
}

static void print_note(const editor *editor)
{
    char *note = display_excerpt(editor->note, display_columns(stdout) - 1);
    display_print(stdout, STYLE_FAINT, "%s", note);
    free(note);
}

static void erase(const editor *editor)
{
    size_t rows = cursor_row(editor) + (editor->note ? 1 : 0);
    if (rows > 0)
        printf(CURSOR_UP, rows);
    fputs(ERASE_DOWN, stdout);
    fflush(stdout);
}

static void open_note_row(const editor *editor)
{
    if (!editor->note)
        return;
    print_note(editor);
    putchar('\n');
}

void editor_hide(editor *editor)
{
    if (editor->hidden++ == 0 && editor->reading)
        erase(editor);
}

void editor_show(editor *editor)
{
    if (--editor->hidden > 0 || !editor->reading)
        return;
    open_note_row(editor);
    el_set(editor->line, EL_REFRESH);
}

void editor_set_note(editor *editor, const char *note)
{
    if (!note && !editor->note)
        return;
    if (note && editor->note && editor->reading && !editor->hidden) {
        ndfc_assign(&editor->note, note);
        printf(SAVE_CURSOR CURSOR_UP ERASE_ROW, cursor_row(editor) + 1);
        print_note(editor);
        fputs(RESTORE_CURSOR, stdout);
        fflush(stdout);
        return;
    }
    editor_hide(editor);
    ndfc_assign(&editor->note, note);
    editor_show(editor);
}

void editor_resize(editor *editor)
{
    editor_hide(editor);
    el_resize(editor->line);
    editor_show(editor);
}

static void take_terminal(const editor *editor, bool taken)
{
    fputs(taken ? MARK_PASTES : UNMARK_PASTES, stdout);
    fflush(stdout);
    el_set(editor->line, EL_PREP_TERM, (int)taken);
}

void editor_suspend(editor *editor)
{
    editor_hide(editor);
    take_terminal(editor, false);
    raise(SIGSTOP);
    take_terminal(editor, editor->reading);
    el_resize(editor->line);
    editor_show(editor);
}

/* Keys */

static int read_character(EditLine *line, wchar_t *character)
{
    editor *editor = editor_of(line);
    mbstate_t state = {0};
    for (;;) {
        int next = editor->source(editor->context);
        if (next == EOF)
            return 0;
        char byte = (char)next;
        size_t size = mbrtowc(character, &byte, 1, &state);
        if (size == (size_t)-1)
            *character = 0xFFFD;
        if (size != (size_t)-2)
            return 1;
    }
}

static unsigned char on_enter(EditLine *line, int key)
{
    (void)key;
    editor_of(line)->entered = true;
    return CC_NEWLINE;
}

static unsigned char on_end(EditLine *line, int key)
{
    (void)key;
    const LineInfoW *text = el_wline(line);
    if (text->lastchar == text->buffer)
        return CC_EOF;
    if (text->cursor < text->lastchar) {
        el_cursor(line, 1);
        el_deletestr(line, 1);
    }
    return CC_REFRESH;
}

static unsigned char on_clear_screen(EditLine *line, int key)
{
    (void)key;
    fputs("\033[H\033[2J", stdout);
    open_note_row(editor_of(line));
    el_set(line, EL_REFRESH);
    return CC_NORM;
}

static unsigned char on_new_row(EditLine *line, int key)
{
    (void)key;
    el_winsertstr(line, L"\n");
    return CC_REFRESH;
}

/* Inserts a bracketed paste as text. No byte of it acts as a key, and its lines form one
 * message. */
static unsigned char on_paste(EditLine *line, int key)
{
    (void)key;
    wchar_t *pasted = ndfc_alloc((LONGEST_PASTE + 1) * sizeof *pasted);
    size_t size = 0;
    size_t matched = 0;
    wchar_t character = 0;
    while (paste_end[matched] && read_character(line, &character)) {
        matched = character == paste_end[matched] ? matched + 1 : character == paste_end[0];
        if (character == L'\r')
            character = L'\n';
        bool text = character == L'\n' || character == L'\t' || !iswcntrl((wint_t)character);
        if (text && !matched && size < LONGEST_PASTE)
            pasted[size++] = character;
    }
    el_winsertstr(line, pasted);
    free(pasted);
    return CC_REFRESH;
}

static size_t shared_start(const char *one, const char *other)
{
    size_t size = 0;
    while (one[size] && one[size] == other[size])
        size++;
    return size;
}

static unsigned char on_tab(EditLine *line, int key)
{
    (void)key;
    const ndfc_value *words = editor_of(line)->completions;
    const LineInfo *text = el_line(line);
    size_t typed = (size_t)(text->cursor - text->buffer);
    char *common = NULL;
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        if (strncmp(word, text->buffer, typed) != 0)
            continue;
        if (!common)
            common = ndfc_format("%s ", word);
        else
            common[shared_start(common, word)] = 0;
    }
    if (common)
        el_insertstr(line, common + typed);
    free(common);
    return CC_REFRESH;
}

/* This uses the wide-character calls, since el_set never frees its copy of a function's name. */
static void bind_keys(EditLine *line)
{
    static const struct {
        const wchar_t *name;
        unsigned char (*act)(EditLine *line, int key);
        const wchar_t *keys[2];
    } bindings[] = {
        {L"chat-enter", on_enter, {L"^M", L"^J"}},
        {L"chat-end", on_end, {L"^D"}},
        {L"chat-clear-screen", on_clear_screen, {L"^L"}},
        {L"chat-new-row", on_new_row, {L"\\e^M", L"\\e^J"}},
        {L"chat-paste", on_paste, {L"\\e[200~"}},
        {L"chat-complete", on_tab, {L"^I"}},
        {L"em-kill-line", NULL, {L"^U"}},
        {L"ed-delete-prev-word", NULL, {L"^W"}},
        {L"ed-delete-next-char", NULL, {L"\\e[3~"}},
        {L"ed-move-to-beg", NULL, {L"\\e[1~"}},
        {L"ed-move-to-end", NULL, {L"\\e[4~"}},
        {L"em-next-word", NULL, {L"\\e[1;5C"}},
        {L"ed-prev-word", NULL, {L"\\e[1;5D"}},
    };
    for (size_t i = 0; i < NDFC_COUNT(bindings); i++) {
        if (bindings[i].act)
            el_wset(line, EL_ADDFN, bindings[i].name, L"", bindings[i].act);
        for (size_t key = 0; key < 2 && bindings[i].keys[key]; key++)
            el_wset(line, EL_BIND, bindings[i].keys[key], bindings[i].name, NULL);
    }
}

/* Lines */

static char *prompt_of(EditLine *line)
{
    return editor_of(line)->prompt;
}

editor *editor_new(editor_source *source, void *context, const ndfc_value *completions)
{
    /* Chat text is UTF-8 whatever the locale, and libedit takes its widths from this. */
    setlocale(LC_CTYPE, "C.UTF-8");
    editor *editor = ndfc_alloc(sizeof *editor);
    editor->source = source;
    editor->context = context;
    editor->completions = ndfc_share(completions);
    editor->line = ndfc_must(el_init("ndfc-host", stdin, stdout, stderr));
    editor->history = ndfc_must(history_init());

    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_PROMPT, prompt_of);
    el_wset(editor->line, EL_GETCFN, read_character);
    bind_keys(editor->line);
    return editor;
}

void editor_free(editor *editor)
{
    if (!editor)
        return;
    el_end(editor->line);
    history_end(editor->history);
    ndfc_free(editor->completions);
    free(editor->prompt);
    free(editor->note);
    free(editor);
}

bool editor_has_text(const editor *editor)
{
    const LineInfoW *text = el_wline(editor->line);
    return editor->reading && text->lastchar > text->buffer;
}

char *editor_read(editor *editor, const char *prompt)
{
    free(editor->prompt);
    editor->prompt = display_excerpt(prompt, SIZE_MAX);
    editor->entered = false;
    editor->reading = true;
    take_terminal(editor, true);
    open_note_row(editor);

    int size = 0;
    const char *typed = el_gets(editor->line, &size);
    char *line = editor->entered ? ndfc_format("%.*s", size, typed ? typed : "") : NULL;
    erase(editor);
    editor->reading = false;
    take_terminal(editor, false);

    HistEvent event;
    if (line && *line)
        history(editor->history, &event, H_ENTER, line);
    return line;
}
