#include "plugin/lists.h"

#include <stdlib.h>

#include <utlist.h>

void process_list_add(process_list **list, process *process)
{
    process_list *item = ndfc_alloc(sizeof *item);
    item->process = process;
    LL_PREPEND(*list, item);
}

void process_list_remove(process_list **list, const process *process)
{
    process_list *item;
    LL_SEARCH_SCALAR(*list, item, process, process);
    LL_DELETE(*list, item);
    free(item);
}

void request_list_add(request_list **list, control_request *request)
{
    request_list *item = ndfc_alloc(sizeof *item);
    item->request = request;
    LL_PREPEND(*list, item);
}

static control_request *pop_request(request_list **list)
{
    request_list *item = *list;
    control_request *request = item->request;
    *list = item->next;
    free(item);
    return request;
}

void request_list_answer_take(request_list **list, ndfc_value *answer)
{
    while (*list)
        control_answer_take(pop_request(list), ndfc_share(answer));
    ndfc_free(answer);
}

void request_list_refuse(request_list **list, const char *code, const char *text)
{
    while (*list)
        control_refuse_with_code(pop_request(list), code, text);
}
