/* One request to Halo, and what its answer means. */
#include <stdlib.h>

#include "plugins/halo/halo.h"
#include "plugins/kit/url.h"

char *api_item_path(const char *plural, const char *name)
{
    char *escaped = kit_url_escape(name);
    char *path = ndfc_format(API_CONTENT "%s/%s", plural, escaped);
    free(escaped);
    return path;
}

void api_send_take(const halo *blog, char *path, http_request request, http_responded *responded,
                   void *context)
{
    char *url = ndfc_format("%s%s", blog->base_url, path);
    request.url = url;
    request.bearer = blog->token;
    http_send(blog->http, &request, responded, context);
    free(url);
    free(path);
}

ndfc_value *api_read(const halo *blog, const http_response *response, const char *key,
                     ndfc_error *problem)
{
    int status = response->status;
    ndfc_value *body = http_response_json(response);
    if (status / 100 == 2 && ndfc_get(body, key))
        return body;

    const char *variable = ndfc_get_text(ndfc_config(blog->plugin), "token_env");
    const char *title = ndfc_get_text(body, "title");
    if (status == 0)
        ndfc_fail(problem, "no answer from %s: %s", blog->base_url, response->error);
    else if (status == 401)
        ndfc_fail(problem, "Halo refuses the token in %s", variable);
    else if (status == 403)
        ndfc_fail(problem, "the token in %s may not manage comments", variable);
    else if (status / 100 == 3)
        ndfc_fail(problem, "%s redirects: set base_url to where it leads", blog->base_url);
    else
        ndfc_fail(problem, "HTTP %d from %s: %s", status, blog->base_url,
                  title[0] ? title : "not an answer of Halo");
    ndfc_free(body);
    return NULL;
}
