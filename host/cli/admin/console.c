/* ndfc-host console */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ndfc/text.h>
#include <uv.h>

#include "base/paths.h"
#include "cli/admin/init.h"
#include "cli/admin/sign_in_link.h"
#include "cli/client/remote.h"
#include "cli/output/display.h"
#include "config/candidate.h"
#include "config/edit.h"
#include "daemon/daemon.h"
#include "daemon/lock.h"

enum {
    POLL_MS = 50
};

/* `plugins` are those of `status`, and `settings` is the answer of that method. */
static cli_exit print_link(const cli_call *call, const ndfc_value *plugins,
                           const ndfc_value *settings)
{
    if (!ndfc_has(settings, "writable"))
        return cli_fail("the running host is of an older release, which takes no link: restart it");
    const ndfc_value *web = ndfc_find(plugins, "name", "web");
    if (!ndfc_is(web, "state", "ready"))
        return cli_fail("the console did not start: %s\nIf its address is taken, start the host "
                        "with another, as in `ndfc-host console --listen 127.0.0.1:8322`.",
                        ndfc_get_text(web, "last_error"));
    const ndfc_value *section = ndfc_find(ndfc_get(settings, "sections"), "name", "plugin.web");
    const ndfc_value *listen = ndfc_find(ndfc_get(section, "options"), "name", "listen");
    char *folder = paths_state_dir(call->state_dir);
    ndfc_error error;
    char *link = sign_in_link_new(folder, ndfc_get_text(listen, "value"), &error);
    free(folder);
    if (!link)
        return cli_fail("%s", error.text);
    printf("\nOpen this link in a browser. It signs in once, within %d minutes:\n\n",
           SIGN_IN_LINK_MINUTES);
    display_print(stdout, STYLE_STRONG, "    %s\n", link);
    putchar('\n');
    free(link);
    return CLI_OK;
}

/* With a host that runs */

static bool is_starting(const ndfc_value *status)
{
    const ndfc_value *web = ndfc_find(ndfc_get(status, "plugins"), "name", "web");
    return ndfc_is(web, "state", "starting") || ndfc_is(web, "state", "restarting");
}

static ndfc_value *await_console(cli_call *call)
{
    ndfc_value *status = remote_ask_take(call, "status", NULL);
    while (is_starting(status)) {
        uv_sleep(POLL_MS);
        ndfc_replace_take(&status, remote_ask_take(call, "status", NULL));
    }
    if (!status || ndfc_find(ndfc_get(status, "plugins"), "name", "web"))
        return status;
    ndfc_free(status);
    ndfc_value *added = remote_add_plugin(call, "web");
    if (!added)
        return NULL;
    ndfc_free(added);
    puts("The host ran without the console, and serves it now until it stops.\n"
         "To keep it, add web to [host] plugins.");
    return remote_ask_take(call, "status", NULL);
}

static cli_exit join_host(cli_call *call)
{
    ndfc_value *status = await_console(call);
    ndfc_value *settings = status ? remote_ask_take(call, "settings", NULL) : NULL;
    if (settings && ndfc_has(call->flags, "listen"))
        display_print(stderr, STYLE_WARNING,
                      "warning: --listen is ignored, since a host is running already\n");
    cli_exit code = settings ? print_link(call, ndfc_get(status, "plugins"), settings) : CLI_FAILED;
    ndfc_free(settings);
    ndfc_free(status);
    return code;
}

/* With no host running */

typedef struct start {
    const cli_call *call;
    config_candidate candidate;
    bool has_console;
} start;

static ndfc_value *changes_for(const cli_call *call, const config *config)
{
    ndfc_value *changes = ndfc_list();
    const process_config *own = config_process(config, "web");
    if (!ndfc_holds_text(config->host.plugins, "web") && !(own && *own->command)) {
        ndfc_value *plugins = ndfc_copy(config->host.plugins);
        ndfc_push_take(plugins, ndfc_text("web"));
        ndfc_push_take(changes, config_change_take("host", "plugins", plugins));
    }
    if (ndfc_has(call->flags, "listen"))
        ndfc_push_take(changes, config_change_take("plugin.web", "listen",
                                                   ndfc_share(ndfc_get(call->flags, "listen"))));
    return changes;
}

static bool has_changes(const config_candidate *candidate)
{
    return strcmp(candidate->text, candidate->old_text) != 0;
}

/* The config is where the console is switched on, so that any later host serves it too. */
static bool switch_console_on(start *start, const char *file, ndfc_error *error)
{
    char *data_dir = paths_data_dir();
    config *config = config_load(file, data_dir, NULL, error);
    ndfc_value *changes = config ? changes_for(start->call, config) : NULL;
    bool is_on = changes &&
                 candidate_make(&start->candidate, file, data_dir, changes, NULL, error) &&
                 candidate_save(&start->candidate, error);
    ndfc_free(changes);
    config_free(config);
    free(data_dir);
    return is_on;
}

static bool on_started(void *context, const ndfc_value *plugins, const ndfc_value *settings)
{
    start *start = context;
    if (has_changes(&start->candidate) &&
        ndfc_is(ndfc_find(plugins, "name", "web"), "state", "ready"))
        printf("The console is now set up in %s.\n", start->candidate.file);
    start->has_console = print_link(start->call, plugins, settings) == CLI_OK;
    if (start->has_console)
        puts("For another link, run this command again in a second terminal. Ctrl-C stops the "
             "host.");
    fflush(stdout);
    return start->has_console;
}

static cli_exit run_host(const cli_call *call, const char *file)
{
    start start = {.call = call};
    const daemon_options options = {.config_file = file,
                                    .state_dir = call->state_dir,
                                    .started = on_started,
                                    .context = &start};
    ndfc_error error;
    cli_exit code = CLI_MISUSED;
    if (switch_console_on(&start, file, &error)) {
        code = (cli_exit)daemon_run(&options);
        if (!start.has_console && !candidate_undo(&start.candidate, &error))
            cli_fail("%s", error.text);
    } else {
        cli_fail("%s", error.text);
    }
    candidate_clear(&start.candidate);
    return code;
}

static cli_exit run(cli_call *call)
{
    ndfc_error error;
    if (remote_control(call, &error))
        return join_host(call);
    remote_close(call->remote);
    call->remote = NULL;

    /* Of two that start at once, only the one that will run the host may change the config. */
    char *folder = paths_state_dir(call->state_dir);
    int lock = lock_state_dir(folder, &error);
    free(folder);
    if (lock < 0)
        return cli_fail("%s", error.text);

    char *file = init_file(call);
    char *shipped = paths_shipped_config_file();
    cli_exit code = CLI_OK;
    if (strcmp(file, shipped) == 0)
        code = cli_misuse(call, "the shipped config is not to be changed; name another file");
    else if (access(file, F_OK) != 0)
        code = init_write(call, file);
    if (code == CLI_OK)
        code = run_host(call, file);
    free(shipped);
    free(file);
    close(lock);
    return code;
}

const cli_command cli_console = {
    .name = "console",
    .summary = "Start the host, and print a link to its web console",
    .details = "Writes a starter config if there is none, switches the plugin web on in it, and\n"
               "runs the host in the foreground. The link signs in once, within 15 minutes.\n"
               "If a host is running already, this only prints a new link.",
    .flags =
        (const cli_flag[]){
            {"listen", CLI_TEXT, "ADDRESS", "Serve it here from now on, not at 127.0.0.1:8321"},
            {0},
        },
    .run = run,
};
