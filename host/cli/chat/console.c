#include "cli/chat/console.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "cli/chat/editor.h"
#include "cli/client/remote.h"

enum {
    FRAME_MS = 100,
    FIRST_FRAME_MS = 150, /* a quick answer needs no indicator */
    PAUSE_MS = 10,
    LONGEST_LINE = 1024 * 1024 + 1, /* the host refuses it, so the rest need not be kept */
};

static const int caught_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGTSTP};

struct console {
    cli_call *call;
    editor *editor; /* NULL without a terminal */
    void (*on_idle)(void *context);
    void *context;
    bool stopped;
    bool clear_line;

    uv_poll_t input;
    bool pollable; /* a regular file is not, and never makes us wait */
    bool readable;
    char block[4096];
    size_t block_size;
    size_t block_used;

    uv_signal_t signals[NDFC_COUNT(caught_signals)];
    uv_timer_t pause;
    uv_timer_t frames;
    char *doing;
    uint64_t busy_since;
    int open_handles;
};

/* Waiting */

void console_wait(console *console)
{
    uv_run(remote_loop(console->call), UV_RUN_ONCE);
}

static void on_pause_over(uv_timer_t *timer)
{
    uv_stop(timer->loop);
}

void console_pause(console *console)
{
    uv_update_time(console->pause.loop);
    uv_timer_start(&console->pause, on_pause_over, PAUSE_MS, 0);
    console_wait(console);
    uv_timer_stop(&console->pause);
}

static void on_signal(uv_signal_t *handle, int number)
{
    console *console = handle->data;
    if (number == SIGWINCH) {
        editor_resize(console->editor);
    } else if (number == SIGTSTP) {
        editor_suspend(console->editor);
    } else if (number == SIGINT && console->editor && editor_has_text(console->editor)) {
        console->clear_line = true;
    } else {
        console->stopped = true;
        remote_interrupt(console->call);
    }
}

/* Input */

static void on_readable(uv_poll_t *input, int status, int events)
{
    (void)status;
    (void)events;
    console *console = input->data;
    console->readable = true;
    uv_poll_stop(input);
}

/* Returns false if no more input will ever come. */
static bool await_input(console *console)
{
    console->readable = !console->pollable;
    if (console->pollable)
        uv_poll_start(&console->input, UV_READABLE, on_readable);
    console->on_idle(console->context);
    while (!console->readable && !console->stopped && !console->clear_line) {
        console_wait(console);
        console->on_idle(console->context);
    }
    if (console->stopped || console->clear_line)
        return !console->stopped;

    /* A terminal is read a byte at a time, so that keys typed ahead reach an editor that we
     * start. */
    ssize_t size = read(STDIN_FILENO, console->block, console->editor ? 1 : sizeof console->block);
    console->block_size = size > 0 ? (size_t)size : 0;
    console->block_used = 0;
    return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

static int next_byte(void *context)
{
    console *console = context;
    while (console->block_used == console->block_size && !console->clear_line)
        if (!await_input(console))
            return EOF;
    if (!console->clear_line)
        return (unsigned char)console->block[console->block_used++];
    console->clear_line = false;
    return EDITOR_CLEAR_KEY;
}

bool console_read(console *console, const char *prompt, ndfc_buffer *line)
{
    if (console->stopped)
        return false;
    if (console->editor) {
        char *typed = editor_read(console->editor, prompt);
        bool entered = typed;
        ndfc_buffer_add_text(line, entered ? typed : "");
        free(typed);
        return entered;
    }
    int byte = next_byte(console);
    for (; byte != EOF && byte != '\n'; byte = next_byte(console))
        if (line->size < LONGEST_LINE)
            ndfc_buffer_add(line, &(char){(char)byte}, 1);
    return !console->stopped && (byte != EOF || line->size > 0);
}

/* Output */

void console_begin(console *console)
{
    if (console->editor)
        editor_hide(console->editor);
}

void console_end(console *console)
{
    if (fflush(stdout) != 0)
        console->stopped = true;
    if (console->editor)
        editor_show(console->editor);
}

void console_remark(console *console, display_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    console_begin(console);
    display_print(stderr, style, "· ");
    display_paragraph(stderr, style, 2, text);
    console_end(console);
    free(text);
}

static void on_frame(uv_timer_t *timer)
{
    static const char *const spinner[] = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
    console *console = timer->data;
    uint64_t elapsed = uv_now(timer->loop) - console->busy_since;
    const char *frame = spinner[elapsed / FRAME_MS % NDFC_COUNT(spinner)];
    unsigned seconds = (unsigned)(elapsed / 1000);
    char *note = seconds < 2 ? ndfc_format("%s %s", frame, console->doing)
                             : ndfc_format("%s %s (%u s)", frame, console->doing, seconds);
    editor_set_note(console->editor, note);
    free(note);
}

void console_set_busy(console *console, const char *doing)
{
    if (!console->editor)
        return;
    if (doing && !console->doing) {
        console->busy_since = uv_now(console->frames.loop);
        uv_timer_start(&console->frames, on_frame, FIRST_FRAME_MS, FRAME_MS);
    }
    ndfc_assign(&console->doing, doing);
    if (!doing) {
        uv_timer_stop(&console->frames);
        editor_set_note(console->editor, NULL);
    }
}

/* Beginning and end */

static void watch_input(console *console, uv_loop_t *loop)
{
    /* libuv makes the descriptor non-blocking, and with it stdout on the same terminal. */
    int flags = fcntl(STDIN_FILENO, F_GETFL);
    console->pollable = uv_poll_init(loop, &console->input, STDIN_FILENO) == 0;
    console->input.data = console;
    fcntl(STDIN_FILENO, F_SETFL, flags);
}

console *console_new(cli_call *call, const ndfc_value *completions, void (*on_idle)(void *context),
                     void *context)
{
    console *console = ndfc_alloc(sizeof *console);
    console->call = call;
    console->on_idle = on_idle;
    console->context = context;
    const char *terminal = getenv("TERM");
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0)
        console->editor = editor_new(next_byte, console, completions);

    uv_loop_t *loop = remote_loop(call);
    watch_input(console, loop);
    uv_timer_init(loop, &console->pause);
    uv_timer_init(loop, &console->frames);
    console->frames.data = console;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < NDFC_COUNT(caught_signals); i++) {
        int number = caught_signals[i];
        uv_signal_init(loop, &console->signals[i]);
        console->signals[i].data = console;
        if (console->editor || (number != SIGWINCH && number != SIGTSTP))
            uv_signal_start(&console->signals[i], on_signal, number);
    }
    return console;
}

static void on_closed(uv_handle_t *handle)
{
    console *console = handle->data;
    if (--console->open_handles == 0)
        free(console);
}

static void close_handle(console *console, void *handle)
{
    console->open_handles++;
    uv_handle_set_data(handle, console);
    uv_close(handle, on_closed);
}

void console_free(console *console)
{
    editor_free(console->editor);
    free(console->doing);
    if (console->pollable)
        close_handle(console, &console->input);
    close_handle(console, &console->pause);
    close_handle(console, &console->frames);
    for (size_t i = 0; i < NDFC_COUNT(caught_signals); i++)
        close_handle(console, &console->signals[i]);
}

bool console_is_terminal(const console *console)
{
    return console->editor;
}

bool console_is_stopped(const console *console)
{
    return console->stopped;
}
