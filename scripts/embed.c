/*
 * embed FILE.yaml... > assets.c
 *
 * Turns the built-in YAML into the table in core/base/assets.h. Doing so at build time keeps a
 * YAML parse out of every start, and makes a broken seed a build error.
 */
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"

static void print_asset(const char *name, const cJSON *tree)
{
    AUTO_FREE char *json = json_print(tree);
    printf("    {\"%s\", (const char[]){", name);
    for (size_t i = 0; json[i]; i++)
        printf("%s'\\%o',", i % 16 ? "" : "\n", (unsigned char)json[i]);
    puts("0}},");
}

/* Every start reads the declarations, and only a request or a call needs more than names. */
static bool hoist_contracts(cJSON *declarations, struct error *err)
{
    AUTO_JSON cJSON *names = json_array();
    JSON_EACH (tool, json_get(declarations, "tools")) {
        const char *name = json_text_or(tool, "name", "");
        AUTO_FREE char *consequence = xformat(" %s ", json_text_or(tool, "consequence", ""));
        if (!json_get(json_get(tool, "parameters"), "properties"))
            return fail(err, " tool \"%s\" declares no parameters", name);
        if (!strstr(" routine consequential grave ", consequence))
            return fail(err, " tool \"%s\" declares no consequence", name);
        AUTO_FREE char *asset = xformat("tools/%s", name);
        print_asset(asset, tool);
        json_push(names, json_string(name));
    }
    json_set(declarations, "tools", json_copy(names));
    return true;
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
    if (text_starts(name, "seeds/tools/") && !hoist_contracts(json_first(documents), err))
        return false;
    print_asset(name, json_first(documents));
    return true;
}

int main(int argc, char **argv)
{
    puts("#include \"core/base/assets.h\"\n\nconst struct asset assets[] = {");
    for (int i = 1; i < argc; i++) {
        struct error err;
        if (!embed(argv[i], &err)) {
            fprintf(stderr, "%s:%s\n", argv[i], err.text);
            return 1;
        }
    }
    puts("    {0},\n};");
    return fflush(stdout) != 0;
}
