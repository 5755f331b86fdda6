/* What erasure does to each table, for the files of this folder and their test. */
#ifndef HOST_STORE_ERASURE_PARTS_H
#define HOST_STORE_ERASURE_PARTS_H

#include "store/erasure.h"

/* Returns how many things it has removed. */
typedef int64_t erasure_action(erasure *erasure, const ndfc_value *row);

/* With `act` and `sql`, the statement gives the next rows, whose `key` rises from ?1. `act` is run
 * for those that have a `body`, and the part ends when there are no more rows. With `sql` alone,
 * the statement is run until it changes nothing. With `act` alone, that is run once. With neither,
 * the table's rows go along with another's.
 *
 * The other parameters are ?2 the conversation, ?3 the person's id as msgpack, ?4 that id as text,
 * ?5 `since_ms`, ?6 `first_seq`, ?7 the platform and ?8 `is_whole`. */
typedef struct erasure_part {
    const char *table;
    erasure_phase phase;
    const char *sql;
    erasure_action *act;
    const char *counted; /* the name under which the answer counts what it removes, or NULL */
} erasure_part;

/* These two end with a NULL table. */
extern const erasure_part erasure_parts[];
extern const char *const erasure_spared_tables[];

/* From erasure_rows.c */
erasure_action erase_find_person, erase_find_forward, erase_find_in_state, erase_find_conversation;
erasure_action erase_find_note, erase_note;
erasure_action erase_check_others, erase_message, erase_job, erase_reply, erase_state;
erasure_action erase_answers, erase_timers, erase_timer, erase_trace, erase_error, erase_keep_files,
    erase_file;

void erasure_count(erasure *erasure, const char *name, int64_t count);

#endif
