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

void request_list_answer_take(request_list **list, ndfc_value *answer, const char *problem)
{
    while (*list) {
        request_list *item = *list;
        *list = item->next;
        if (problem)
            control_refuse(item->request, "%s", problem);
        else
            control_answer_take(item->request, ndfc_share(answer));
        free(item);
    }
    ndfc_free(answer);
}
