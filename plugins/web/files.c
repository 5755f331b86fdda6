/* Serves the console's pages, scripts and styles. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/web/web.h"

static const char *const types[][2] = {
    {".css", "text/css; charset=utf-8"},
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

/* NULL unless the only dot is that of a known ending, so no path can climb out of its folder. */
static const char *type_of(const char *path)
{
    const char *ending = path + strspn(path, "abcdefghijklmnopqrstuvwxyz-/");
    for (size_t i = 0; path[0] == '/' && i < NDFC_COUNT(types); i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

static const char *file_of(const char *path)
{
    if (strcmp(path, "/") == 0)
        return "/index.html";
    return strcmp(path, "/login") == 0 ? "/public/login.html" : path;
}

/* static/ is installed as web/ in the data folder. A host that runs from a build tree has conf/ of
 * the source tree as its data folder. */
static char *path_of(const web *web, const char *file)
{
    const char *data_dir = ndfc_get_text(ndfc_setup(web->plugin), "data_dir");
    char *index = ndfc_format("%s/web/index.html", data_dir);
    const char *folder = access(index, F_OK) == 0 ? "web" : "../plugins/web/static";
    free(index);
    return ndfc_format("%s/%s%s", data_dir, folder, file);
}

void files_serve(web *web, request *request)
{
    const char *file = file_of(request_path(request));
    const char *type = type_of(file);
    char *path = path_of(web, file);
    int descriptor = type ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);

    struct stat facts;
    if (descriptor >= 0 && fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
        respond_file_take(request, type, descriptor, (size_t)facts.st_size);
        return;
    }
    if (descriptor >= 0)
        close(descriptor);
    respond_error(request, MHD_HTTP_NOT_FOUND, "there is nothing at this path");
}
