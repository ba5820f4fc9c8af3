#include "core/formats/foreign/agent.h"

#include <ctype.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/adapt.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/mcp_keys.h"
#include "core/formats/foreign/role.h"
#include "core/formats/restriction.h"
#include "core/formats/yaml.h"

/* NULL for a format that is no agent's. */
static const struct agent_traits *traits_of(const struct format *format)
{
    return format->read == agent_read ? format->traits : NULL;
}

bool agent_has_key(const cJSON *keys, const char *spaced)
{
    JSON_EACH (value, keys)
        if (format_among(spaced, value->string))
            return true;
    return false;
}

/* The program whose folder is nearest above the file, and the path from there. */
static const struct format *home_of(const char *path, const char **inside)
{
    const struct format *found = NULL;
    *inside = filepath_name(path);
    for (const struct format *const *format = formats; *format; format++) {
        const struct agent_traits *traits = traits_of(*format);
        for (size_t i = 0; traits && traits->homes[i]; i++) {
            for (const char *at = path; (at = strstr(at, traits->homes[i])); at++) {
                if (!found || at + strlen(traits->homes[i]) > *inside) {
                    found = *format;
                    *inside = at + strlen(traits->homes[i]);
                }
            }
        }
    }
    return found;
}

/* The program whose ending the file has. `*length` is that of the ending, or else of any ".md". */
static const struct format *ending_of(const char *path, size_t *length)
{
    for (const struct format *const *format = formats; *format; format++) {
        const struct agent_traits *traits = traits_of(*format);
        for (size_t i = 0; traits && traits->endings[i]; i++) {
            *length = strlen(traits->endings[i]);
            if (format_has_suffix(path, traits->endings[i]))
                return *format;
        }
    }
    *length = format_has_suffix(path, ".md") ? strlen(".md") : 0;
    return NULL;
}

/* Skills, commands and rules have front matter of much the same kind. */
static bool is_something_else(const char *path)
{
    return format_has_suffix(path, "/SKILL.md") || format_has_suffix(path, ".instructions.md") ||
           format_has_suffix(path, ".prompt.md") || strstr(path, "/.claude/commands/") ||
           strstr(path, "/.claude/rules/");
}

enum fit agent_fits(const struct format *format, const char *path, const char *text)
{
    const char *inside;
    const struct format *owner = home_of(path, &inside);
    owner = owner ? owner : ending_of(path, &(size_t){0});
    if ((*path && !format_has_suffix(path, ".md")) || is_something_else(path) ||
        (owner && owner != format))
        return FIT_NO;
    /* Plug-ins and collections keep theirs in a plain agents folder. */
    bool gathered = strstr(path, "/agents/");
    if (!text)
        return owner || gathered ? FIT_PLACE : FIT_NO;
    AUTO_FRONT struct front front = front_read(text);
    if (!front.keys->child && format_among(" README.md AGENTS.md CLAUDE.md ", filepath_name(path)))
        return FIT_NO;
    if (owner)
        return FIT_PLACE;
    if (traits_of(format)->marked(front.keys))
        return gathered ? FIT_PLACE : FIT_CONTENT;
    if (!agent_has_key(front.keys, " name description tools "))
        return FIT_NO;
    return FIT_PERHAPS;
}

static char *name_from_path(const struct format *format, const char *path)
{
    const char *name;
    if (home_of(path, &name) != format || !traits_of(format)->named_by_path)
        name = filepath_name(path);
    size_t suffix;
    ending_of(name, &suffix);
    struct buf text = {0};
    text_adopt(&text, name, strlen(name) - suffix);
    return buf_take(&text);
}

static char *name_there(const struct agent_traits *traits, const char *name)
{
    if (!traits->slugs)
        return xstrdup(name);
    AUTO_FREE char *folded = text_folded(name);
    struct buf slug = {0};
    for (const char *c = folded; *c; c++) {
        if (isalnum((unsigned char)*c) || (unsigned char)*c >= 0x80)
            buf_char(&slug, *c);
        else if (slug.length && slug.data[slug.length - 1] != '-')
            buf_char(&slug, '-');
    }
    if (slug.length && slug.data[slug.length - 1] == '-')
        buf_cut(&slug, slug.length - 1);
    if (!slug.length)
        buf_put(&slug, "agent");
    return buf_take(&slug);
}

static void read_name(const struct intake *intake, cJSON *keys, cJSON *persona)
{
    const char *given = json_text_or(keys, "name", "");
    AUTO_FREE char *stem = name_from_path(intake->format, intake->path);
    AUTO_FREE char *name = adapt_name(text_blank(given) ? stem : given);
    AUTO_FREE char *written = name_there(intake->format->traits, name);
    json_set_text(persona, "name", name);
    /* Only a name that writing would not reproduce needs keeping. */
    if (text_blank(given) ? !json_get(keys, "name") && !text_same(written, name)
                          : !text_same(written, given))
        json_set_text(keys, "name", text_blank(given) ? name : given);
    else if (!text_blank(given))
        json_set(keys, "name", NULL);

    /* The programs require a description, so the name is written where there is none. */
    const char *description = json_text(keys, "description");
    if (description && !text_same(description, name))
        json_set_text(persona, "description", description);
    if (description)
        json_set(keys, "description", NULL);
}

static cJSON *holder_of(const struct agent_number *number, cJSON *keys)
{
    cJSON *holder = number->group ? json_get(json_get(keys, number->group), "body") : keys;
    return cJSON_IsObject(holder) ? holder : NULL;
}

static void read_numbers(const struct agent_traits *traits, cJSON *keys, cJSON *persona,
                         cJSON *notes)
{
    for (const struct agent_number *number = traits->numbers; number && number->field; number++) {
        cJSON *holder = holder_of(number, keys), *given = json_get(holder, number->key);
        if (!given || json_get(persona, number->field))
            continue;
        if (role_take_number(persona, number->field, given))
            json_remove(holder, given);
        else
            format_note(notes, "\"%s\" has a value that cannot be used here", number->key);
    }
}

/* Copilot takes a list, best first. */
static char *model_named(const struct agent_traits *traits, const cJSON *keys)
{
    const cJSON *model = json_get(keys, "model");
    const char *name = cJSON_GetStringValue(cJSON_IsArray(model) ? model->child : model);
    return text_blank(name) ? NULL : (traits->model_in ? traits->model_in : xstrdup)(name);
}

/* Read as a prompt, such a file would lose its restrictions. */
static bool has_broken_front(const struct front *front)
{
    if (front->keys->child || !text_starts(front->body, "---"))
        return false;
    for (const char *line = front->body;
         (line = strchr(line, '\n')) && !text_starts(++line, "---");) {
        AUTO_FREE char *key = xstrndup(line, strcspn(line, ":\n"));
        if (line[strlen(key)] == ':' &&
            format_among(" name description tools disallowedTools permission permissions ", key))
            return true;
    }
    return false;
}

/* Numbers and switches become such, but a name like 007 stays text. */
static void type_keys(cJSON *keys)
{
    AUTO_JSON cJSON *schema = json_object();
    cJSON *properties = json_object_at(schema, "properties");
    json_set_text(json_object_at(properties, "name"), "type", "string");
    json_set_text(json_object_at(properties, "description"), "type", "string");
    yaml_type(keys, schema);
}

bool agent_read(struct intake *intake, struct error *err)
{
    const struct agent_traits *traits = intake->format->traits;
    AUTO_FRONT struct front front = front_read(intake->text);
    if (!front_check(&front, err) || !agent_tools_check(front.keys, err))
        return false;
    if (has_broken_front(&front))
        return fail(err, "1: the front matter must hold only keys, and end with a line of ---");
    if (!front.keys->child && text_blank(front.body))
        return fail(err, "1: this file is empty");
    front_keep_comments(&front, intake->text);
    type_keys(front.keys);
    cJSON *persona = json_push(intake->documents, json_object());
    json_set_text(persona, "type", "persona");
    read_name(intake, front.keys, persona);
    AUTO_FREE char *model = model_named(traits, front.keys);
    if (model)
        json_set_text(persona, "model", model);
    read_numbers(traits, front.keys, persona, intake->notes);

    size_t length = strlen(front.body);
    while (length && isspace((unsigned char)front.body[length - 1]))
        length--;
    AUTO_FREE char *prompt = xformat("%.*s%s", (int)length, front.body, length ? "\n" : "");
    json_set_text(persona, "prompt", prompt);
    json_set(persona, "capabilities", agent_tools_read(front.keys, traits->words, intake->notes));

    AUTO_JSON cJSON *taken = json_object();
    JSON_EACH (value, front.keys) {
        if (format_among(" hooks mcpServers mcp-servers ", value->string))
            format_note(intake->notes, "\"%s\" is kept for export, and is never run",
                        value->string);
        if (format_among(" mcpServers mcp-servers ", value->string))
            mcp_keys_hide(&(struct mcp_keys){"", json_text(persona, "name"), intake->notes, taken},
                          value);
    }
    role_keep(persona, intake->format, front.keys);
    return true;
}

static void write_name(const struct agent_traits *traits, const struct outlet *outlet, cJSON *keys)
{
    /* An import adds the format's name to tell namesakes apart. */
    AUTO_FREE char *added = xformat("-%s", outlet->format->name);
    const char *own = outlet->doc->name;
    bool namesake = format_has_suffix(own, added);
    AUTO_FREE char *name = xstrndup(own, strlen(own) - (namesake ? strlen(added) : 0));
    AUTO_FREE char *written = name_there(traits, name);
    const char *given = json_text(outlet->extras, "name");
    AUTO_FREE char *imported = given ? adapt_name(given) : NULL;
    if (!json_get(keys, "name") || (given && !text_same(imported, name)))
        json_set_text(keys, "name", written);
    if (!text_blank(json_text(outlet->body, "description")))
        json_set_text(keys, "description", json_text(outlet->body, "description"));
    else if (!json_get(keys, "description"))
        json_set_text(keys, "description", name);
}

static void write_model(const struct agent_traits *traits, const struct outlet *outlet, cJSON *keys)
{
    const char *model = json_text(outlet->body, "model");
    AUTO_FREE char *imported = model_named(traits, keys);
    if (text_blank(model) || text_same(model, imported))
        return;
    AUTO_FREE char *theirs =
        traits->model_out ? traits->model_out(outlet->body, model) : xstrdup(model);
    if (theirs)
        json_set_text(keys, "model", theirs);
    else
        format_note(outlet->notes, "%s cannot express the model \"%s\"", outlet->format->name,
                    model);
}

static void write_numbers(const struct agent_traits *traits, const cJSON *body, cJSON *keys)
{
    const char *written = NULL;
    for (const struct agent_number *number = traits->numbers; number && number->field; number++) {
        cJSON *holder = holder_of(number, keys);
        if (holder && json_get(body, number->field) && !text_same(written, number->field)) {
            json_set(holder, number->key, json_copy(json_get(body, number->field)));
            written = number->field;
        }
    }
}

/* The file's own keys say more than a policy can, so they stand until the policy changes. */
static void write_policy(const struct agent_traits *traits, struct outlet *outlet, cJSON *keys)
{
    AUTO_JSON cJSON *imported = agent_tools_read(keys, traits->words, NULL);
    if (restriction_same(imported, outlet->policy)) {
        outlet->policy_kept = true;
        return;
    }
    AUTO_JSON cJSON *tighter = restriction_both(imported, outlet->policy);
    bool narrowed = restriction_same(tighter, outlet->policy);
    if (imported)
        format_note(outlet->notes, "the tool policy %s since the import, and replaces the file's",
                    narrowed ? "has narrowed" : "has widened");
    agent_tools_clear(keys, !narrowed);
    if (outlet->policy)
        traits->restrict_tools(outlet, keys);
}

void agent_write(struct outlet *outlet)
{
    const struct agent_traits *traits = outlet->format->traits;
    AUTO_JSON cJSON *rest =
        cJSON_IsObject(outlet->extras) ? json_copy(outlet->extras) : json_object();
    write_name(traits, outlet, rest);
    write_model(traits, outlet, rest);
    write_numbers(traits, outlet->body, rest);
    write_policy(traits, outlet, rest);

    AUTO_JSON cJSON *keys = json_object();
    json_set(keys, "name", json_copy(json_get(rest, "name")));
    json_set(keys, "description", json_copy(json_get(rest, "description")));
    JSON_EACH (value, rest)
        json_set(keys, value->string, json_copy(value));
    front_write_commented(&outlet->text, keys, outlet->prompt);
    if (traits->longest_prompt && text_characters(outlet->prompt) > traits->longest_prompt)
        format_note(outlet->notes, "the prompt is longer than the %zu characters that %s takes",
                    traits->longest_prompt, outlet->format->name);
}
