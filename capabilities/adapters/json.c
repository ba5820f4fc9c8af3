#include "capabilities/functioncalls/aside.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/json_size.h"

enum { MOST_KEYS_NAMED = 30 };

static cJSON *read_json(const cJSON *arguments, const char *key, struct error *err)
{
    const char *text = json_text(arguments, key);
    cJSON *tree = json_size_check(text, strlen(text), err) ? json_parse(text, err) : NULL;
    if (!tree)
        error_prefix(err, "%s", key);
    return tree;
}

/* Reads .name, [0] or ["a.b"], and moves past it. */
static char *next_step(const char **path)
{
    const char *at = *path + (**path == '.');
    if (*at != '[') {
        *path = at + strcspn(at, ".[");
        return xstrndup(at, (size_t)(*path - at));
    }
    bool quoted = at[1] == '"' || at[1] == '\'';
    const char *start = at + 1 + quoted;
    size_t length = strcspn(start, quoted ? (char[]){at[1], '\0'} : "]");
    *path = start + length + strspn(start + length, "\"']");
    return xstrndup(start, length);
}

/* A negative position counts from the end. */
static const cJSON *child_at(const cJSON *parent, const char *step)
{
    if (!cJSON_IsArray(parent))
        return json_get(parent, step);
    char *end;
    long position = strtol(step, &end, 10), count = (long)json_count(parent);
    position += position < 0 ? count : 0;
    return *end || end == step || position < 0 || position >= count
               ? NULL
               : cJSON_GetArrayItem(parent, (int)position);
}

static void explain_missing(const cJSON *parent, const char *step, struct error *err)
{
    AUTO_BUF struct buf keys = {0};
    size_t named = 0;
    JSON_EACH (member, cJSON_IsObject(parent) ? parent : NULL)
        if (named++ < MOST_KEYS_NAMED)
            buf_join(&keys, ", ", member->string);
    if (cJSON_IsArray(parent))
        error_set(err, "there is no item \"%.60s\" in a list of %zu", step, json_count(parent));
    else
        error_set(err, "there is no \"%.60s\"%s%s", step, named ? "; the keys there are " : "",
                  buf_text(&keys));
}

static cJSON *pick(const cJSON *node, const char *path, struct error *err)
{
    if (!*path || text_same(path, "."))
        return json_copy(node);
    AUTO_FREE char *step = next_step(&path);
    if (!*step || text_same(step, "*")) {
        cJSON *all = json_array();
        JSON_EACH (child, node)
            json_push(all, pick(child, path, NULL));
        return all;
    }
    const cJSON *child = child_at(node, step);
    if (!child && err)
        explain_missing(node, step, err);
    return child ? pick(child, path, err) : NULL;
}

static bool get(struct aside *aside, struct error *err)
{
    AUTO_JSON cJSON *tree = read_json(aside->arguments, "json", err);
    const char *path = json_text(aside->arguments, "path");
    path += *path == '$' && strchr(".[", path[1]);
    return tree && json_set(aside->result, "value", pick(tree, path, err));
}

static bool format(struct aside *aside, struct error *err)
{
    AUTO_JSON cJSON *tree = read_json(aside->arguments, "json", err);
    if (!tree)
        return false;
    AUTO_FREE char *text =
        json_true(aside->arguments, "compact") ? json_print(tree) : json_pretty(tree);
    json_set_text(aside->result, "text", text);
    return true;
}

static bool check(struct aside *aside, struct error *err)
{
    bool given = json_get(aside->arguments, "schema");
    AUTO_JSON cJSON *schema = given ? read_json(aside->arguments, "schema", err) : NULL;
    if (given && !schema)
        return false;
    if (!schema_is_checkable(schema, err))
        return fail_in(err, "schema");
    struct error fault;
    AUTO_JSON cJSON *tree = read_json(aside->arguments, "json", &fault);
    bool valid = tree && schema_check(schema, tree, "", NULL, &fault);
    json_set_bool(aside->result, "valid", valid);
    if (!valid)
        json_set_text(aside->result, "problem", fault.text);
    return true;
}

static bool run_get(struct call *call, struct error *err)
{
    return aside_run(call, get, NULL);
}

static bool run_format(struct call *call, struct error *err)
{
    return aside_run(call, format, NULL);
}

static bool run_check(struct call *call, struct error *err)
{
    return aside_run(call, check, NULL);
}

const struct toolset json_tools = {
    "seeds/tools/json",
    (const struct executor[]){
        {"json.get", run_get}, {"json.format", run_format}, {"json.check", run_check}, {0}},
};
