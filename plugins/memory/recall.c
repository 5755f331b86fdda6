#include "plugins/memory/recall.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/options.h"
#include "plugins/memory/digest.h"
#include "plugins/memory/knowledge.h"
#include "plugins/memory/topic.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 100,
    TOKENS_FOR_A_LINE = 15, /* fewer than most take, so that there are enough to choose from */
    TOKENS_FOR_A_PART = 150,
    FEWEST_HITS = 10,
    MOST_HITS = 500,
    LONGEST_QUERY = 1000, /* in bytes */
    SPARE_MS = 2000,      /* of the call's deadline, beyond the wait for the search */
};

static topic_rule rule;

/* A search under way. It outlives its call if it is too slow. */
typedef struct lookup {
    ndfc_call *call;
    bool is_tool;
    bool is_remark;
    char *query;
    ndfc_timer *timer;
} lookup;

static digest digest_for(const lookup *lookup, const ndfc_value *hits)
{
    const ndfc_value *params = ndfc_params(lookup->call);
    digest_order order = {
        .language = words_language(ndfc_setup(ndfc_plugin_of(lookup->call))),
        .stream = ndfc_get_text(params, "stream_id"),
        .query = lookup->query,
        .unreads = ndfc_get(params, "unreads"),
        .max_tokens = ndfc_get_int(ndfc_call_config(lookup->call), "max_tokens"),
        .is_remark = lookup->is_remark,
    };
    return digest_write(&order, hits);
}

/* The model reads a phrase in place of a result. A turn just goes on without. */
static void give_nothing(const lookup *lookup, const char *phrase)
{
    ndfc_call *call = lookup->call;
    if (!lookup->is_tool) {
        ndfc_pass(call);
        return;
    }
    ndfc_change_take(call, "result", ndfc_text(ndfc_phrase(ndfc_plugin_of(call), phrase)));
    ndfc_success(call);
}

static void give(const lookup *lookup, const digest *digest)
{
    ndfc_call *call = lookup->call;
    const char *earlier = ndfc_get_text(ndfc_params(call), "recalled");
    char *description = digest_describe(digest);
    ndfc_note(call, "recalled %s", description);
    ndfc_change_take(call, lookup->is_tool ? "result" : "recalled",
                     ndfc_textf("%s%s%s", earlier, *earlier ? "\n" : "", digest->text));
    ndfc_success(call);
    free(description);
}

static void give_up(void *context)
{
    lookup *lookup = context;
    lookup->timer = NULL;
    ndfc_note(lookup->call, "recalled nothing, since the search took longer than timeout_ms");
    give_nothing(lookup, "result_unavailable");
    lookup->call = NULL;
}

static void found(void *context, const ndfc_value *hits, const char *error)
{
    lookup *lookup = context;
    ndfc_timer_cancel(lookup->timer);
    if (lookup->call && error) {
        ndfc_note(lookup->call, "recalled nothing, since the search failed: %s", error);
        give_nothing(lookup, "result_unavailable");
    } else if (lookup->call) {
        digest digest = digest_for(lookup, hits);
        if (*digest.text)
            give(lookup, &digest);
        else
            give_nothing(lookup, "result_nothing");
        free(digest.text);
    }
    free(lookup->query);
    free(lookup);
}

static int64_t hit_limit(const ndfc_value *config, int64_t tokens_each)
{
    int64_t limit = FEWEST_HITS + (ndfc_get_int(config, "max_tokens") / tokens_each);
    return limit < MOST_HITS ? limit : MOST_HITS;
}

static ndfc_answer search_take(ndfc_call *call, char *query, bool is_tool)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *config = ndfc_call_config(call);
    bool is_remark = !is_tool && !topic_asks(&rule, query);
    ndfc_value *params =
        NDFC_MAP({"query", ndfc_text(query)},
                 {"stream_id", ndfc_share(ndfc_get(ndfc_params(call), "stream_id"))},
                 {"limit", ndfc_int(hit_limit(config, TOKENS_FOR_A_LINE))},
                 {"document_limit", ndfc_int(hit_limit(config, TOKENS_FOR_A_PART))},
                 {"min_relevance", ndfc_float(digest_least_relevance(is_remark))},
                 {"nearby", ndfc_bool(true)}, {"unseen", ndfc_bool(true)},
                 {"notes", ndfc_bool(true)}, {"shelves", knowledge_shelves(config)});
    if (ndfc_count(ndfc_get(config, "linked")))
        ndfc_set(params, "linked", ndfc_get(config, "linked"));
    lookup *lookup = ndfc_alloc(sizeof *lookup);
    *lookup = (struct lookup){call, is_tool, is_remark, query};
    lookup->timer = ndfc_after(plugin, ndfc_get_int(config, "timeout_ms"), give_up, lookup);
    ndfc_ask_take(plugin, "search", params, found, lookup);
    return ndfc_defer(call);
}

static ndfc_answer recall_for_turn(ndfc_call *call)
{
    const ndfc_value *params = ndfc_params(call);
    const ndfc_value *config = ndfc_call_config(call);
    if (!ndfc_get_bool(config, "recall") || !ndfc_get_int(config, "max_tokens"))
        return ndfc_pass(call);
    char *query =
        topic_of(&rule, ndfc_get(params, "unreads"), ndfc_is(params, "chat_type", "private"));
    if (*query)
        return search_take(call, query, false);
    free(query);
    return ndfc_pass(call);
}

static ndfc_answer search_for_model(ndfc_call *call)
{
    char *query = ndfc_text_trim(ndfc_get_text(ndfc_get(ndfc_params(call), "args"), "query"));
    query[ndfc_text_fit(query, LONGEST_QUERY)] = '\0';
    if (*query)
        return search_take(call, query, true);
    free(query);
    ndfc_change_take(call, "result",
                     ndfc_text(ndfc_phrase(ndfc_plugin_of(call), "result_no_query")));
    return ndfc_success(call);
}

void recall_declare(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"recall", ndfc_bool(true),
         "Recall before each turn. If false, only when the model searches.", .by_chat = true},
        {"max_tokens", ndfc_int(1500), "The most that is recalled for one turn, or by one search.",
         0, 100000, .by_chat = true},
        {"linked", ndfc_list(),
         "Other conversations to recall from, by stream id or pattern. Set it in [chat.PATTERN].",
         .by_chat = true},
        {"timeout_ms", ndfc_int(5000), "A turn waits this long for a search, then goes on without.",
         1, 25000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

void recall_start(ndfc_plugin *plugin)
{
    const ndfc_value *setup = ndfc_setup(plugin);
    rule = (topic_rule){words_of_phrases(ndfc_get(setup, "phrases"), "small_talk"),
                        words_of_bot(ndfc_get(setup, "bot")),
                        words_of_phrases(ndfc_get(setup, "phrases"), "asking"),
                        words_of_phrases(ndfc_get(setup, "phrases"), "asking_first"),
                        words_of_phrases(ndfc_get(setup, "phrases"), "asking_last")};
    if (!ndfc_set_anywhere(plugin, "max_tokens"))
        return;
    ndfc_value *tool = ndfc_tool(plugin, "search_memory", ndfc_phrase(plugin, "search_memory"),
                                 "{\"type\": \"object\", \"required\": [\"query\"],"
                                 " \"properties\": {\"query\": {\"type\": \"string\"}}}",
                                 search_for_model);
    ndfc_set_take(tool, "fleeting", ndfc_bool(true));
    if (!ndfc_set_anywhere(plugin, "recall"))
        return;
    ndfc_subscription *prompts = ndfc_on(plugin, "on_prompt_build", WEIGHT, recall_for_turn);
    ndfc_only_when_take(prompts, "name", ndfc_text("user"));
    ndfc_only_fields(prompts, "stream_id chat_type unreads recalled");
    ndfc_deadline(prompts, (int)ndfc_get_int(ndfc_config(plugin), "timeout_ms") + SPARE_MS);
}

void recall_stop(void)
{
    ndfc_free(rule.small_talk);
    ndfc_free(rule.names);
    ndfc_free(rule.asking);
    ndfc_free(rule.asking_first);
    ndfc_free(rule.asking_last);
}
