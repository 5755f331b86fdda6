#include "plugins/irc/session.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/irc/command.h"
#include "plugins/irc/joins.h"
#include "plugins/irc/receipts.h"
#include "plugins/irc/roster.h"
#include "plugins/irc/speech.h"
#include "plugins/kit/backoff.h"

enum {
    MIN_NICK_LIMIT = 9,
    MAX_SPARE_NICKS = 9,
    TICKS_BETWEEN_CLAIMS = 4,
};

struct irc_session {
    ndfc_plugin *plugin;
    const irc_settings *settings;
    irc_feed *feed;
    kit_backoff backoff;
    ndfc_timer *timer; /* the next tick, or with no link the next dial */

    irc_link *link;
    char *nick;
    int spare_nicks;
    bool is_open;
    bool is_registered;
    bool has_received; /* since the last tick */
    unsigned ticks;
    irc_roster *roster;
    irc_joins *joins; /* NULL until registered */
    receipts receipts;
};

static void dial(void *context);

const char *irc_target_of(const ndfc_value *params)
{
    const char *colon = strchr(ndfc_get_text(params, "stream_id"), ':');
    return colon ? colon + 1 : "";
}

static void hang_up(irc_session *self, const char *health, const char *why)
{
    const irc_endpoint *endpoint = &self->settings->endpoint;
    ndfc_report(self->plugin, health, "%s port %d: %s", endpoint->host, endpoint->port, why);
    receipts_abandon(&self->receipts, "the connection ended before the server confirmed the line");
    irc_link_free(self->link);
    self->link = NULL;
    joins_free(self->joins);
    self->joins = NULL;
    self->is_registered = false;
    ndfc_timer_cancel(self->timer);
    self->timer = ndfc_after(self->plugin, kit_backoff_next(&self->backoff), dial, self);
}

static void report_presence(void *context)
{
    const irc_session *self = context;
    char *troubles = joins_troubles(self->joins);
    ndfc_report_chats_take(self->plugin, NDFC_LIST(ndfc_text("irc:{id}")), "ok", "on %s as %s%s",
                           self->settings->endpoint.host, self->nick, troubles);
    free(troubles);
}

static void ask_to_join(void *context, const char *channel, const char *key)
{
    irc_session *self = context;
    irc_link_send(self->link, "JOIN %s%s%s", channel, *key ? " " : "", key);
    self->receipts.has_strays = true;
}

/* What the server says */

static bool is_us(const irc_session *self, const char *nick)
{
    return irc_same(nick, self->nick, roster_casing(self->roster));
}

static void on_ping(irc_session *self, const irc_line *line)
{
    irc_link_send(self->link, "PONG :%s", line->last);
}

static void on_pong(irc_session *self, const irc_line *line)
{
    receipts_on_pong(&self->receipts, line->last);
}

static void on_welcome(irc_session *self, const irc_line *line)
{
    static const joins_handlers joins_handlers = {ask_to_join, report_presence};
    if (irc_is_nick(line->params[0]))
        ndfc_assign(&self->nick, line->params[0]);
    self->is_registered = true;
    joins_free(self->joins);
    self->joins = joins_new(self->plugin, self->settings, &joins_handlers, self);
    report_presence(self);
}

static void on_bad_nick(irc_session *self, const irc_line *line)
{
    if (self->is_registered)
        return;
    ndfc_error why;
    ndfc_fail(&why, "the nickname %s was refused: %s", self->nick, line->last);
    hang_up(self, "down", why.text);
}

static void on_nick_taken(irc_session *self, const irc_line *line)
{
    if (self->is_registered || self->spare_nicks == MAX_SPARE_NICKS) {
        on_bad_nick(self, line);
        return;
    }
    /* If the nickname may be at the server's length limit, the digit replaces its last letter. */
    const char *wanted = self->settings->nick;
    size_t size = strlen(wanted);
    size = size < MIN_NICK_LIMIT ? size : ndfc_text_fit(wanted, size - 1);
    free(self->nick);
    self->nick = ndfc_format("%.*s%d", (int)size, wanted, ++self->spare_nicks);
    irc_link_send(self->link, "NICK %s", self->nick);
}

static void on_denied(irc_session *self, const irc_line *line)
{
    hang_up(self, "unauthorized", line->last);
}

/* ngIRCd reports a wrong password only in its closing ERROR line. */
static void on_error(irc_session *self, const irc_line *line)
{
    bool is_password = !self->is_registered && strcasestr(line->last, "password");
    hang_up(self, is_password ? "unauthorized" : "down", line->last);
}

static void on_nick(irc_session *self, const irc_line *line)
{
    if (!is_us(self, line->nick) || !irc_is_nick(line->last))
        return;
    ndfc_assign(&self->nick, line->last);
    report_presence(self);
}

/* A server lists a channel's names unasked, but not its modes. */
static void on_join(irc_session *self, const irc_line *line)
{
    if (!is_us(self, line->nick) || !irc_is_channel(line->params[0]))
        return;
    irc_link_send(self->link, "MODE %s", line->params[0]);
    self->receipts.has_strays = true;
}

static void on_cannot_send(irc_session *self, const irc_line *line)
{
    const kit_piece *piece = receipts_oldest(&self->receipts);
    if (piece &&
        irc_same(line->params[1], irc_target_of(piece->params), roster_casing(self->roster)))
        receipts_on_refusal(&self->receipts, line->last);
}

static void on_message(irc_session *self, const irc_line *line)
{
    char *id = feed_new_id(self->feed);
    ndfc_value *params = speech_read(line, self->nick, self->roster, id);
    if (params)
        feed_post_take(self->feed, params);
    free(id);
}

/* NOTICE is left out because the protocol forbids an automatic reply to one. */
static const struct {
    const char *commands;
    void (*handle)(irc_session *self, const irc_line *line);
} handlers[] = {
    {" PRIVMSG ", on_message},
    {" PING ", on_ping},
    {" PONG ", on_pong},
    {" 001 ", on_welcome},
    {" 432 ", on_bad_nick},
    {" 433 436 437 ", on_nick_taken},
    {" 464 465 ", on_denied},
    {" ERROR ", on_error},
    {" NICK ", on_nick},
    {" JOIN ", on_join},
    {" 401 403 404 407 442 477 486 531 707 716 ", on_cannot_send},
};

static void follow_channels(irc_session *self, const irc_line *line)
{
    ndfc_value *notices = roster_read(self->roster, line, self->nick);
    for (size_t i = 0; i < ndfc_count(notices); i++)
        feed_notify(self->feed, ndfc_at(notices, i));
    ndfc_free(notices);
    joins_read(self->joins, line, self->nick, roster_casing(self->roster));
}

static void on_line(void *context, const char *text)
{
    irc_session *self = context;
    char *pieces = ndfc_strdup(text);
    irc_line line = irc_line_read(pieces);
    char *command = ndfc_format(" %s ", line.command);
    self->has_received = true;
    follow_channels(self, &line);
    if (irc_line_number(&line))
        receipts_on_numeric(&self->receipts, &line);
    for (size_t i = 0; i < NDFC_COUNT(handlers) && self->link; i++)
        if (strcasestr(handlers[i].commands, command))
            handlers[i].handle(self, &line);
    free(command);
    free(pieces);
}

/* Staying connected */

static void tick(void *context)
{
    irc_session *self = context;
    self->timer = ndfc_after(self->plugin, self->settings->timeout_ms, tick, self);
    if (!self->is_registered || receipts_are_overdue(&self->receipts)) {
        hang_up(self, "down",
                self->is_registered || self->has_received
                    ? "no answer within timeout_ms"
                    : "no answer within timeout_ms; check server, port and tls");
        return;
    }
    /* Reset only now, so that a server that drops us after its welcome is not redialled at once. */
    kit_backoff_reset(&self->backoff);
    if (!self->has_received)
        receipts_test_link(&self->receipts, self->link);
    self->has_received = false;

    if (++self->ticks % TICKS_BETWEEN_CLAIMS != 0 || is_us(self, self->settings->nick))
        return;
    irc_link_send(self->link, "NICK %s", self->settings->nick);
    self->receipts.has_strays = true;
}

static void register_user(void *context)
{
    irc_session *self = context;
    self->is_open = true;
    if (*self->settings->password)
        irc_link_send(self->link, "PASS :%s", self->settings->password);
    irc_link_send(self->link, "NICK %s", self->nick);
    irc_link_send(self->link, "USER ndfc 0 * :%s", self->settings->real_name);
}

static void on_lost(void *context, const char *why)
{
    irc_session *self = context;
    bool may_want_tls = self->is_open && !self->is_registered && !self->has_received &&
                        !self->settings->endpoint.trust;
    char *advised = ndfc_format("%s%s", why, may_want_tls ? "; does this port need TLS?" : "");
    hang_up(self, "down", advised);
    free(advised);
}

static void dial(void *context)
{
    static const irc_link_handlers link_handlers = {register_user, on_line, on_lost};
    irc_session *self = context;
    ndfc_assign(&self->nick, self->settings->nick);
    roster_free(self->roster);
    self->roster = roster_new();
    self->spare_nicks = 0;
    self->is_open = false;
    self->has_received = false;
    self->link =
        irc_link_new(ndfc_loop(self->plugin), &self->settings->endpoint, &link_handlers, self);
    self->timer = ndfc_after(self->plugin, self->settings->timeout_ms, tick, self);
}

irc_session *irc_session_new(ndfc_plugin *plugin, const irc_settings *settings, irc_feed *feed)
{
    irc_session *self = ndfc_alloc(sizeof *self);
    *self = (irc_session){.plugin = plugin, .settings = settings, .feed = feed};
    ndfc_report(plugin, "connecting", "%s port %d", settings->endpoint.host,
                settings->endpoint.port);
    dial(self);
    return self;
}

void irc_session_free(irc_session *session)
{
    if (!session)
        return;
    if (session->is_registered)
        irc_link_send(session->link, "QUIT");
    receipts_abandon(&session->receipts, NULL);
    irc_link_free(session->link);
    ndfc_timer_cancel(session->timer);
    joins_free(session->joins);
    roster_free(session->roster);
    free(session->nick);
    free(session);
}

const char *irc_session_nick(const irc_session *session)
{
    return session->nick;
}

void irc_session_send(irc_session *session, kit_piece *piece)
{
    const char *target = irc_target_of(piece->params);
    if (!irc_is_channel(target) && !irc_is_nick(target)) {
        kit_piece_rejected(piece, "an IRC stream is irc:#CHANNEL or irc:NICK");
    } else if (!session->is_registered) {
        kit_piece_failed(piece, 0, "not connected to the IRC server");
    } else {
        receipts_send_piece(&session->receipts, session->link, target, piece);
    }
}

ndfc_answer irc_session_call(irc_session *session, ndfc_call *call)
{
    const ndfc_value *params = ndfc_params(call);
    if (!session->is_registered)
        return ndfc_refuse(call, "not connected to the IRC server");
    ndfc_error error;
    char *command = command_line(ndfc_get_text(params, "action"), ndfc_get(params, "params"),
                                 irc_target_of(params), &error);
    if (!command)
        return ndfc_refuse(call, "%s", error.text);
    receipts_send_command(&session->receipts, session->link, command, call);
    free(command);
    return ndfc_defer(call);
}
