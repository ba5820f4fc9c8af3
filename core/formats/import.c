#include "core/formats/import.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/formats/adapt.h"
#include "core/formats/export_bundle.h"
#include "core/formats/origins.h"
#include "core/formats/restriction.h"
#include "core/formats/sources.h"
#include "core/formats/yaml.h"
#include "core/tools/functioncall.h"

struct arrival {
    const struct doctype *type;
    const cJSON *body;
    char *key; /* "type/name" */
    size_t file;
    size_t again; /* the position of another copy of it, or 0 */
};

struct import {
    struct import_options options;
    struct sources files;
    bool *refused; /* by file */
    VEC(struct arrival) arrivals;
    struct index by_key;
    cJSON *problems;
};

static void refuse(struct import *import, size_t file, const char *format, ...) PRINTF(3, 4);

static void refuse(struct import *import, size_t file, const char *format, ...)
{
    AUTO_BUF struct buf message = {0};
    buf_format(&message, "%s:", import->files.at[file].shown);
    BUF_ARGUMENTS(&message, format);
    json_push(import->problems, json_string(message.data));
    import->refused[file] = true;
}

/* Only our own YAML has lines that mean anything here. */
static int line_of(const cJSON *node)
{
    return MAX(yaml_line(node), 1);
}

static struct doc *saved_twin(const struct doctype *type, const char *name, struct error *err)
{
    struct doc *doc = doc_find(type, name, err);
    return doc && doc->revision ? doc : NULL;
}

/* One agent is often kept for several programs under one name. The longer name then lasts. */
static void avoid_namesake(const struct import *import, const struct source *source,
                           const struct doctype *type, cJSON *body)
{
    AUTO_FREE char *key = xformat("%s/%s", type->name, json_text(body, "name"));
    AUTO_FREE char *longer = xformat("%s-%s", json_text(body, "name"), source->format->name);
    const struct doc *known = saved_twin(type, longer, NULL);
    ssize_t at = index_find(&import->by_key, key);
    if ((at >= 0 && import->files.at[import->arrivals.at[at].file].format != source->format) ||
        (known && origin_holds(known, source->path, NULL)))
        json_set_text(body, "name", longer);
}

static bool reads_as_saved(const cJSON *body, struct doc *twin)
{
    struct error err;
    AUTO_JSON cJSON *accepted = json_copy(body);
    return doctype_accept(twin->type, accepted, NULL, &err) &&
           json_equal(accepted, doc_saved(twin));
}

static const struct doctype *accept_foreign(const struct import *import,
                                            const struct source *source, cJSON *body,
                                            struct error *err)
{
    const struct doctype *type = doctype_find(json_text(body, "type"), NULL);
    /* An earlier import of these very bytes may have kept a policy that is now to widen, and a
     * skill is more than its one file. */
    bool afresh = (import->options.replace && import->options.trust) || source->format->holds;
    struct doc *same = afresh ? NULL : origin_in_step(source->path, source->format, source->hash);
    if (same) {
        while (body->child)
            json_remove(body, body->child);
        JSON_EACH (field, doc_saved(same))
            json_push(body, json_copy(field));
        return same->type;
    }
    adapt_new(body, source->notes);
    avoid_namesake(import, source, type, body);
    struct doc *twin = saved_twin(type, json_text(body, "name"), NULL);
    if (twin && !reads_as_saved(body, twin))
        adapt_replacement(body, twin, source->format, import->options.trust, source->notes);
    if (doctype_accept(type, body, NULL, err))
        return type;
    if (source->format->holds)
        error_prefix(err, "%s \"%s\"", type->name, json_text(body, "name"));
    error_prefix(err, "1");
    return NULL;
}

static void accept_tree(struct import *import, size_t file, cJSON *tree)
{
    struct error err;
    const struct source *source = &import->files.at[file];
    const struct doctype *type = source->format->own ? doctype_accept_yaml(tree, &err)
                                                     : accept_foreign(import, source, tree, &err);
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
    refuse(import, file, "%d: %s \"%s\" is also at %s:%d; rename one", line_of(tree), type->name,
           json_text(tree, "name"), import->files.at[first->file].shown, line_of(first->body));
    free(key);
}

/* The one copy of a document that will be written, or NULL if no accepted file has it. */
static const struct arrival *chosen_copy(const struct import *import, const char *key)
{
    for (ssize_t at = index_find(&import->by_key, key); at >= 0;) {
        const struct arrival *copy = &import->arrivals.at[at];
        if (!import->refused[copy->file])
            return copy;
        at = copy->again ? (ssize_t)copy->again : -1;
    }
    return NULL;
}

/* Megabytes of base64 tell a reader nothing. */
static cJSON *abridged(const cJSON *body)
{
    cJSON *copy = json_copy(body);
    JSON_EACH (file, json_get(copy, "files")) {
        const char *digits = json_text(file, "base64");
        if (!digits)
            continue;
        AUTO_FREE char *summary = xformat("(%zu characters, hash %08x)", strlen(digits),
                                          (unsigned)(text_hash(digits, strlen(digits)) >> 16));
        json_set_text(file, "base64", summary);
    }
    return copy;
}

static void put_diff(struct buf *out, struct doc *twin, const cJSON *body)
{
    AUTO_JSON cJSON *before = abridged(twin ? doc_saved(twin) : NULL);
    AUTO_JSON cJSON *after = abridged(body);
    diff_documents(out, before, after);
}

static void check_overwrite(struct import *import, const struct arrival *arrival)
{
    struct doc *twin = saved_twin(arrival->type, json_text(arrival->body, "name"), NULL);
    if (!twin || json_equal(doc_saved(twin), arrival->body))
        return;
    bool wider = !import->options.trust && restriction_widens(doc_saved(twin), arrival->body);
    if (import->options.replace && !wider)
        return;
    AUTO_BUF struct buf diff = {0};
    put_diff(&diff, twin, arrival->body);
    refuse(import, arrival->file, "%d: %s \"%s\" already exists and %s to make this change:\n%.*s",
           line_of(arrival->body), arrival->type->name, twin->name,
           wider ? "allows fewer tools; use --replace --trust" : "differs; use --replace",
           (int)diff.length - 1, buf_text(&diff));
}

/* False if this refused the file. */
static bool check_reference(struct import *import, const struct arrival *arrival,
                            const struct doctype *type, const char *name, const char *field,
                            const cJSON *node)
{
    AUTO_FREE char *key = xformat("%s/%s", type->name, name);
    struct error err = {"it is not saved"};
    if (chosen_copy(import, key) || saved_twin(type, name, &err))
        return true;
    refuse(import, arrival->file, "%d: %s \"%s\": %s: %s", line_of(node), arrival->type->name,
           json_text(arrival->body, "name"), field, err.text);
    return false;
}

static bool check_references(struct import *import, const struct arrival *arrival)
{
    AUTO_REFS struct refs refs = refs_in(arrival->type, arrival->body);
    VEC_EACH (ref, refs) {
        const struct doctype *type = ref_needs(ref);
        if (type &&
            !check_reference(import, arrival, type, ref->node->valuestring, ref->field, ref->node))
            return false;
    }
    AUTO_FREE char *service =
        arrival->type == functioncall_type ? functioncall_service(arrival->body) : NULL;
    return !service || check_reference(import, arrival, service_type, service, "executor.ref",
                                       json_get(arrival->body, "executor"));
}

/* An approval carries over only to exactly the fields that were approved. */
static bool stays_approved(const struct arrival *arrival, struct doc *twin)
{
    AUTO_JSON cJSON *now = doctype_to_approve(arrival->type, arrival->body);
    AUTO_JSON cJSON *before = doctype_to_approve(arrival->type, twin ? doc_saved(twin) : NULL);
    return !now || (twin && twin->approved && json_equal(now, before));
}

static void note_origin(const struct source *source, const char *id, long revision)
{
    const struct format *format = source->format;
    bool in_folder = format == &skill_format && format_fit(format, source->path, NULL);
    if (in_folder)
        bundle_remember(id, source->path, json_get(source->documents->child, "files"));
    /* Only a SKILL.md can be written back to, and a list of servers never is. */
    if (in_folder || !format->holds)
        origin_read(id, revision, source->path, format, source->hash,
                    json_count(source->documents) == 1);
}

/* Of every copy, and last of the chosen one, which is the file to write back to. */
static void note_origins(const struct import *import, const struct arrival *chosen, const char *id,
                         long revision)
{
    for (size_t at = chosen->again; at; at = import->arrivals.at[at].again)
        if (!import->refused[import->arrivals.at[at].file])
            note_origin(&import->files.at[import->arrivals.at[at].file], id, revision);
    note_origin(&import->files.at[chosen->file], id, revision);
}

static cJSON *write_arrival(const struct import *import, const struct arrival *arrival)
{
    const char *name = json_text(arrival->body, "name");
    struct doc *twin = saved_twin(arrival->type, name, NULL);
    bool same = twin && json_equal(doc_saved(twin), arrival->body);
    bool approved = import->options.trust || stays_approved(arrival, twin);
    char id[ID_SIZE];
    id_new(id);
    const struct source *source = &import->files.at[arrival->file];
    if (!import->options.preview) {
        const char *kept = twin ? twin->id : id;
        long revision = same ? twin->revision
                             : save_body(arrival->type, kept, arrival->body, "import", approved);
        if (same && approved && !twin->approved)
            save_mark_approved(twin);
        note_origins(import, arrival, kept, revision);
    }

    cJSON *report = json_object();
    json_set_text(report, "type", arrival->type->name);
    json_set_text(report, "name", name);
    json_set_text(report, "file", import->files.at[arrival->file].shown);
    json_set_text(report, "format", source->format->name);
    json_set_text(report, "result", same ? "unchanged" : twin ? "replaced" : "created");
    json_set_bool(report, "inert", !approved);
    AUTO_JSON cJSON *fields = approved ? NULL : doctype_to_approve(arrival->type, arrival->body);
    JSON_EACH (field, fields)
        json_push(json_array_at(report, "inert_fields"), json_string(field->string));
    cJSON *warnings = json_set(report, "warnings", json_copy(source->notes));
    JSON_EACH (note, json_get(source->notes_by_name, name))
        json_push(warnings, json_copy(note));
    if (import->options.preview) {
        AUTO_BUF struct buf diff = {0};
        put_diff(&diff, twin, arrival->body);
        json_set_text(report, "diff", buf_text(&diff));
    }
    return report;
}

static bool is_arriving(const struct import *import, const struct ref *ref)
{
    const char *name = ref_name(ref);
    for (const struct doctype *type = doctypes; type->name; type++) {
        size_t length = type->prefixes ? strcspn(name, ".") : strlen(name);
        AUTO_FREE char *key = xformat("%s/%.*s", type->name, (int)length, name);
        if (text_same(type->known_as ? type->known_as : type->name, ref->kind) &&
            chosen_copy(import, key))
            return true;
    }
    return false;
}

static void drop_empty_texts(cJSON *parent)
{
    for (cJSON *item = parent->child, *next; item; item = next) {
        next = item->next;
        drop_empty_texts(item);
        if (text_same(cJSON_GetStringValue(item), ""))
            json_remove(parent, item);
    }
}

/* After the writes, so that what came in together is known. A preview has to leave that out. */
static void add_warnings(const struct import *import, const struct arrival *arrival,
                         cJSON *warnings)
{
    refs_warn(arrival->type, arrival->body, warnings);
    AUTO_JSON cJSON *of_names = json_array();
    if (import->options.preview)
        refs_warn_of_names(arrival->type, arrival->body, of_names);
    if (!of_names->child)
        return;
    JSON_EACH (warning, of_names)
        json_remove(warnings, json_find(warnings, warning->valuestring));
    AUTO_JSON cJSON *rest = json_copy(arrival->body);
    AUTO_REFS struct refs refs = refs_in(arrival->type, rest);
    VEC_EACH (ref, refs)
        if (is_arriving(import, ref))
            *ref->node->valuestring = '\0';
    drop_empty_texts(rest);
    refs_warn_of_names(arrival->type, rest, warnings);
}

/* Whoever wrote the file never wrote our field. */
static void reword_for_foreign(cJSON *warnings)
{
    static const char field[] = "capabilities: ", lead[] = "capabilities: there is no tool";
    JSON_EACH (warning, warnings) {
        if (!text_starts(warning->valuestring, lead))
            continue;
        AUTO_FREE char *ours = warning->valuestring;
        warning->valuestring =
            xformat("%s in levi; that stays in its policy, for export", ours + strlen(field));
    }
}

static cJSON *write_all(struct import *import)
{
    /* A preview keeps no other writer waiting. */
    if (!import->options.preview)
        save_begin();
    for (size_t file = 0; file < import->files.count; file++) {
        const struct source *source = &import->files.at[file];
        if (*source->problem.text)
            refuse(import, file, "%s", source->problem.text);
        JSON_EACH (tree, *source->problem.text ? NULL : source->documents)
            accept_tree(import, file, tree);
    }
    VEC_EACH (arrival, import->arrivals)
        check_overwrite(import, arrival);
    /* Refusing one file can take away what another refers to. */
    for (bool settled = false; !settled;) {
        settled = true;
        VEC_EACH (arrival, import->arrivals)
            if (!import->refused[arrival->file] && !check_references(import, arrival))
                settled = false;
    }
    cJSON *reports = json_array();
    VEC_EACH (arrival, import->arrivals)
        if (chosen_copy(import, arrival->key) == arrival)
            json_push(reports, write_arrival(import, arrival));
    struct error err;
    if (!import->options.preview && !save_end(true, &err)) {
        json_push(import->problems, json_string(err.text));
        cJSON_Delete(reports);
        return json_array();
    }
    const cJSON *report = reports->child;
    VEC_EACH (arrival, import->arrivals) {
        if (report && chosen_copy(import, arrival->key) == arrival) {
            add_warnings(import, arrival, json_get(report, "warnings"));
            if (!import->files.at[arrival->file].format->own)
                reword_for_foreign(json_get(report, "warnings"));
            report = report->next;
        }
    }
    return reports;
}

cJSON *import_paths(char *const *paths, size_t count, struct import_options options,
                    cJSON *problems)
{
    struct import import = {.options = options, .problems = problems};
    for (size_t i = 0; i < count; i++)
        sources_add(&import.files, paths[i], options.from);
    AUTO_FREE bool *refused = import.refused = xcalloc(import.files.count, sizeof *refused);
    cJSON *reports = write_all(&import);

    index_free(&import.by_key);
    VEC_EACH (arrival, import.arrivals)
        free(arrival->key);
    VEC_FREE(import.arrivals);
    sources_free(&import.files);
    return reports;
}
