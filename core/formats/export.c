#include "core/formats/export.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/docs/schema.h"
#include "core/formats/export_bundle.h"
#include "core/formats/origins.h"
#include "core/formats/restriction.h"
#include "core/formats/skill_folder.h"
#include "core/formats/yaml.h"
#include "core/store/db.h"

#define ALWAYS_EXPRESSED " type name prompt maps rules links capabilities extras "
enum { LONGEST_FILE_NAME = 200, MOST_LINKS = 40 };

static void note_lost_fields(const struct outlet *outlet, const struct format *format)
{
    AUTO_BUF struct buf lost = {0};
    JSON_EACH (field, outlet->body) {
        const cJSON *schema = schema_property(doctype_schema(outlet->doc->type), field->string);
        if (!json_equal(field, json_get(schema, "default")) &&
            !format_among(ALWAYS_EXPRESSED, field->string) &&
            !(format->expresses && format_among(format->expresses, field->string)))
            buf_join(&lost, ", ", field->string);
    }
    JSON_EACH (extras, json_get(outlet->body, "extras"))
        if (extras != outlet->extras)
            buf_format(&lost, "%sthe keys kept from %s", lost.length ? ", " : "", extras->string);
    if (lost.length)
        format_note(outlet->notes, "%s cannot express %s", format->name, lost.data);
}

struct export_job {
    struct outlet outlet;
    struct compiled compiled;
    cJSON *body, *policy;
};

static bool instructs(const struct format *format)
{
    return !format->own && !format->maps_only && !format->holds;
}

struct export_job *export_begin(struct doc *doc, const struct format *format, const char *path)
{
    struct export_job *job = xmalloc(sizeof *job);
    *job = (struct export_job){.body = json_copy(doc_saved(doc))};
    if (instructs(format)) {
        job->compiled = doc->type == map_type ? compile_map(doc, VIEW_SAVED)
                                              : compile_without_skills(doc, VIEW_SAVED, NULL);
        job->policy = restriction_of(job->body);
    }
    job->outlet = (struct outlet){format,
                                  doc,
                                  job->body,
                                  json_get(json_get(job->body, "extras"), format->name),
                                  buf_text(&job->compiled.text),
                                  job->policy,
                                  .notes = json_array(),
                                  .as_json = path && format_has_suffix(path, ".json")};
    if (!job->body)
        error_set(&job->outlet.refusal, "it is not saved yet");
    else if (!format->pure)
        format->write(&job->outlet);
    return job;
}

void export_work(struct export_job *job, struct rendering *out)
{
    struct outlet *outlet = &job->outlet;
    if (job->body && outlet->format->pure)
        outlet->format->write(outlet);
    *out = (struct rendering){
        .format = outlet->format,
        .files = outlet->format == &skill_format ? json_copy(json_get(job->body, "files")) : NULL,
        .as_json = outlet->as_json,
        .drops_restriction = job->policy && !outlet->policy_kept};
    text_release(&out->bytes, buf_text(&outlet->text), outlet->text.length);
    buf_free(&outlet->text);
    compiled_free(&job->compiled);
}

bool export_end(struct export_job *job, struct rendering *out, struct error *err)
{
    const struct outlet *outlet = &job->outlet;
    if (instructs(outlet->format) || outlet->format->holds)
        note_lost_fields(outlet, outlet->format);
    out->notes = outlet->notes;
    bool written = !*outlet->refusal.text ||
                   fail(err, "%s \"%s\" cannot be written as %s: %s", outlet->doc->type->name,
                        outlet->doc->name, outlet->format->name, outlet->refusal.text);
    cJSON_Delete(job->body);
    cJSON_Delete(job->policy);
    free(job);
    return written;
}

bool export_render(struct doc *doc, const struct format *format, const char *path,
                   struct rendering *out, struct error *err)
{
    struct export_job *job = export_begin(doc, format, path);
    export_work(job, out);
    return export_end(job, out, err);
}

void rendering_free(struct rendering *rendering)
{
    buf_free(&rendering->bytes);
    buf_free(&rendering->under);
    buf_free(&rendering->over);
    cJSON_Delete(rendering->notes);
    cJSON_Delete(rendering->files);
    rendering->notes = rendering->files = NULL;
}

static bool same_bytes(const struct buf *a, const struct buf *b)
{
    return a->length == b->length && !memcmp(buf_text(a), buf_text(b), a->length);
}

/* A checkout may have turned its line ends into CRLF. */
static bool holds(const struct buf *file, const struct buf *bytes)
{
    if (file->length <= bytes->length)
        return same_bytes(file, bytes);
    size_t at = 0;
    for (size_t i = 0; i < file->length; i++) {
        if (at < bytes->length && file->data[i] == bytes->data[at])
            at++;
        else if (file->data[i] != '\r' || file->data[i + 1] != '\n')
            return false;
    }
    return at == bytes->length;
}

/*
 * A file says all that its document does, in its author's own layout, until the document changes.
 * A foreign file that replaced a document may have left some of the old one standing.
 */
static bool is_its_source(struct doc *doc, const struct format *format, const char *path,
                          const struct buf *file)
{
    if (!doc || !format ||
        (!format->own && (doc->revision > 1 || json_first(json_get(doc_saved(doc), "maps")))))
        return false;
    AUTO_FREE char *absolute = origin_absolute(path);
    return origin_in_step(absolute, format, text_hash(file->data, file->length)) == doc;
}

/* Our own YAML keeps the comments of the file that it replaces. */
void export_fit(struct rendering *rendering, const struct buf *old)
{
    if (rendering->over.data && same_bytes(old, &rendering->under))
        return;
    buf_cut(&rendering->under, 0);
    buf_cut(&rendering->over, 0);
    buf_add(&rendering->under, buf_text(old), old->length);
    buf_add(&rendering->over, buf_text(&rendering->bytes), rendering->bytes.length);
    if (rendering->format == &yaml_format && !rendering->as_json)
        yaml_carry_comments(&rendering->over, old);
}

static enum target_state file_target(struct doc *doc, const char *path, struct rendering *rendering,
                                     struct buf *old)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TARGET_ABSENT;
    if (!S_ISREG(status.st_mode) || !file_read(path, YAML_LIMIT, old, NULL))
        return TARGET_UNFIT;
    if (format_by_magic(old))
        return TARGET_UNFIT;
    if (holds(old, &rendering->bytes) || is_its_source(doc, rendering->format, path, old))
        return TARGET_CURRENT;
    export_fit(rendering, old);
    if (holds(old, &rendering->over))
        return TARGET_CURRENT;
    return !old->length || (doc && origin_unchanged(doc, path, text_hash(old->data, old->length)))
               ? TARGET_OURS
               : TARGET_FOREIGN;
}

enum target_state export_target(struct doc *doc, const char *path, struct rendering *rendering,
                                struct buf *old)
{
    AUTO_BUF struct buf own = {0};
    const struct format *format = rendering->format;
    enum target_state rest =
        format == &skill_format ? bundle_target(doc, path, rendering->files, NULL) : TARGET_CURRENT;
    if (rest == TARGET_UNFIT)
        return rest;
    enum target_state target =
        file_target(doc, path, rendering, old && !(format && format->sensitive) ? old : &own);
    return target == TARGET_ABSENT && rest != TARGET_FOREIGN ? target : MAX(target, rest);
}

cJSON *export_changes(struct doc *doc, const char *path, const struct rendering *rendering)
{
    cJSON *changes = json_array();
    if (rendering->format == &skill_format)
        bundle_target(doc, path, rendering->files, changes);
    return changes;
}

/* These are the user's own folders, so they get the usual mode rather than the store's. */
void export_make_parents(const char *path)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        AUTO_FREE char *folder = xstrndup(path, (size_t)(slash - path));
        mkdir(folder, 0777);
    }
}

/* Where a link leads, even when nothing is there yet. */
static char *follow_links(const char *path)
{
    char *at = xstrdup(path), target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(at, target, sizeof target)) > 0; i++) {
        AUTO_FREE char *link = at;
        int folder = *target == '/' ? 0 : (int)(filepath_name(link) - link);
        at = xformat("%.*s%.*s", folder, link, (int)length, target);
    }
    return at;
}

/* A file keeps its line ends, so that only the lines that changed show in a diff. */
static void add_as_in(struct buf *out, const struct buf *bytes, const struct buf *old)
{
    const char *end = strchr(buf_text(old), '\n');
    if (!end || end == old->data || end[-1] != '\r') {
        buf_add(out, buf_text(bytes), bytes->length);
        return;
    }
    for (size_t i = 0; i < bytes->length; i++) {
        if (bytes->data[i] == '\n' && (!i || bytes->data[i - 1] != '\r'))
            buf_char(out, '\r');
        buf_char(out, bytes->data[i]);
    }
}

/* `*hash` becomes that of what the file holds. */
static bool put_file(struct doc *doc, const char *path, struct rendering *rendering, uint64_t *hash,
                     struct error *err)
{
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf fresh = {0};
    enum target_state target = file_target(doc, path, rendering, &old);
    if (target == TARGET_UNFIT)
        return fail(err, "%s is not a text file that can be read and replaced; choose another name",
                    path);
    if (target != TARGET_CURRENT) {
        export_fit(rendering, &old);
        add_as_in(&fresh, &rendering->over, &old);
    }
    const struct buf *bytes = target == TARGET_CURRENT ? &old : &fresh;
    AUTO_FREE char *real = follow_links(path);
    export_make_parents(real);
    *hash = text_hash(bytes->data, bytes->length);
    return target == TARGET_CURRENT || file_replace(real, bytes->data, bytes->length, err);
}

static void remember(const struct doc *doc, const struct format *format, const char *path,
                     uint64_t hash)
{
    AUTO_FREE char *absolute = origin_absolute(path);
    origin_written(doc, absolute, format, hash);
}

bool export_write(struct doc *doc, const struct format *format, const char *path,
                  struct rendering *rendering, struct error *err)
{
    uint64_t hash;
    bool folder = format == &skill_format;
    AUTO_JSON cJSON *changes = json_array();
    if (folder && bundle_target(doc, path, rendering->files, changes) == TARGET_UNFIT)
        return fail(err, "%s; choose another folder", changes->child->valuestring);
    if (!put_file(doc, path, rendering, &hash, err) ||
        (folder && !bundle_write(doc, path, rendering->files, err)))
        return false;
    if (!doc)
        return true;
    struct error trouble;
    db_begin(DB_QUICK);
    bundle_remember(doc->id, path, rendering->files);
    remember(doc, format, path, hash);
    if (!db_commit(&trouble))
        db_note_trouble(trouble.text);
    return true;
}

static char *safe_name(const char *name)
{
    char *safe = xstrndup(name, text_fit(name, LONGEST_FILE_NAME));
    for (char *c = safe; *c; c++)
        if ((unsigned char)*c < 0x80 && !isalnum((unsigned char)*c) && *c != '_' &&
            (*c != '.' || c == safe))
            *c = '-';
    /* A shell would take it for an option. */
    if (*safe == '-')
        *safe = '_';
    return safe;
}

char *export_file_name(const struct doc *doc, const struct format *format)
{
    AUTO_FREE char *name = safe_name(doc->name);
    const char *slot = strstr(format->file_name, "%s");
    return slot ? xformat("%.*s%s%s", (int)(slot - format->file_name), format->file_name, name,
                          slot + 2)
                : xstrdup(format->file_name);
}

char *export_place(const struct doc *doc, const struct format *format, const char *path)
{
    if (format != &skill_format || format_fit(format, path, NULL))
        return xstrdup(path);
    size_t length = strlen(path);
    while (length && path[length - 1] == '/')
        length--;
    AUTO_FREE char *folder = *path ? xstrndup(path, length) : xstrdup(".");
    AUTO_FREE char *name = safe_name(doc->name);
    if (text_same(filepath_name(folder), "skills") && !text_same(name, "skills"))
        return xformat("%s/%s/" SKILL_FILE, folder, name);
    return xformat("%s/" SKILL_FILE, folder);
}

/* Names that would meet, on a file system that ignores case too, are told apart by a hash. */
static char *path_in(const char *folder, const struct doctype *type, const char *name)
{
    AUTO_FREE char *safe = safe_name(name);
    AUTO_FREE char *folded = text_folded(safe);
    if (text_same(folded, name))
        return xformat("%s/%s%s/%s.yaml", folder, type->name, doctype_ending(type), safe);
    return xformat("%s/%s%s/%s-%08x.yaml", folder, type->name, doctype_ending(type), safe,
                   (unsigned)(text_hash(name, strlen(name)) >> 16));
}

/* Only what export_all itself would have put there: not a backup, nor a file with comments. */
static bool is_generated(const char *folder, const char *path)
{
    struct error err;
    AUTO_BUF struct buf bytes = {0};
    if (!file_read(path, YAML_LIMIT, &bytes, NULL) ||
        !origin_is_ours(path, text_hash(bytes.data, bytes.length)))
        return false;
    AUTO_JSON cJSON *trees = yaml_read(buf_text(&bytes), bytes.length, &err);
    const struct doctype *type = json_first(trees) ? doctype_accept_yaml(trees->child, &err) : NULL;
    if (!type)
        return false;
    AUTO_FREE char *usual = path_in(folder, type, json_text(trees->child, "name"));
    AUTO_BUF struct buf again = {0};
    yaml_write(&again, trees->child);
    return text_same(usual, path) && holds(&bytes, &again);
}

static void remove_leftovers(const char *folder, const struct index *written, cJSON *removed)
{
    AUTO_JSON cJSON *paths = origins_under(folder);
    JSON_EACH (item, paths) {
        const char *path = item->valuestring;
        if (index_find(written, path) < 0 && is_generated(folder, path) && unlink(path) == 0) {
            origin_forget(path);
            json_push(removed, json_string(path));
        }
    }
}

struct exported {
    const struct doc *doc;
    const char *path;
    uint64_t hash;
};

/* After the files, so that other writers never wait for them, and a bad store cannot stop them. */
static void remember_all(const struct exported *files, size_t count)
{
    struct error err;
    db_begin(DB_QUICK);
    for (size_t i = 0; i < count; i++)
        remember(files[i].doc, &yaml_format, files[i].path, files[i].hash);
    if (!db_commit(&err))
        db_note_trouble(err.text);
}

size_t export_all(const char *folder, bool force, cJSON *removed, cJSON *problems)
{
    AUTO_FREE char *inside = xformat("%s/", folder);
    export_make_parents(inside);
    AUTO_FREE char *absolute = realpath(folder, NULL);
    if (!absolute) {
        format_note(problems, "cannot create %s: %s", folder, strerror(errno));
        return 0;
    }
    AUTO_JSON cJSON *paths = json_array();
    AUTO_INDEX struct index written = {0};
    VEC(struct exported) files = {0};
    struct error err;
    file_batch_begin();
    for (const struct doctype *type = doctypes; type->name; type++) {
        struct docs docs = docs_of(type);
        VEC_EACH (doc, docs) {
            AUTO_FREE char *path = path_in(absolute, type, (*doc)->name);
            AUTO_RENDERING struct rendering rendering = {0};
            struct exported file = {*doc, json_push(paths, json_string(path))->valuestring};
            index_add(&written, file.path, 0);
            bool ok =
                export_render(*doc, &yaml_format, NULL, &rendering, &err) &&
                (force || export_target(*doc, path, &rendering, NULL) != TARGET_FOREIGN ||
                 is_generated(absolute, path) ||
                 fail(&err, "%s has changed since we read or wrote it; import it, or use --force",
                      path));
            if (ok && put_file(*doc, path, &rendering, &file.hash, &err))
                VEC_PUSH(files, file);
            else
                json_push(problems, json_string(err.text));
        }
    }
    if (!file_batch_end(absolute, &err))
        json_push(problems, json_string(err.text));
    remember_all(files.at, files.count);
    size_t count = files.count;
    VEC_FREE(files);
    if (!json_first(problems))
        remove_leftovers(absolute, &written, removed);
    return count;
}
