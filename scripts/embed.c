/*
 * embed FILE.yaml... > assets.c
 *
 * Turns the built-in YAML into the table in core/base/assets.h. Doing so at build time keeps a
 * YAML parse out of every start, and makes a broken seed a build error.
 */
#include <stdio.h>

#include "capabilities/watches/metrics.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"
#include "core/providers/kinds.h"
#include "panels/roster.h"

static VEC(char *) rows;

static void put_bytes(struct buf *row, const char *bytes, size_t length)
{
    buf_put(row, ", (const char[]){");
    for (size_t i = 0; i < length; i++)
        buf_format(row, "%s'\\%o',", i % 16 ? "" : "\n", (unsigned char)bytes[i]);
    buf_put(row, "0}");
}

static void add_asset(const char *name, const cJSON *tree, const struct buf *heads)
{
    AUTO_FREE char *json = json_print(tree);
    struct buf row = {0};
    buf_format(&row, "\"%s\"", name);
    put_bytes(&row, json, strlen(json));
    if (heads->length)
        put_bytes(&row, heads->data, heads->length);
    VEC_PUSH(rows, buf_take(&row));
}

/* Each contract is an asset of its own, since a request needs only those that it offers. */
static bool hoist_contracts(cJSON *declarations, struct buf *heads, struct error *err)
{
    const char *scope = json_text_or(declarations, "scope", "");
    buf_add(heads, scope, strlen(scope) + 1);
    JSON_EACH (tool, json_get(declarations, "tools")) {
        const char *name = json_text_or(tool, "name", "");
        AUTO_FREE char *consequence = xformat(" %s ", json_text_or(tool, "consequence", ""));
        if (!json_get(json_get(tool, "parameters"), "properties"))
            return fail(err, " tool \"%s\" declares no parameters", name);
        if (!strstr(" routine consequential grave ", consequence))
            return fail(err, " tool \"%s\" declares no consequence", name);
        AUTO_FREE char *asset = xformat("tools/%s", name);
        add_asset(asset, tool, &(struct buf){0});
        buf_add(heads, name, strlen(name) + 1);
    }
    json_set(declarations, "tools", NULL);
    return true;
}

static bool add_tools(const char *name, cJSON *declarations, struct error *err)
{
    AUTO_BUF struct buf heads = {0};
    if (!hoist_contracts(declarations, &heads, err))
        return false;
    add_asset(name, declarations, &heads);
    return true;
}

/* A copy in which {key} is that member of the row. A text of nothing else takes any value. */
static cJSON *filled(const cJSON *node, const cJSON *row)
{
    if (cJSON_IsObject(node) || cJSON_IsArray(node)) {
        cJSON *copy = cJSON_IsArray(node) ? json_array() : json_object();
        JSON_EACH (child, node) {
            if (child->string)
                json_set(copy, child->string, filled(child, row));
            else
                json_push(copy, filled(child, row));
        }
        return copy;
    }
    if (!cJSON_IsString(node))
        return json_copy(node);
    AUTO_BUF struct buf text = {0};
    buf_put(&text, node->valuestring);
    JSON_EACH (value, row) {
        AUTO_FREE char *key = xformat("{%s}", value->string);
        if (text_same(node->valuestring, key))
            return json_copy(value);
        for (const char *at; cJSON_IsString(value) && (at = strstr(buf_text(&text), key));)
            buf_splice(&text, (size_t)(at - text.data), strlen(key), value->valuestring,
                       strlen(value->valuestring));
    }
    return json_string(buf_text(&text));
}

/* Each row becomes the seed NAME/TYPE. */
static bool add_tabs(const char *name, const cJSON *seed, struct error *err)
{
    JSON_EACH (row, json_get(seed, "tabs")) {
        AUTO_FREE char *own = xformat("%s/%s", name, json_text_or(row, "type", ""));
        AUTO_JSON cJSON *page = json_object();
        json_set(page, "scope", json_copy(json_get(row, "scope")));
        json_set(page, "title", json_copy(json_get(row, "title")));
        json_set(page, "opened_by", json_copy(json_get(row, "opened_by")));
        json_set(page, "briefing", filled(json_get(seed, "briefing"), row));
        json_set(page, "tools", filled(json_get(seed, "tools"), row));
        if (!add_tools(own, page, err))
            return false;
    }
    return true;
}

#define NAME_FIRST(name, ...) name,
#define NAME_SECOND(ops, name, ...) name,
#define VIEW_NAME(ops, id, ...) ROSTER_VIEW_NAME(id),

/* Replaces each `enum: {rows: TABLE, but: NAME}` with the names in that table of the C. */
static bool list_rows(cJSON *node, struct error *err)
{
    JSON_EACH (child, node)
        if (!list_rows(child, err))
            return false;
    const cJSON *wanted = json_get(node, "enum");
    const char *title = json_text(wanted, "rows");
    if (!title)
        return true;
    const struct {
        const char *title, *const *names;
    } tables[] = {
        {"provider kinds", (const char *[]){PROVIDER_KINDS(NAME_FIRST) NULL}},
        {"metrics", (const char *[]){METRICS(NAME_FIRST) NULL}},
        {"panels", (const char *[]){ROSTER(NAME_SECOND, NAME_SECOND, VIEW_NAME, ROSTER_SKIP,
                                           ROSTER_SKIP) NULL}},
    };
    for (size_t i = 0; i < COUNT(tables); i++) {
        if (!text_same(tables[i].title, title))
            continue;
        cJSON *names = json_array();
        for (const char *const *name = tables[i].names; *name; name++)
            if (!text_same(*name, json_text(wanted, "but")))
                json_push(names, json_string(*name));
        json_set(node, "enum", names);
        return true;
    }
    return fail(err, " scripts/embed.c has no rows called \"%s\"", title);
}

static bool embed(const char *path, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    if (!file_read(path, YAML_LIMIT, &bytes, err))
        return false;
    AUTO_JSON cJSON *documents = yaml_read(buf_text(&bytes), bytes.length, err);
    if (!documents)
        return false;
    if (json_count(documents) != 1)
        return fail(err, " a built-in file holds exactly one document");
    yaml_type(documents, NULL);

    AUTO_FREE char *name = xstrndup(path, strlen(path) - strlen(".yaml"));
    cJSON *seed = json_first(documents);
    if (!list_rows(seed, err))
        return false;
    if (text_starts(name, "seeds/tools/"))
        return json_get(seed, "tabs") ? add_tabs(name, seed, err) : add_tools(name, seed, err);
    add_asset(name, seed, &(struct buf){0});
    return true;
}

/* A name's closing quote sorts before anything that a longer name could go on with. */
static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct error err;
        if (!embed(argv[i], &err)) {
            fprintf(stderr, "%s:%s\n", argv[i], err.text);
            return 1;
        }
    }
    VEC_SORT(rows, by_name);
    puts("#include \"core/base/assets.h\"\n\nconst struct asset assets[] = {");
    VEC_EACH (row, rows)
        printf("    {%s},\n", *row);
    printf("    {0},\n};\nconst size_t asset_count = %zu;\n", rows.count);
    return fflush(stdout) != 0;
}
