#include "plugins/mcp/failure.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/backoff.h"
#include "plugins/mcp/revisions.h"
#include "proto/secret.h"

/* The specification has 404 for a lost session. Servers that follow the TypeScript SDK's example
 * answer 400 instead, and say why. */
static bool is_stale(int status, const ndfc_value *headers, const char *body,
                     const ndfc_value *error)
{
    if (ndfc_has(headers, "Mcp-Session-Id"))
        return status == 404 || (status == 400 && strcasestr(body, "session id"));
    int64_t code = ndfc_get_int(error, "code");
    return status == 400 && (code == MCP_HEADER_MISMATCH || code == MCP_UNSUPPORTED_VERSION);
}

static mcp_ending ending_of(const http_response *response, const ndfc_value *error)
{
    if (response->status == 0)
        return response->never_sent ? MCP_UNREACHED : MCP_BROKEN;
    if (response->status == 401 || response->status == 403)
        return MCP_DENIED;
    if (response->status < 300)
        return error ? MCP_REFUSED : MCP_BROKEN;
    return response->status < 500 || response->status == 501 ? MCP_REJECTED : MCP_BROKEN;
}

static const char *advice_for(int status)
{
    if (status == 401)
        return "it wants a valid token; check token_env";
    if (status == 403)
        return "it forbids this; check the token's rights";
    if (status == 404 || status == 405)
        return "no streamable HTTP is served there; check the url, which often ends in /mcp";
    if (status == 429)
        return "too many requests";
    if (status >= 300 && status < 400)
        return "it redirects; set url to where it leads";
    return status < 300 ? "its response holds no MCP answer" : "it gives no reason";
}

/* libcurl's longer words and a page of HTML are left out, since either may quote the URL. */
static void describe(const http_response *response, mcp_ending ending, const ndfc_value *error,
                     ndfc_error *problem)
{
    char *said = secret_redact(ndfc_get_text(error, "message"));
    if (ending == MCP_UNREACHED)
        ndfc_fail(problem, "cannot reach it: %s", response->error);
    else if (response->status == 0)
        ndfc_fail(problem, "its response broke off: %s", response->error);
    else if (*said && response->status != 401)
        ndfc_fail(problem, "HTTP %d: %s", response->status, said);
    else
        ndfc_fail(problem, "HTTP %d: %s", response->status,
                  ending == MCP_STALE ? "it no longer knows us" : advice_for(response->status));
    free(said);
}

mcp_reply failure_of(const http_response *response, const ndfc_value *headers, const char *body,
                     const ndfc_value *error, ndfc_error *problem)
{
    int status = response->status;
    mcp_ending ending =
        is_stale(status, headers, body, error) ? MCP_STALE : ending_of(response, error);
    describe(response, ending, error, problem);
    return (mcp_reply){
        .ending = ending,
        .error = error,
        .problem = problem->text,
        .may_pass = status == 408 || status == 409 || status == 429,
        .retry_after_ms = kit_retry_after(response->retry_after_ms),
    };
}
