/* aichat's roles: Markdown with a few optional keys, or the older list in roles.yaml. */
#include <strings.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/role.h"
#include "core/formats/yaml.h"

static const char *const sampling[] = {"temperature", "top_p"};

/* aichat has no way to escape these. */
static const struct {
    const char *mark, *effect;
} marks[] = {
    {"__INPUT__", "puts the user's message in place of __INPUT__, and sends no system prompt"},
    {"### INPUT:", "sends the sections from \"### INPUT:\" on as example turns"},
    {"{{__", "fills in its own variables, such as {{__os__}}"},
};

static bool is_list(const char *path, const char *text)
{
    return (format_has_suffix(path, ".yaml") || format_has_suffix(path, ".yml")) &&
           (!text || ((text_starts(text, "- ") || strstr(text, "\n- ")) && strstr(text, "name:") &&
                      strstr(text, " prompt:")));
}

static bool has_marks(const char *text)
{
    AUTO_FRONT struct front front = front_read(text);
    if (json_get(front.keys, "use_tools"))
        return true;
    if (json_get(front.keys, "description") || json_get(front.keys, "name"))
        return false;
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(front.body, marks[i].mark))
            return true;
    const char *model = json_text_or(front.keys, "model", "");
    size_t own = model[strcspn(model, ":/")] == ':';
    for (size_t i = 0; i < COUNT(sampling); i++)
        own += json_get(front.keys, sampling[i]) != NULL;
    return own && own == json_count(front.keys);
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    const char *base = filepath_name(path);
    if (text_starts(base, "roles.") && is_list(path, text))
        return FIT_PLACE;
    if (*path && !format_has_suffix(path, ".md"))
        return FIT_NO;
    if ((role_is_in(path, "roles") && strcasecmp(base, "README.md") != 0) ||
        (*base == '%' && format_has_suffix(path, "%.md")))
        return FIT_PLACE;
    return !text ? FIT_NO : has_marks(text) ? FIT_CONTENT : FIT_PERHAPS;
}

static void note_marks(cJSON *notes, const char *prompt, const char *contrast)
{
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(prompt, marks[i].mark))
            format_note(notes, "aichat %s; %s", marks[i].effect, contrast);
}

/* aichat writes a model as CLIENT:MODEL. */
static const char *past_client(const char *model)
{
    return strchr(model, ':') ? strchr(model, ':') + 1 : model;
}

static void add_role(struct intake *intake, const char *name, const char *prompt, cJSON *keys)
{
    cJSON *body = role_add(intake, name, prompt, "");
    note_marks(intake->notes, prompt, "here that stays as written");
    yaml_type(keys, NULL);
    if (!text_blank(json_text(keys, "model")))
        json_set_text(body, "model", past_client(json_text(keys, "model")));
    for (size_t i = 0; i < COUNT(sampling); i++)
        role_move_number(body, sampling[i], keys);
    const cJSON *tools = json_get(keys, "use_tools");
    if (tools && !cJSON_IsNull(tools) && !text_same(json_text(keys, "use_tools"), "all")) {
        AUTO_JSON cJSON *names = front_list(tools);
        json_set(body, "capabilities", role_allowing(names));
        json_set(keys, "use_tools", NULL);
    }
    role_keep(body, intake->format, keys);
}

static bool read_list(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *trees = yaml_read(intake->text, strlen(intake->text), err);
    if (json_count(trees) != 1 || !cJSON_IsArray(trees->child))
        return trees && fail(err, "1: this must be one list of roles");
    JSON_EACH (role, trees->child) {
        if (!json_text(role, "name") || (json_get(role, "prompt") && !json_text(role, "prompt")))
            return fail(err, "%d: a role's name and prompt must be text", yaml_line(role));
        if (!front_check_tools(json_get(role, "use_tools"), err))
            return false;
        AUTO_FREE char *name = xstrdup(json_text(role, "name"));
        AUTO_FREE char *prompt = xstrdup(json_text_or(role, "prompt", ""));
        json_set(role, "name", NULL);
        json_set(role, "prompt", NULL);
        add_role(intake, name, prompt, role);
    }
    return true;
}

static bool read_role(struct intake *intake, struct error *err)
{
    if (is_list(intake->path, intake->text))
        return read_list(intake, err);
    AUTO_FRONT struct front front = front_read(intake->text);
    if (!front_check(&front, err) || !front_check_tools(json_get(front.keys, "use_tools"), err))
        return false;
    AUTO_FREE char *name = role_stem(intake->path);
    role_keep_comments(front.keys, intake->text, (size_t)(front.body - intake->text));
    add_role(intake, name, front.body, front.keys);
    return true;
}

static void put_model(struct outlet *outlet, cJSON *keys)
{
    const char *model = json_text(outlet->body, "model"), *was = json_text_or(keys, "model", "");
    if (text_blank(model) || text_same(model, was))
        return;
    AUTO_FREE char *id = xformat("%.*s%s", (int)(past_client(was) - was), was, model);
    json_set(keys, "model", past_client(was) == was ? NULL : json_string(id));
    if (!json_get(keys, "model"))
        format_note(outlet->notes,
                    "the model is left out, since aichat needs its own name for the provider; "
                    "run it with -m CLIENT:%s",
                    model);
}

static void put_tools(struct outlet *outlet, cJSON *keys)
{
    if (!outlet->policy)
        return;
    const cJSON *tools = json_get(outlet->policy, "tools");
    outlet->policy_kept =
        text_same(json_text(outlet->policy, "mode"), "allow") && !json_find(tools, "all");
    JSON_EACH (tool, tools)
        outlet->policy_kept = outlet->policy_kept && !strchr(tool->valuestring, ',');
    AUTO_BUF struct buf names = {0};
    json_join(&names, tools, ",");
    json_set(keys, "use_tools", outlet->policy_kept ? json_string(buf_text(&names)) : NULL);
}

/* As JSON, which is YAML, with no run of three hyphens. */
static void put_escaped(struct buf *out, const cJSON *keys)
{
    AUTO_FREE char *json = json_print(keys);
    for (const char *at = json; *at; at++)
        if (text_starts(at, "---"))
            buf_put(out, "\\u002d");
        else
            buf_char(out, *at);
    buf_char(out, '\n');
}

/*
 * aichat takes whatever lies between the first two runs of hyphens, anywhere, for its keys.
 * Comments without keys would be read back as part of the prompt.
 */
static void put_file(struct buf *out, const cJSON *keys, const char *prompt)
{
    AUTO_BUF struct buf yaml = {0};
    AUTO_JSON cJSON *plain = json_copy(keys);
    role_write_comments(&yaml, plain);
    if (json_first(plain))
        yaml_write(&yaml, plain);
    if (strstr(buf_text(&yaml), "---") || (yaml.length && !json_first(plain))) {
        buf_cut(&yaml, 0);
        put_escaped(&yaml, keys);
    }
    if (yaml.length || strstr(prompt, "---") || !*prompt)
        buf_format(out, "---\n%s---\n", buf_text(&yaml));
    if (*prompt)
        buf_format(out, "%s\n", prompt);
}

static void write_role(struct outlet *outlet)
{
    AUTO_JSON cJSON *keys = role_kept(outlet);
    AUTO_FREE char *prompt = text_trimmed(outlet->prompt);
    put_model(outlet, keys);
    for (size_t i = 0; i < COUNT(sampling); i++)
        if (json_get(outlet->body, sampling[i]))
            json_set(keys, sampling[i], json_copy(json_get(outlet->body, sampling[i])));
    put_tools(outlet, keys);
    note_marks(outlet->notes, prompt, "a role cannot say that it is plain text");
    put_file(&outlet->text, keys, prompt);
}

const struct format aichat_role_format = {"aichat-role",
                                          fits,
                                          read_role,
                                          write_role,
                                          .expresses = " model temperature top_p ",
                                          .file_name = "roles/%s.md"};
