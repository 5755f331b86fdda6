/* [persona.NAME], and the file that may hold its prompt. */
#include <inttypes.h>
#include <sys/stat.h>

#include <ndfc/text.h>

#include "base/characters.h"
#include "base/plain_text.h"
#include "config/source.h"

char *config_prompt_warning(const config *config, const char *prompt)
{
    int64_t tokens = estimate_tokens(prompt);
    int64_t bytes = (int64_t)strlen(prompt);
    bool by_tokens = tokens > config->context.max_tokens / 2;
    if (!by_tokens && bytes <= config->context.max_bytes / 2)
        return NULL;
    const char *unit = by_tokens ? "tokens" : "bytes";
    int64_t size = by_tokens ? tokens : bytes;
    int64_t limit = by_tokens ? config->context.max_tokens : config->context.max_bytes;
    return ndfc_format("the prompt has about %" PRId64 " %s, more than %s[context] max_%s (%" PRId64
                       "), which leaves %s room for the chat; shorten it, or raise that limit if "
                       "the model's window allows",
                       size, unit, size > limit ? "" : "half of ", unit, limit,
                       size > limit ? "no" : "little");
}

static const char *full_path(config *config, const char *path)
{
    const char *slash = *path == '/' ? NULL : strrchr(config->file, '/');
    int folder_size = slash ? (int)(slash + 1 - config->file) : 0;
    return ndfc_as_text(
        source_keep_take(config, ndfc_textf("%.*s%s", folder_size, config->file, path)));
}

static bool read_prompt(config *config, persona_config *persona, ndfc_error *error)
{
    if (*persona->prompt)
        return ndfc_fail(error, "there is a prompt as well; keep one of the two");
    const char *file = persona->prompt_file = full_path(config, persona->prompt_file);
    /* Reading a pipe or a device could hold up a running host for ever. */
    struct stat found;
    if (stat(file, &found) == 0 && !S_ISREG(found.st_mode))
        return ndfc_fail(error, "%s is not a file", file);
    char *text = document_read_text(file, error);
    if (!text)
        return false;
    persona->prompt = ndfc_as_text(source_keep_take(config, ndfc_text_take(plain_text(text))));
    free(text);
    return true;
}

bool personas_add(config *config, const char *id, const ini_section *section, ndfc_value *warnings,
                  ndfc_error *error)
{
    persona_config *persona = &config->source->personas[config->persona_count++];
    persona->id = id;
    if (!source_read(config, table_kind("persona.NAME"), section, persona, warnings, error))
        return false;
    if (!*persona->name)
        persona->name = strcasecmp(id, "default") ? id : config->bot.name;

    bool has_file = *persona->prompt_file;
    const ini_entry *entry = document_entry(section, has_file ? "prompt_file" : "prompt");
    ndfc_error cause;
    if (has_file && !read_prompt(config, persona, &cause))
        return section_fail(section, entry, error, "[persona.%s] prompt_file: %s", id, cause.text);
    if (has_file && !*persona->prompt)
        section_warn(section, entry, warnings, "[persona.%s] prompt_file: %s is empty", id,
                     persona->prompt_file);
    char *warning = config_prompt_warning(config, persona->prompt);
    if (warning)
        section_warn(section, entry, warnings, "[persona.%s] %s", id, warning);
    free(warning);
    return true;
}
