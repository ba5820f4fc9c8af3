/* Templates for llm: YAML whose `system` and `prompt` have Python's $variables. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/role.h"
#include "core/formats/restriction.h"
#include "core/formats/yaml.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
/* In the extras: the names that are variables. Any other dollar sign is a plain one. */
#define VARIABLES "$"

enum { MOST_VARIABLES = 100 };

static const char *const sampling[] = {"temperature", "top_p", "max_tokens"};

/* By its lines, so that a template with a slip in it is still recognised, and reported. */
static bool has_key(const char *text, const char *key)
{
    for (const char *at = text; (at = strstr(at, key)); at++)
        if (at == text || at[-1] == '\n')
            return true;
    return false;
}

static bool is_bare_text(const char *text)
{
    struct error err;
    AUTO_JSON cJSON *trees = yaml_read(text, strlen(text), &err);
    return json_count(trees) == 1 && cJSON_IsString(trees->child);
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    if (*path && !format_has_suffix(path, ".yaml") && !format_has_suffix(path, ".yml"))
        return FIT_NO;
    bool placed = role_is_in(path, "templates");
    if (!text)
        return placed ? FIT_PLACE : FIT_NO;
    if (has_key(text, "type:"))
        return FIT_NO;
    /* A name and a prompt alone are likelier one of our personas that lacks its type. */
    bool marked =
        has_key(text, "system:") ||
        (has_key(text, "prompt:") && (placed || !has_key(text, "name:") || strstr(text, "$input")));
    if (marked || ((placed || strstr(text, "$input")) && *path && is_bare_text(text)))
        return placed ? FIT_PLACE : FIT_CONTENT;
    return strstr(path, "/io.datasette.llm/templates/") ? FIT_PLACE : FIT_NO;
}

/* The name in $name or ${name}, given what follows the dollar sign. NULL if there is none. */
static char *variable_at(const char *text)
{
    const char *name = text + (*text == '{');
    size_t length = strspn(name, NAME_LETTERS);
    bool valid = length && !isdigit((unsigned char)*name) && (name == text || name[length] == '}');
    return valid ? xstrndup(name, length) : NULL;
}

static char *unescaped(const char *text, cJSON *variables)
{
    struct buf plain = {0};
    size_t count = json_count(variables);
    for (const char *at = text; *at && count <= MOST_VARIABLES; at++) {
        buf_char(&plain, *at);
        AUTO_FREE char *name = *at == '$' ? variable_at(at + 1) : NULL;
        if (name && !json_find(variables, name)) {
            json_push(variables, json_string(name));
            count++;
        }
        at += text_starts(at, "$$");
    }
    return buf_take(&plain);
}

static void set_escaped(cJSON *keys, const char *key, const char *text, const cJSON *variables)
{
    AUTO_BUF struct buf escaped = {0};
    for (const char *at = text; *at; at++) {
        buf_char(&escaped, *at);
        AUTO_FREE char *name = *at == '$' ? variable_at(at + 1) : NULL;
        if (*at == '$' && !(name && json_find(variables, name)))
            buf_char(&escaped, '$');
    }
    json_set_text(keys, key, buf_text(&escaped));
}

/* What a template's `prompt` adds to the persona's. One that only passes the message adds none. */
static const char *instructions_in(const char *prompt)
{
    return text_same(prompt, "$input") || text_same(prompt, "${input}") ? "" : prompt;
}

/* Removes the key, and gives its text without escapes. NULL if it is not text. */
static char *take_text(cJSON *keys, const char *key, cJSON *variables, struct error *err)
{
    cJSON *item = json_get(keys, key);
    if (item && !cJSON_IsString(item)) {
        error_set(err, "%d: \"%s\" must be text", yaml_line(item), key);
        return NULL;
    }
    AUTO_FREE char *text = text_trimmed(json_text_or(keys, key, ""));
    if (item)
        yaml_type(item, NULL);
    char *plain = unescaped(cJSON_IsNull(item) ? "" : text, variables);
    json_remove(keys, item);
    return plain;
}

static void note_unused(cJSON *notes, const cJSON *keys)
{
    static const char *const unused[] = {"functions",   "fragments",        "system_fragments",
                                         "attachments", "attachment_types", "schema_object"};
    for (size_t i = 0; i < COUNT(unused); i++)
        if (json_get(keys, unused[i]))
            format_note(notes, "\"%s\" is kept for export, and never run, fetched or sent",
                        unused[i]);
    AUTO_BUF struct buf names = {0};
    json_join(&names, json_get(keys, VARIABLES), ", $");
    if (names.length)
        format_note(notes, "llm fills in $%s; here that stays as written", names.data);
}

/* Without its escape, a plain $$name looks like the variable $name. */
static void note_confusion(cJSON *notes, const char *text, const cJSON *variables)
{
    for (const char *at = text; (at = strstr(at, "$$")); at += 2) {
        AUTO_FREE char *name = variable_at(at + 2);
        if (name && json_find(variables, name))
            format_note(notes, "it has both $$%s and $%s, and an export makes both the variable",
                        name, name);
    }
}

static void take_settings(cJSON *body, cJSON *keys)
{
    yaml_type(keys, NULL);
    if (!text_blank(json_text(keys, "model")))
        json_set_text(body, "model", json_text(keys, "model"));
    cJSON *options = json_get(keys, "options");
    for (size_t i = 0; i < COUNT(sampling); i++)
        role_move_number(body, sampling[i], options);
    if (cJSON_IsObject(options) && !options->child)
        json_remove(keys, options);
    if (json_get(keys, "tools") && !cJSON_IsNull(json_get(keys, "tools")))
        json_set(body, "capabilities", role_allowing(json_get(keys, "tools")));
}

static bool read_template(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *trees = yaml_read(intake->text, strlen(intake->text), err);
    if (json_count(trees) != 1 || cJSON_IsArray(trees->child))
        return trees && fail(err, "1: a template is one set of keys, or one text");
    cJSON *keys = trees->child;
    if (cJSON_IsString(keys))
        json_set_text(keys = json_push(trees, json_object()), "prompt", trees->child->valuestring);
    else
        role_keep_comments(keys, intake->text, strlen(intake->text));

    AUTO_JSON cJSON *variables = json_array();
    AUTO_FREE char *system = take_text(keys, "system", variables, err);
    AUTO_FREE char *prompt = take_text(keys, "prompt", variables, err);
    if (!system || !prompt || !front_check_tools(json_get(keys, "tools"), err))
        return false;
    if (json_count(variables) > MOST_VARIABLES)
        return fail(err, "1: more $variables than the limit of %d", MOST_VARIABLES);
    AUTO_FREE char *stem = role_stem(intake->path);
    cJSON *body = role_add(intake, *stem ? stem : json_text_or(keys, "name", ""), system,
                           instructions_in(prompt));
    take_settings(body, keys);
    if (*prompt)
        json_set_text(keys, "prompt", prompt);
    if (variables->child)
        json_set(keys, VARIABLES, json_copy(variables));
    note_unused(intake->notes, keys);
    note_confusion(intake->notes, intake->text, variables);
    role_keep(body, intake->format, keys);
    return true;
}

static void put_texts(struct outlet *outlet, cJSON *keys)
{
    const cJSON *variables = json_get(outlet->extras, VARIABLES);
    const char *prompt = json_text_or(outlet->extras, "prompt", "");
    AUTO_FREE char *system = role_without_tail(outlet, instructions_in(prompt));
    json_set(keys, VARIABLES, NULL);
    json_set(keys, "prompt", NULL);
    if (!system) {
        format_note(outlet->notes, "the text that came from the template's \"prompt\" has "
                                   "changed, so all of it is written under \"system\"");
        system = text_trimmed(outlet->prompt);
        prompt = "";
    }
    if (*system || !*prompt)
        set_escaped(keys, "system", system, variables);
    if (*prompt)
        set_escaped(keys, "prompt", prompt, variables);
}

/* llm refuses a tool that it lacks, so only those that the template came with are written. */
static void put_tools(struct outlet *outlet, cJSON *keys)
{
    if (!outlet->policy)
        return;
    AUTO_JSON cJSON *listed = role_allowing(json_get(keys, "tools"));
    AUTO_JSON cJSON *both = restriction_both(listed, outlet->policy);
    bool adds_functions = json_get(keys, "functions") && !json_get(keys, "tools");
    outlet->policy_kept =
        !adds_functions && text_same(json_text(outlet->policy, "mode"), "allow") &&
        json_count(json_get(both, "tools")) == json_count(json_get(outlet->policy, "tools"));
    if (outlet->policy_kept || json_get(keys, "tools"))
        json_set(keys, "tools", json_copy(json_get(both, "tools")));
}

static void write_template(struct outlet *outlet)
{
    AUTO_JSON cJSON *keys = role_kept(outlet);
    role_write_comments(&outlet->text, keys);
    if (!text_blank(json_text(outlet->body, "model")))
        json_set_text(keys, "model", json_text(outlet->body, "model"));
    for (size_t i = 0; i < COUNT(sampling); i++) {
        const cJSON *value = json_get(outlet->body, sampling[i]);
        if (value && !cJSON_IsObject(json_get(keys, "options")))
            json_set(keys, "options", json_object());
        if (value)
            json_set(json_get(keys, "options"), sampling[i], json_copy(value));
    }
    put_tools(outlet, keys);
    put_texts(outlet, keys);
    if (json_get(keys, "functions"))
        format_note(outlet->notes, "llm will run the Python under \"functions\"");
    yaml_write(&outlet->text, keys);
}

const struct format llm_template_format = {"llm-template",
                                           fits,
                                           read_template,
                                           write_template,
                                           .expresses = " model temperature top_p max_tokens ",
                                           .file_name = "templates/%s.yaml"};
