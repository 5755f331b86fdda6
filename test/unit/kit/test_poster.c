#include <criterion/criterion.h>
#include <stdlib.h>

#include "plugins/kit/poster.h"

static void note(void *seen, bool is_paused)
{
    ndfc_buffer_add_text(seen, is_paused ? "pause;" : "resume;");
}

/* Places that are given up never reach the host, so this needs no plugin. */
Test(poster, a_full_one_pauses_its_source_once_and_resumes_it_when_there_is_room)
{
    static kit_place *places[KIT_POSTER_FULL + 1];
    ndfc_buffer seen = {0};
    kit_poster *poster = kit_poster_new(NULL);
    kit_poster_on_full(poster, note, &seen);
    for (size_t i = 0; i < NDFC_COUNT(places); i++) {
        cr_assert_eq(seen.size > 0, i >= KIT_POSTER_FULL);
        places[i] = kit_poster_reserve(poster, "test:1");
    }
    for (size_t i = 0; i < 1000; i++) {
        kit_place_fill_take(places[i], "post", NULL);
        if (i == 10)
            cr_assert_str_eq(seen.data, "pause;");
    }
    cr_assert_str_eq(seen.data, "pause;resume;");
    kit_poster_free(poster);
    free(seen.data);
}
