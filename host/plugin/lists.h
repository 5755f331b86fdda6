/* Short lists of processes, and of requests that wait for the same thing. Empty is NULL. */
#ifndef HOST_PLUGIN_LISTS_H
#define HOST_PLUGIN_LISTS_H

#include "plugin/control.h"
#include "plugin/process.h"

typedef struct process_list {
    process *process;
    struct process_list *next;
} process_list;

typedef struct request_list {
    control_request *request;
    struct request_list *next;
} request_list;

void process_list_add(process_list **list, process *process);
void process_list_remove(process_list **list, const process *process); /* which is in it */

void request_list_add(request_list **list, control_request *request);

/* Each of these empties the list. `code` may be NULL. */
void request_list_answer_take(request_list **list, ndfc_value *answer);
void request_list_refuse(request_list **list, const char *code, const char *text);

#endif
