#include "core/store/config.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"
#include "core/store/home.h"

enum { MOST_BAD_LINES = 5, MOST_PROBLEMS = 100 };

static void note(const struct config *config, const char *separator, const char *text)
{
    if (!config->problems || json_count(config->problems) >= MOST_PROBLEMS)
        return;
    AUTO_FREE char *problem = xformat("%s%s%s", config->path, separator, text);
    json_push(config->problems, json_string(problem));
}

bool config_complain(const struct config *config, const cJSON *node, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    buf_format(&text, "%d: ", yaml_line(node));
    BUF_ARGUMENTS(&text, format);
    note(config, ":", text.data);
    return false;
}

bool config_unknown(const struct config *config, const cJSON *node, const char *kind,
                    const char *word, const char *likely)
{
    int length = (int)text_fit(word, 60);
    if (likely)
        return config_complain(config, node, "there is no %s \"%.*s\"; did you mean \"%s\"?", kind,
                               length, word, likely);
    return config_complain(config, node, "there is no %s \"%.*s\"", kind, length, word);
}

int config_choose(const struct config *config, const cJSON *node, const char *kind,
                  const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_same(word, names[i]))
            return (int)i;
    struct nearest nearest = {.word = word};
    for (size_t i = 0; i < count; i++)
        text_consider(&nearest, names[i]);
    config_unknown(config, node, kind, word, nearest.best);
    return -1;
}

const cJSON *config_section(const struct config *config, const char *key)
{
    const cJSON *section = json_get(config->tree, key);
    if (!section || cJSON_IsObject(section))
        return section;
    if (!text_same(cJSON_GetStringValue(section), ""))
        config_complain(config, section, "\"%s\" takes indented lines of \"name: value\"", key);
    return NULL;
}

/* False when the line has nothing to blank. */
static bool blank_line(struct buf *bytes, long line)
{
    bool changed = false;
    for (size_t i = 0; i < bytes->length && line > 0; i++) {
        if (bytes->data[i] == '\n') {
            line--;
        } else if (line == 1 && bytes->data[i] != ' ') {
            bytes->data[i] = ' ';
            changed = true;
        }
    }
    return changed;
}

static cJSON *read_documents(const struct config *config, struct buf *bytes)
{
    struct error errors[MOST_BAD_LINES + 1];
    for (size_t tries = 0; tries < COUNT(errors); tries++) {
        cJSON *documents = yaml_read(buf_text(bytes), bytes->length, &errors[tries]);
        if (documents) {
            for (size_t i = 0; i < tries; i++)
                note(config, ":", errors[i].text);
            return documents;
        }
        if (!blank_line(bytes, strtol(errors[tries].text, NULL, 10)))
            break;
    }
    /* The later errors may only follow from the first. */
    note(config, ":", errors[0].text);
    return NULL;
}

bool config_read(struct config *out, const char *name, void (*prepare)(struct buf *bytes),
                 cJSON *problems)
{
    *out = (struct config){home_config_path(name), .problems = problems};
    struct stat status;
    bool seen = out->path && stat(out->path, &status) == 0;
    if (!out->path || (!seen && (errno == ENOENT || errno == ENOTDIR)))
        return false;
    AUTO_BUF struct buf bytes = {0};
    struct error err = {"this is not a file"};
    if ((seen && !S_ISREG(status.st_mode)) || !file_read(out->path, CONFIG_LIMIT, &bytes, &err)) {
        note(out, ": ", err.text);
        return true;
    }
    if (prepare)
        prepare(&bytes);
    AUTO_JSON cJSON *documents = read_documents(out, &bytes);
    cJSON *tree = json_first(documents);
    if (tree && tree->next)
        config_complain(out, tree->next, "only the first document is read; remove the ---");
    if (cJSON_IsObject(tree))
        out->tree = cJSON_DetachItemViaPointer(documents, tree);
    else if (tree)
        config_complain(out, tree, "this file takes lines of \"name: value\"");
    return true;
}

void config_free(struct config *config)
{
    free(config->path);
    cJSON_Delete(config->tree);
    *config = (struct config){0};
}
