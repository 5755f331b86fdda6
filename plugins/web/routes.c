/* Every route, and who may take it. A path that is not listed is an operator's file. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/web/origin.h"
#include "plugins/web/web.h"

typedef struct route {
    const char *method;
    const char *pattern;
    role role;
    void (*serve)(web *web, request *request);
} route;

static void sign_in(web *web, request *request)
{
    access_sign_in(web->auth, request);
}

static void sign_out(web *web, request *request)
{
    access_sign_out(web->auth, request);
}

static const route routes[] = {
    {"GET", "/login", ROLE_ANONYMOUS, files_serve},
    {"GET", "/public/*", ROLE_ANONYMOUS, files_serve},
    {"POST", "/console/login", ROLE_ANONYMOUS, sign_in},
    {"POST", "/api/messages", ROLE_CLIENT, messages_post},
    {"GET", "/api/replies", ROLE_CLIENT, messages_fetch},
    {"GET", "/api/attachment", ROLE_CLIENT, downloads_serve_sent},
    {"GET", "/metrics", ROLE_CLIENT, metrics_serve},
    {"POST", "/console/logout", ROLE_OPERATOR, sign_out},
    {"POST", "/console/ask/*", ROLE_OPERATOR, console_ask},
    {"GET", "/console/changes", ROLE_OPERATOR, changes_watch},
    {"GET", "/console/file", ROLE_OPERATOR, downloads_serve_any},
    {"GET", "*", ROLE_OPERATOR, files_serve},
};

static const route *route_of(const request *request)
{
    const route *route = routes;
    while (route < &routes[NDFC_COUNT(routes) - 1] &&
           fnmatch(route->pattern, request_path(request), 0) != 0)
        route++;
    return route;
}

static void ask_for_token(request *request)
{
    const char *accepted = request_header(request, "Accept");
    if (strcmp(request_path(request), "/") == 0 && accepted && strstr(accepted, "text/html")) {
        request_add_header(request, "Location", "login");
        respond_text_take(request, MHD_HTTP_SEE_OTHER, "text/plain", ndfc_strdup(""));
        return;
    }
    request_add_header(request, "WWW-Authenticate", "Bearer");
    respond_error(request, MHD_HTTP_UNAUTHORIZED, "%s",
                  request_header(request, "Authorization")
                      ? "the token is wrong"
                      : "this needs the header Authorization: Bearer TOKEN");
}

static bool takes_method(const route *route, const char *method)
{
    return strcmp(route->method, strcmp(method, "HEAD") == 0 ? "GET" : method) == 0;
}

/* A post with no token of its own comes from the playground. */
static bool is_operators_upload(const route *route, const request *request)
{
    return console_takes_file(request) ||
           (route->serve == messages_post && !request_header(request, "Authorization"));
}

static void admit(void *context, request *request)
{
    web *web = context;
    const ndfc_value *names = ndfc_get(ndfc_config(web->plugin), "hosts");
    const char *host = request_header(request, "Host");
    const char *origin = request_header(request, "Origin");
    const route *route = route_of(request);
    role role = access_role(web->auth, request);
    if (role == ROLE_ANONYMOUS)
        request_distrust(request);

    if (!origin_host_is_ours(host, names, web->address.is_loopback)) {
        respond_error(request, MHD_HTTP_FORBIDDEN,
                      "this Host is not among the hosts of [plugin.web]");
    } else if (origin && !origin_is_ours(origin, host, names)) {
        respond_error(request, MHD_HTTP_FORBIDDEN,
                      "this Origin is not among the hosts of [plugin.web]");
    } else if (role < route->role && role == ROLE_ANONYMOUS) {
        ask_for_token(request);
    } else if (role < route->role) {
        respond_error(request, MHD_HTTP_FORBIDDEN, "the API token does not open the console");
    } else if (!takes_method(route, request_method(request))) {
        request_add_header(request, "Allow", route->method);
        respond_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "there is no %.20s for this path",
                      request_method(request));
    } else if (is_operators_upload(route, request)) {
        request_allow_body(request, SERVER_LARGEST_BODY, NULL);
    } else if (route->serve == messages_post) {
        int64_t kilobytes = ndfc_get_int(ndfc_config(web->plugin), "max_post_kb");
        request_allow_body(request, (size_t)kilobytes * 1024, "[plugin.web] max_post_kb");
    }
}

static void serve(void *context, request *request)
{
    route_of(request)->serve(context, request);
}

server_handlers routes_handlers(web *web)
{
    return (server_handlers){admit, serve, web};
}
