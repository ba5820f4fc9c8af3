/*
 * embed FILE.yaml... > assets.c
 *
 * Turns the built-in YAML into the table in core/base/assets.h. Doing so at build time keeps a
 * YAML parse out of every start, and makes a broken seed a build error.
 */
#include <stdio.h>

#include "core/base/file.h"
#include "core/formats/yaml.h"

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

    AUTO_FREE char *json = json_print(json_first(documents));
    printf("    {\"%.*s\", (const char[]){", (int)(strlen(path) - strlen(".yaml")), path);
    for (size_t i = 0; json[i]; i++)
        printf("%s'\\%o',", i % 16 ? "" : "\n", (unsigned char)json[i]);
    puts("0}},");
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
