#include "daemon/proposal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/edit.h"
#include "config/problems.h"

ndfc_value *proposal_refusal_take(ndfc_value *problem, const char *error)
{
    ndfc_value *text = ndfc_text(error ? error : ndfc_get_text(problem, "text"));
    return NDFC_MAP({"problems", NDFC_LIST(problem)}, {"error", text});
}

static ndfc_value *refuse_switch(const char *name, const char *text)
{
    ndfc_value *problem = problem_new("switch", "", "", text);
    ndfc_set_take(problem, "plugin", ndfc_text(name));
    return proposal_refusal_take(problem, NULL);
}

/* Adds the change of [host] plugins that the switches amount to in `config`, if there is any. */
static ndfc_value *add_switches(const host *host, const config *config, const ndfc_value *switches,
                                ndfc_value *changes)
{
    ndfc_value *plugins = ndfc_share(config->host.plugins);
    ndfc_value *refusal = NULL;
    for (size_t i = 0; !refusal && i < ndfc_count(switches); i++) {
        const char *name = ndfc_key_at(switches, i);
        const ndfc_value *is_on = ndfc_at(switches, i);
        ndfc_error error;
        if (ndfc_type_of(is_on) != NDFC_TYPE_BOOL)
            refusal = refuse_switch(name, "a plugin is switched with true or false");
        else if (!supervisor_switch(host->supervisor, config, name, ndfc_as_bool(is_on), &plugins,
                                    &error))
            refusal = refuse_switch(name, error.text);
    }
    if (!ndfc_equal(plugins, config->host.plugins))
        ndfc_push_take(changes, config_change_take("host", "plugins", ndfc_share(plugins)));
    ndfc_free(plugins);
    return refusal;
}

/* Plugins are switched on and off in the list that the file holds after the other changes. If those
 * changes are not valid, make_candidate reports that later. */
static ndfc_value *resolve_switches(const host *host, const ndfc_value *switches,
                                    ndfc_value *changes)
{
    config_candidate unswitched;
    ndfc_error error;
    bool is_valid =
        candidate_make(&unswitched, host->config_file, host->data_dir, changes, NULL, &error);
    ndfc_value *refusal =
        is_valid ? add_switches(host, unswitched.config, switches, changes) : NULL;
    candidate_clear(&unswitched);
    return refusal;
}

/* The manifests of the plugins that run or are trying to, followed by those of the other bundled
 * plugins. */
static ndfc_value *all_manifests(const host *host)
{
    ndfc_value *manifests = supervisor_manifests(host->supervisor);
    ndfc_value *bundled = supervisor_bundled(host->supervisor);
    for (size_t i = 0; i < ndfc_count(bundled); i++) {
        const ndfc_value *manifest = ndfc_get(ndfc_at(bundled, i), "manifest");
        if (!ndfc_find(manifests, "name", ndfc_get_text(manifest, "name")))
            ndfc_push(manifests, manifest);
    }
    ndfc_free(bundled);
    return manifests;
}

/* A changed value is checked even while its plugin is off or down. Other faults in such a plugin's
 * settings do not block the change. */
static bool check_values(const config *config, const ndfc_value *changes,
                         const ndfc_value *manifests, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(changes); i++)
        if (!config_check_key(config, manifests, ndfc_get_text(ndfc_at(changes, i), "section"),
                              ndfc_get_text(ndfc_at(changes, i), "key"), error))
            return false;
    return true;
}

static ndfc_value *make_candidate(const host *host, const ndfc_value *changes,
                                  config_candidate *candidate, ndfc_value *warnings)
{
    ndfc_value *manifests = all_manifests(host);
    ndfc_error error;
    bool is_valid =
        candidate_make(candidate, host->config_file, host->data_dir, changes, warnings, &error) &&
        check_values(candidate->config, changes, manifests, &error) &&
        settings_check(host, candidate->config, warnings, &error);
    ndfc_value *problems = problems_of_changes(candidate, changes, manifests);
    ndfc_value *refusal = NULL;
    if (ndfc_count(problems))
        refusal = NDFC_MAP({"problems", ndfc_share(problems)},
                           {"error", ndfc_share(ndfc_get(ndfc_at(problems, 0), "text"))});
    else if (!is_valid)
        refusal =
            proposal_refusal_take(problem_of_error(candidate, changes, error.text), error.text);
    ndfc_free(problems);
    ndfc_free(manifests);
    return refusal;
}

ndfc_value *proposal_make(const host *host, const ndfc_value *params, config_candidate *candidate,
                          ndfc_value *warnings)
{
    if (!settings_are_writable(host))
        return proposal_refusal_take(
            problem_new("file", "", "",
                        "the host runs on the shipped config, which is not to be changed: make "
                        "your own with `ndfc-host init`, and restart"),
            NULL);
    const ndfc_value *switches = ndfc_get(params, "plugins");
    ndfc_value *changes = ndfc_copy(ndfc_get(params, "changes"));
    ndfc_value *refusal = ndfc_count(switches) ? resolve_switches(host, switches, changes) : NULL;
    if (!refusal)
        refusal = make_candidate(host, changes, candidate, warnings);
    ndfc_free(changes);
    return refusal;
}
