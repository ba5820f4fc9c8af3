#include "core/docs/doc.h"

#include <stdio.h>
#include <strings.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/loop/observers.h"
#include "core/store/db.h"

static struct shelf {
    bool read, stale; /* from the store; `listed` needs rebuilding */
    int64_t read_at;  /* db_changes; -1 after a read that broke off */
    int64_t stamp;
    unsigned long version; /* of the one that changed last */
    VEC(struct doc *) all; /* with those that no longer exist */
    VEC(struct doc *) listed;
    struct index by_id;
} shelves[DOCTYPE_ROOM];

static unsigned long version, shape;
static struct observers observers;

static struct doc *on_shelf(const struct doctype *type, const char *id, bool create)
{
    struct shelf *shelf = &shelves[type - doctypes];
    ssize_t at = index_find(&shelf->by_id, id);
    if (at >= 0 || !create)
        return at >= 0 ? shelf->all.at[at] : NULL;
    struct doc *doc = xmalloc(sizeof *doc);
    *doc = (struct doc){.type = type, .approved = true};
    memcpy(doc->id, id, strnlen(id, ID_SIZE - 1));
    index_add(&shelf->by_id, doc->id, shelf->all.count);
    VEC_PUSH(shelf->all, doc);
    return doc;
}

static void count_change(struct doc *doc, bool typed)
{
    shape += !typed;
    shelves[doc->type - doctypes].version = doc->version = ++version;
    observers_tell(&observers);
}

static void note_saved(struct doc *doc, long revision)
{
    doc->revision = revision;
    if (!draft_keeps(doc, doc->saved))
        cJSON_Delete(doc->saved);
    doc->saved = NULL;
    shelves[doc->type - doctypes].stale = true;
    draft_follow(doc);
    count_change(doc, false);
}

static void read_shelf(const struct doctype *type, bool anew)
{
    struct shelf *shelf = &shelves[type - doctypes];
    int64_t now = db_changes();
    if (shelf->read && !anew && now == shelf->read_at)
        return;
    /* Most writes are of runs and drafts. */
    int64_t stamp = db_state(DOCS_STAMP);
    if (shelf->read && !anew && shelf->read_at >= 0 && stamp == shelf->stamp && db_well()) {
        shelf->read_at = now;
        return;
    }
    shelf->read = true;
    shelf->stamp = stamp;
    size_t known = shelf->all.count;
    AUTO_FREE bool *present = xcalloc(known, sizeof *present);
    AUTO_QUERY struct query query = db_query(
        "SELECT id, name, revision, approved FROM documents WHERE type = ?", DB_TEXT(type->name));
    while (db_row(&query)) {
        ssize_t at = known ? index_find(&shelf->by_id, db_text(&query, 0)) : -1;
        if (at >= 0 && (size_t)at < known)
            present[at] = true;
        struct doc *doc = on_shelf(type, db_text(&query, 0), true);
        long revision = (long)db_int(&query, 2);
        bool approved = db_int(&query, 3) != 0;
        if (anew || doc->revision != revision || doc->approved != approved) {
            AUTO_FREE char *old_name = doc->name;
            bool renamed = doc->revision && !text_same(old_name, db_text(&query, 1));
            doc->name = xstrdup(db_text(&query, 1));
            doc->approved = approved;
            note_saved(doc, revision);
            if (renamed)
                drafts_rename(type->name, old_name, doc->name);
        }
    }
    shelf->read_at = db_well() ? now : -1;
    /* A read that broke off says nothing about what was deleted. */
    for (size_t i = 0; i < known && db_well(); i++)
        if (!present[i] && shelf->all.at[i]->revision)
            note_saved(shelf->all.at[i], 0);
}

static int compare_names(const char *a, const char *b)
{
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

static int by_name(const void *a, const void *b)
{
    const struct doc *x = *(struct doc *const *)a, *y = *(struct doc *const *)b;
    int order = compare_names(x->name, y->name);
    /* A saved document keeps its name against a draft that wants it too. */
    return order ? order : (y->revision > 0) - (x->revision > 0);
}

static struct shelf *open_shelf(const struct doctype *type)
{
    struct shelf *shelf = &shelves[type - doctypes];
    if (!shelf->read)
        read_shelf(type, false);
    if (!shelf->stale)
        return shelf;
    shelf->stale = false;
    shelf->listed.count = 0;
    VEC_EACH (doc, shelf->all)
        if (doc_exists(*doc))
            VEC_PUSH(shelf->listed, *doc);
    /* The store gives them in order, unless capitals disturb it. */
    size_t sorted = 1;
    while (sorted < shelf->listed.count &&
           by_name(shelf->listed.at + sorted - 1, shelf->listed.at + sorted) <= 0)
        sorted++;
    if (sorted < shelf->listed.count)
        VEC_SORT(shelf->listed, by_name);
    return shelf;
}

struct docs docs_of(const struct doctype *type)
{
    const struct shelf *shelf = open_shelf(type);
    return (struct docs){shelf->listed.at, shelf->listed.count};
}

/* The first that has the name. */
static struct doc *look_up(const struct shelf *shelf, const char *name)
{
    size_t low = 0, high = shelf->listed.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_names(shelf->listed.at[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < shelf->listed.count && text_same(shelf->listed.at[low]->name, name);
    return found ? shelf->listed.at[low] : NULL;
}

struct doc *doc_find(const struct doctype *type, const char *name, struct error *err)
{
    const struct shelf *shelf = open_shelf(type);
    struct doc *found = name ? look_up(shelf, name) : NULL;
    if (found || !err)
        return found;
    struct nearest nearest = {.word = name};
    AUTO_BUF struct buf some = {0};
    VEC_EACH (doc, shelf->listed) {
        text_consider(&nearest, (*doc)->name);
        if (shelf->listed.count <= 12)
            buf_join(&some, ", ", (*doc)->name);
    }
    if (nearest.best)
        error_set(err, "there is no %s \"%s\"; did you mean \"%s\"?", type->name, name,
                  nearest.best);
    else
        error_set(err, "there is no %s \"%.128s\"%s%s", type->name, name,
                  some.length ? "; choose from " : "", buf_text(&some));
    return NULL;
}

struct doc *doc_by_id(const struct doctype *type, const char *id, bool create)
{
    if (!shelves[type - doctypes].read)
        read_shelf(type, false);
    return on_shelf(type, id, create);
}

bool doc_exists(const struct doc *doc)
{
    return doc && (doc->revision || draft_changed(doc));
}

char *doc_shell_word(const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    const char *quote = name[strspn(name, plain)] ? "'" : "";
    struct buf word = {0};
    buf_put(&word, quote);
    for (const char *at = name; *at; at++)
        buf_format(&word, *at == '\'' ? "'\\%c'" : "%c", *at);
    buf_put(&word, quote);
    return buf_take(&word);
}

char *doc_approval_command(const struct doc *doc)
{
    AUTO_FREE char *name = doc_shell_word(doc->name);
    return xformat("levi approve %s %s", doc->type->name, name);
}

cJSON *doc_revision(const char *id, long revision)
{
    AUTO_QUERY struct query query =
        db_query("SELECT body FROM revisions WHERE document = ? AND revision = ?", DB_TEXT(id),
                 DB_INT(revision));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

struct doc *doc_once_called(const struct doctype *type, const char *name, int64_t since)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id FROM documents JOIN revisions new ON new.document = id"
                 " JOIN revisions old ON old.document = id AND old.revision = new.revision - 1"
                 " WHERE type = ? AND new.time >= ? AND json_extract(old.body, '$.name') = ?"
                 " ORDER BY new.time LIMIT 1",
                 DB_TEXT(type->name), DB_INT(since), DB_TEXT(name));
    return db_row(&query) ? doc_by_id(type, db_text(&query, 0), false) : NULL;
}

cJSON *doc_history(const struct doc *doc)
{
    cJSON *history = json_array();
    AUTO_QUERY struct query query = db_query(
        "SELECT revision, time, author FROM revisions WHERE document = ? ORDER BY revision DESC",
        DB_TEXT(doc->id));
    while (db_row(&query)) {
        cJSON *entry = json_push(history, json_object());
        json_set_number(entry, "revision", (double)db_int(&query, 0));
        json_set_number(entry, "time", (double)db_int(&query, 1));
        json_set_text(entry, "author", db_text(&query, 2));
    }
    return history;
}

const cJSON *doc_saved(struct doc *doc)
{
    if (!doc->saved && doc->revision)
        doc->saved = doc_revision(doc->id, doc->revision);
    return doc->saved;
}

const cJSON *doc_wording(struct doc *doc, struct view view)
{
    return view.drafts ? draft_body(doc) : doc_saved(doc);
}

const cJSON *doc_authority(struct doc *doc, struct view view)
{
    return view.drafts ? draft_trusted(doc) : doc_saved(doc);
}

static void reread(bool anew)
{
    for (const struct doctype *type = doctypes; type->name; type++)
        if (shelves[type - doctypes].read)
            read_shelf(type, anew);
}

void docs_refresh(void)
{
    reread(false);
}

void docs_reload(void)
{
    drafts_unmoor();
    reread(true);
}

unsigned long docs_version(void)
{
    return version;
}

unsigned long docs_version_of(const struct doctype *type)
{
    return open_shelf(type)->version;
}

unsigned long docs_shape(void)
{
    return shape;
}

void docs_observe(loop_fn *changed, void *context)
{
    observers_add(&observers, changed, context);
}

void doc_touch(struct doc *doc, bool typed)
{
    AUTO_FREE char *old_name = NULL;
    const char *name = json_text(draft_body(doc), "name");
    if (!doc->revision && name && !text_same(name, doc->name)) {
        old_name = doc->name;
        doc->name = xstrdup(name);
    }
    if (!doc->revision)
        shelves[doc->type - doctypes].stale = true;
    count_change(doc, typed);
    /* Only drafts can name a document that was never saved. */
    if (old_name && !doc_find(doc->type, old_name, NULL))
        drafts_rename(doc->type->name, old_name, doc->name);
}
