#include "plugins/kit/files.h"
#include "test/support/values.h"

static const char message[] =
    "{'text': 'see', 'images': [{'url': 'a'}, {}, {'url': 'b'}],"
    " 'attachments': [{'kind': 'card', 'text': 'c'}, {'kind': 'file', 'url': 'd', 'max_bytes': 9}],"
    " 'quoted': {'images': [{'url': 'e'}]}}";

Test(files, those_with_an_address_are_wanted_and_the_quote_comes_last)
{
    ndfc_value *wanted = kit_files_wanted(json(message));
    expect_json(wanted, "[{'url': 'a'}, {'url': 'b'}, {'kind': 'file', 'url': 'd', 'max_bytes': 9},"
                        " {'url': 'e'}]");
    ndfc_free(wanted);
}

Test(files, each_gets_its_own_bytes_and_no_address_is_left)
{
    ndfc_value *filled = kit_files_fill(json(message), json("[null, 'B', 'D']"));
    expect_json(filled,
                "{'text': 'see [image] [image]', 'images': [{'data': 'B'}],"
                " 'attachments': [{'kind': 'card', 'text': 'c'}, {'kind': 'file', 'data': 'D'}],"
                " 'quoted': {'images': [], 'text': '[image]'}}");
    ndfc_free(filled);
}
