/* A query on the first line and a message on each of the others, from their terms to a ranking.
 * The same bytes are also read as a block of the index, as damage may have left it. */
#include <math.h>

#include "fuzz.h"
#include "search/ranking.h"

static splitter *shared_splitter(void)
{
    static sqlite3 *database;
    static splitter *shared;
    if (!shared) {
        REQUIRE(sqlite3_open(":memory:", &database) == SQLITE_OK);
        shared = splitter_new(database, NULL);
    }
    return shared;
}

static ndfc_value *block_of_lines(char *lines, size_t *count)
{
    block_writer writer = {shared_splitter()};
    for (char *line; (line = strsep(&lines, "\n"));) {
        const char *name = strsep(&line, "|");
        ndfc_value *message =
            NDFC_MAP({"sender_name", ndfc_text(name)}, {"text", ndfc_text(line ? line : name)},
                     {"time", ndfc_int(1685750400 + (writer.count * writer.count * 600))});
        block_add_message(&writer, writer.count + 1, message);
        ndfc_free(message);
    }
    *count = (size_t)writer.count;
    return block_finish(&writer);
}

/* Returns how many entries the block has. */
static size_t check_ranking(const search_query *query, const ndfc_value *block, bool nearby)
{
    corpus *corpus = corpus_new(query);
    block_entry entry;
    for (size_t offset = 0; block_next(block, &offset, &entry);)
        corpus_add(corpus, &entry);
    ranking_score(corpus, (ranking_options){.is_loose = nearby, .has_neighbours = nearby});
    size_t best[5];
    size_t found = ranking_best(corpus, best, NDFC_COUNT(best));
    for (size_t i = 0; i < found; i++) {
        float score = corpus->items[best[i]].score;
        REQUIRE(isfinite(score) && score > 0);
        REQUIRE(!i || score <= corpus->items[best[i - 1]].score);
    }
    size_t count = corpus->count;
    corpus_free(corpus);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    char *lines = text;
    search_query query;
    query_parse(&query, shared_splitter(), strsep(&lines, "\n"), 1700000000);
    bool nearby = fuzz_choice(data, size) & 1;

    size_t count = 0;
    ndfc_value *block = block_of_lines(lines, &count);
    REQUIRE(block_is_sound(block));
    ndfc_value *twice = block_join(block, block);
    REQUIRE(block_is_sound(twice) && check_ranking(&query, twice, nearby) == 2 * count);

    /* Damage that happens to pass the checksum must do no harm either. */
    ndfc_value *damaged = ndfc_bytes(data, size);
    if (block_is_sound(damaged))
        ndfc_replace_take(&twice, block_join(damaged, block));
    check_ranking(&query, damaged, nearby);

    ndfc_free(damaged);
    ndfc_free(twice);
    ndfc_free(block);
    free(text);
    return 0;
}
