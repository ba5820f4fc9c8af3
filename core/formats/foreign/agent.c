#include "core/formats/foreign/agent.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/adapt.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/mcp_keys.h"
#include "core/formats/restriction.h"
#include "core/formats/yaml.h"

static const struct home {
    const char *folder;
    const struct format *format;
} homes[] = {
    {"/.claude/agents/", &claude_agent_format},     {"/.opencode/agents/", &opencode_agent_format},
    {"/.opencode/agent/", &opencode_agent_format},  {"/opencode/agents/", &opencode_agent_format},
    {"/opencode/agent/", &opencode_agent_format},   {"/.github/agents/", &copilot_agent_format},
    {"/.github/chatmodes/", &copilot_agent_format}, {"/.copilot/agents/", &copilot_agent_format},
};

static const char *const copilot_suffixes[] = {".agent.md", ".chatmode.md"};

bool agent_among(const char *spaced, const char *word)
{
    AUTO_FREE char *sought = xformat(" %s ", word ? word : "");
    return strstr(spaced, sought);
}

bool agent_has_key(const cJSON *keys, const char *spaced)
{
    JSON_EACH (value, keys)
        if (agent_among(spaced, value->string))
            return true;
    return false;
}

/* The program whose folder is nearest above the file, and the path from there. */
static const struct format *home_of(const char *path, const char **inside)
{
    const struct format *format = NULL;
    *inside = format_base_name(path);
    for (const char *at = path; (at = strchr(at, '/')); at++) {
        for (size_t i = 0; i < COUNT(homes); i++) {
            if (text_starts(at, homes[i].folder)) {
                format = homes[i].format;
                *inside = at + strlen(homes[i].folder);
            }
        }
    }
    return format;
}

static size_t copilot_suffix(const char *path)
{
    for (size_t i = 0; i < COUNT(copilot_suffixes); i++)
        if (format_has_suffix(path, copilot_suffixes[i]))
            return strlen(copilot_suffixes[i]);
    return 0;
}

/* Skills, commands and rules have front matter of much the same kind. */
static bool is_something_else(const char *path)
{
    return format_has_suffix(path, "/SKILL.md") || format_has_suffix(path, ".instructions.md") ||
           format_has_suffix(path, ".prompt.md") || strstr(path, "/.claude/commands/") ||
           strstr(path, "/.claude/rules/");
}

enum fit agent_fits(const struct dialect *dialect, const char *path, const char *text)
{
    const char *inside;
    const struct format *owner = home_of(path, &inside);
    if (!owner && copilot_suffix(path))
        owner = &copilot_agent_format;
    if ((*path && !format_has_suffix(path, ".md")) || is_something_else(path) ||
        (owner && owner != dialect->format))
        return FIT_NO;
    /* Plug-ins and collections keep theirs in a plain agents folder. */
    bool gathered = strstr(path, "/agents/");
    if (!text)
        return owner || gathered ? FIT_PLACE : FIT_NO;
    AUTO_FRONT struct front front = front_read(text);
    if (!front.keys->child &&
        agent_among(" README.md AGENTS.md CLAUDE.md ", format_base_name(path)))
        return FIT_NO;
    if (owner)
        return FIT_PLACE;
    if (dialect->marked(front.keys))
        return gathered ? FIT_PLACE : FIT_CONTENT;
    if (!agent_has_key(front.keys, " name description tools "))
        return FIT_NO;
    return FIT_PERHAPS;
}

static char *name_from_path(const struct dialect *dialect, const char *path)
{
    const char *name;
    if (home_of(path, &name) != dialect->format || !dialect->named_by_path)
        name = format_base_name(path);
    size_t suffix = MAX(copilot_suffix(name), format_has_suffix(name, ".md") ? strlen(".md") : 0);
    struct buf text = {0};
    text_adopt(&text, name, strlen(name) - suffix);
    return buf_take(&text);
}

static char *name_there(const struct dialect *dialect, const char *name)
{
    if (!dialect->slugs)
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

static void read_name(const struct dialect *dialect, const char *path, cJSON *keys, cJSON *persona)
{
    const char *given = json_text_or(keys, "name", "");
    AUTO_FREE char *stem = name_from_path(dialect, path);
    AUTO_FREE char *name = adapt_name(text_blank(given) ? stem : given);
    AUTO_FREE char *written = name_there(dialect, name);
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

static void read_numbers(const struct dialect *dialect, cJSON *keys, cJSON *persona, cJSON *notes)
{
    for (const struct agent_number *number = dialect->numbers; number && number->field; number++) {
        const cJSON *schema = schema_property(doctype_schema(persona_type), number->field);
        cJSON *holder = holder_of(number, keys), *given = json_get(holder, number->key);
        if (!given || json_get(persona, number->field))
            continue;
        double value = json_number(holder, number->key, -1);
        if (value >= json_number(schema, "minimum", 0) &&
            value <= json_number(schema, "maximum", 0) &&
            (!text_same(json_text(schema, "type"), "integer") || value == (double)(long)value)) {
            json_set(persona, number->field, json_copy(given));
            json_remove(holder, given);
        } else {
            format_note(notes, "\"%s\" has a value that cannot be used here", number->key);
        }
    }
}

/* Copilot takes a list, best first. */
static char *model_named(const struct dialect *dialect, const cJSON *keys)
{
    const cJSON *model = json_get(keys, "model");
    const char *name = cJSON_GetStringValue(cJSON_IsArray(model) ? model->child : model);
    return text_blank(name) ? NULL : dialect->model_in(name);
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
            agent_among(" name description tools disallowedTools permission permissions ", key))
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

bool agent_read(const struct dialect *dialect, struct intake *intake, struct error *err)
{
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
    read_name(dialect, intake->path, front.keys, persona);
    AUTO_FREE char *model = model_named(dialect, front.keys);
    if (model)
        json_set_text(persona, "model", model);
    read_numbers(dialect, front.keys, persona, intake->notes);

    size_t length = strlen(front.body);
    while (length && isspace((unsigned char)front.body[length - 1]))
        length--;
    AUTO_FREE char *prompt = xformat("%.*s%s", (int)length, front.body, length ? "\n" : "");
    json_set_text(persona, "prompt", prompt);
    json_set(persona, "capabilities", agent_tools_read(front.keys, dialect->words, intake->notes));

    AUTO_JSON cJSON *taken = json_object();
    JSON_EACH (value, front.keys) {
        if (agent_among(" hooks mcpServers mcp-servers ", value->string))
            format_note(intake->notes, "\"%s\" is kept for export, and is never run",
                        value->string);
        if (agent_among(" mcpServers mcp-servers ", value->string))
            mcp_keys_hide(&(struct mcp_keys){"", json_text(persona, "name"), intake->notes, taken},
                          value);
    }
    if (front.keys->child)
        json_set(json_object_at(persona, "extras"), dialect->format->name, json_copy(front.keys));
    return true;
}

static void write_name(const struct dialect *dialect, const struct outlet *outlet, cJSON *keys)
{
    /* An import adds the format's name to tell namesakes apart. */
    AUTO_FREE char *added = xformat("-%s", dialect->format->name);
    const char *own = outlet->doc->name;
    bool namesake = format_has_suffix(own, added);
    AUTO_FREE char *name = xstrndup(own, strlen(own) - (namesake ? strlen(added) : 0));
    AUTO_FREE char *written = name_there(dialect, name);
    const char *given = json_text(outlet->extras, "name");
    AUTO_FREE char *imported = given ? adapt_name(given) : NULL;
    if (!json_get(keys, "name") || (given && !text_same(imported, name)))
        json_set_text(keys, "name", written);
    if (!text_blank(json_text(outlet->body, "description")))
        json_set_text(keys, "description", json_text(outlet->body, "description"));
    else if (!json_get(keys, "description"))
        json_set_text(keys, "description", name);
}

static void write_model(const struct dialect *dialect, const struct outlet *outlet, cJSON *keys)
{
    const char *model = json_text(outlet->body, "model");
    AUTO_FREE char *imported = model_named(dialect, keys);
    if (text_blank(model) || text_same(model, imported))
        return;
    AUTO_FREE char *theirs = dialect->model_out(outlet->body, model);
    if (theirs)
        json_set_text(keys, "model", theirs);
    else
        format_note(outlet->notes, "%s cannot express the model \"%s\"", dialect->format->name,
                    model);
}

static void write_numbers(const struct dialect *dialect, const cJSON *body, cJSON *keys)
{
    const char *written = NULL;
    for (const struct agent_number *number = dialect->numbers; number && number->field; number++) {
        cJSON *holder = holder_of(number, keys);
        if (holder && json_get(body, number->field) && !text_same(written, number->field)) {
            json_set(holder, number->key, json_copy(json_get(body, number->field)));
            written = number->field;
        }
    }
}

/* The file's own keys say more than a policy can, so they stand until the policy changes. */
static void write_policy(const struct dialect *dialect, struct outlet *outlet, cJSON *keys)
{
    AUTO_JSON cJSON *imported = agent_tools_read(keys, dialect->words, NULL);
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
        dialect->restrict_tools(outlet, keys);
}

void agent_write(const struct dialect *dialect, struct outlet *outlet)
{
    AUTO_JSON cJSON *rest =
        cJSON_IsObject(outlet->extras) ? json_copy(outlet->extras) : json_object();
    write_name(dialect, outlet, rest);
    write_model(dialect, outlet, rest);
    write_numbers(dialect, outlet->body, rest);
    write_policy(dialect, outlet, rest);

    AUTO_JSON cJSON *keys = json_object();
    json_set(keys, "name", json_copy(json_get(rest, "name")));
    json_set(keys, "description", json_copy(json_get(rest, "description")));
    JSON_EACH (value, rest)
        json_set(keys, value->string, json_copy(value));
    front_write_commented(&outlet->text, keys, outlet->prompt);
}
