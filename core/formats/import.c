#include "core/formats/import.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/formats/yaml.h"

struct arrival {
    const struct doctype *type;
    const cJSON *body;
    char *key; /* "type/name" */
    size_t file;
    size_t again; /* the position of another copy of it, or 0 */
};

struct source {
    char *path;
    cJSON *trees;
    bool refused;
};

struct import {
    struct import_options options;
    VEC(struct source) files;
    VEC(struct arrival) arrivals;
    struct index by_key;
    cJSON *problems;
};

static void refuse(struct import *import, size_t file, const char *format, ...) PRINTF(3, 4);

static void refuse(struct import *import, size_t file, const char *format, ...)
{
    AUTO_BUF struct buf message = {0};
    buf_format(&message, "%s:", import->files.at[file].path);
    va_list args;
    va_start(args, format);
    buf_vformat(&message, format, args);
    va_end(args);
    json_push(import->problems, json_string(message.data));
    import->files.at[file].refused = true;
}

static void accept_tree(struct import *import, size_t file, cJSON *tree)
{
    struct error err;
    const struct doctype *type = doctype_accept_yaml(tree, &err);
    if (!type) {
        refuse(import, file, "%s", err.text);
        return;
    }
    char *key = xformat("%s/%s", type->name, json_text(tree, "name"));
    if (index_add(&import->by_key, key, import->arrivals.count)) {
        VEC_PUSH(import->arrivals, (struct arrival){type, tree, key, file});
        return;
    }
    struct arrival *first = &import->arrivals.at[index_find(&import->by_key, key)];
    if (json_equal(first->body, tree)) {
        struct arrival copy = {type, tree, key, file, first->again};
        first->again = import->arrivals.count;
        VEC_PUSH(import->arrivals, copy);
        return;
    }
    refuse(import, file, "%d: %s \"%s\" is also at %s:%d; rename one", yaml_line(tree), type->name,
           json_text(tree, "name"), import->files.at[first->file].path, yaml_line(first->body));
    free(key);
}

/* The one copy of a document that will be written, or NULL if no accepted file has it. */
static const struct arrival *chosen_copy(const struct import *import, const char *key)
{
    for (ssize_t at = index_find(&import->by_key, key); at >= 0;) {
        const struct arrival *copy = &import->arrivals.at[at];
        if (!import->files.at[copy->file].refused)
            return copy;
        at = copy->again ? (ssize_t)copy->again : -1;
    }
    return NULL;
}

static void read_file(struct import *import, const char *path)
{
    bool piped = text_same(path, "-");
    size_t file = import->files.count;
    struct buf name = {0};
    text_adopt(&name, piped ? "stdin" : path, strlen(piped ? "stdin" : path));
    VEC_PUSH(import->files, (struct source){buf_take(&name)});

    struct error err;
    AUTO_BUF struct buf bytes = {0};
    if (!(piped ? file_read_fd(STDIN_FILENO, YAML_LIMIT, &bytes, &err)
                : file_read(path, YAML_LIMIT, &bytes, &err))) {
        refuse(import, file, " %s", err.text);
        return;
    }
    cJSON *trees = import->files.at[file].trees = yaml_read(buf_text(&bytes), bytes.length, &err);
    if (!json_first(trees))
        refuse(import, file, "%s", trees ? "1: there is no document in this file" : err.text);
    JSON_EACH (tree, trees)
        accept_tree(import, file, tree);
}

static void read_folder(struct import *import, const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        AUTO_FREE char *inner = xformat("%s/%s", path, entry->d_name);
        const char *suffix = strrchr(entry->d_name, '.');
        struct stat status;
        if (entry->d_name[0] == '.' || lstat(inner, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            read_folder(import, inner);
        else if (text_same(suffix, ".yaml") || text_same(suffix, ".yml"))
            read_file(import, inner);
    }
    free(entries);
    if (count < 0)
        read_file(import, path); /* which fails in the same way, and says why */
}

static void read_path(struct import *import, const char *path)
{
    struct stat status;
    size_t before = import->files.count;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        read_file(import, path);
        return;
    }
    read_folder(import, path);
    if (import->files.count == before) {
        VEC_PUSH(import->files, (struct source){xstrdup(path)});
        refuse(import, before, " there are no .yaml files in this folder");
    }
}

static struct doc *saved_twin(const struct doctype *type, const char *name, struct error *err)
{
    struct doc *doc = doc_find(type, name, err);
    return doc && doc->revision ? doc : NULL;
}

static void check_overwrite(struct import *import, const struct arrival *arrival)
{
    struct doc *twin = saved_twin(arrival->type, json_text(arrival->body, "name"), NULL);
    if (!twin || import->options.replace || json_equal(doc_saved(twin), arrival->body))
        return;
    AUTO_BUF struct buf diff = {0};
    diff_documents(&diff, doc_saved(twin), arrival->body);
    refuse(import, arrival->file,
           "%d: %s \"%s\" already exists and differs; use --replace to make this change:\n%.*s",
           yaml_line(arrival->body), arrival->type->name, twin->name, (int)diff.length - 1,
           buf_text(&diff));
}

/* False if this refused the file. */
static bool check_references(struct import *import, const struct arrival *arrival)
{
    AUTO_REFS struct refs refs = refs_in(arrival->type, arrival->body);
    VEC_EACH (ref, refs) {
        const struct doctype *type = doctype_find(ref->kind, NULL);
        AUTO_FREE char *key = xformat("%s/%s", ref->kind, ref->node->valuestring);
        struct error err = {"it is not saved"};
        if (!type || chosen_copy(import, key) || saved_twin(type, ref->node->valuestring, &err))
            continue;
        refuse(import, arrival->file, "%d: %s \"%s\": %s: %s", yaml_line(ref->node),
               arrival->type->name, json_text(arrival->body, "name"), ref->field, err.text);
        return false;
    }
    return true;
}

/* An approval carries over only to exactly the fields that were approved. */
static bool stays_approved(const struct arrival *arrival, struct doc *twin)
{
    AUTO_JSON cJSON *now = doctype_to_approve(arrival->type, arrival->body);
    AUTO_JSON cJSON *before = doctype_to_approve(arrival->type, twin ? doc_saved(twin) : NULL);
    return !now || (twin && twin->approved && json_equal(now, before));
}

static cJSON *write_arrival(const struct import *import, const struct arrival *arrival)
{
    const char *name = json_text(arrival->body, "name");
    struct doc *twin = saved_twin(arrival->type, name, NULL);
    bool same = twin && json_equal(doc_saved(twin), arrival->body);
    bool approved = import->options.trust || stays_approved(arrival, twin);
    char id[ID_SIZE];
    id_new(id);
    if (!same)
        save_body(arrival->type, twin ? twin->id : id, arrival->body, "import", approved);
    else if (approved && !twin->approved)
        save_mark_approved(twin);

    cJSON *report = json_object();
    json_set_text(report, "type", arrival->type->name);
    json_set_text(report, "name", name);
    json_set_text(report, "file", import->files.at[arrival->file].path);
    json_set_text(report, "result", same ? "unchanged" : twin ? "replaced" : "created");
    json_set_bool(report, "inert", !approved);
    refs_warn(arrival->type, arrival->body, json_array_at(report, "warnings"));
    return report;
}

static cJSON *write_all(struct import *import)
{
    save_begin();
    VEC_EACH (arrival, import->arrivals)
        check_overwrite(import, arrival);
    /* Refusing one file can take away what another refers to. */
    for (bool settled = false; !settled;) {
        settled = true;
        VEC_EACH (arrival, import->arrivals)
            if (!import->files.at[arrival->file].refused && !check_references(import, arrival))
                settled = false;
    }
    cJSON *reports = json_array();
    VEC_EACH (arrival, import->arrivals)
        if (chosen_copy(import, arrival->key) == arrival)
            json_push(reports, write_arrival(import, arrival));
    struct error err;
    if (save_end(true, &err))
        return reports;
    json_push(import->problems, json_string(err.text));
    cJSON_Delete(reports);
    return json_array();
}

cJSON *import_paths(char *const *paths, size_t count, struct import_options options,
                    cJSON *problems)
{
    struct import import = {.options = options, .problems = problems};
    for (size_t i = 0; i < count; i++)
        read_path(&import, paths[i]);
    cJSON *reports = write_all(&import);

    index_free(&import.by_key);
    VEC_EACH (arrival, import.arrivals)
        free(arrival->key);
    VEC_FREE(import.arrivals);
    VEC_EACH (file, import.files) {
        free(file->path);
        cJSON_Delete(file->trees);
    }
    VEC_FREE(import.files);
    return reports;
}
