#include "core/formats/origins.h"

#include <sys/stat.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/store/db.h"

char *origin_absolute(const char *path)
{
    const char *name = filepath_name(path);
    AUTO_FREE char *folder = xformat("%.*s.", (int)(name - path), path);
    AUTO_FREE char *real = realpath(folder, NULL);
    return real ? xformat("%s/%s", real[1] ? real : "", name) : xstrdup(path);
}

static void insert(int64_t rank, const char *id, long revision, const char *path,
                   const struct format *format, uint64_t hash)
{
    db_run("INSERT OR REPLACE INTO origins VALUES(?, ?, ?, ?, ?, ?)", DB_INT(rank), DB_TEXT(path),
           DB_TEXT(id), DB_INT(revision), DB_TEXT(format->name), DB_INT(hash >> 1));
}

/* A row's id is its rank for writing back: a file that is read goes first, a new export last. */
void origin_read(const char *id, long revision, const char *path, const struct format *format,
                 uint64_t hash, bool sole)
{
    struct stat status;
    if (sole && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        insert(db_run("SELECT max(id) FROM origins") + 1, id, revision, path, format, hash);
    else
        origin_forget(path);
}

void origin_written(const struct doc *doc, const char *path, const struct format *format,
                    uint64_t hash)
{
    int64_t rank =
        db_run("SELECT coalesce((SELECT id FROM origins WHERE path = ? AND document = ?),"
               " (SELECT min(id) - 1 FROM origins))",
               DB_TEXT(path), DB_TEXT(doc->id));
    insert(rank, doc->id, doc->revision, path, format, hash);
}

void origin_forget(const char *path)
{
    db_run("DELETE FROM origins WHERE path = ?", DB_TEXT(path));
}

bool origin_unchanged(const struct doc *doc, const char *path, uint64_t hash)
{
    AUTO_FREE char *real = realpath(path, NULL);
    AUTO_QUERY struct query query =
        db_query("SELECT path FROM origins WHERE document = ? AND hash = ?", DB_TEXT(doc->id),
                 DB_INT(hash >> 1));
    while (real && db_row(&query)) {
        AUTO_FREE char *known = realpath(db_text(&query, 0), NULL);
        if (text_same(known, real))
            return true;
    }
    return false;
}

bool origin_holds(const struct doc *doc, const char *path, const struct format **format)
{
    AUTO_QUERY struct query query =
        db_query("SELECT format FROM origins WHERE path = ? AND document = ?", DB_TEXT(path),
                 DB_TEXT(doc->id));
    if (!db_row(&query))
        return false;
    if (format)
        *format = format_find(db_text(&query, 0), doc->type, NULL);
    return true;
}

bool origin_is_ours(const char *path, uint64_t hash)
{
    return db_run("SELECT 1 FROM origins WHERE path = ? AND hash = ?", DB_TEXT(path),
                  DB_INT(hash >> 1));
}

struct doc *origin_in_step(const char *path, const struct format *format, uint64_t hash)
{
    AUTO_QUERY struct query query =
        db_query("SELECT type, d.id FROM origins o JOIN documents d ON d.id = document"
                 " WHERE path = ? AND format = ? AND hash = ? AND o.revision = d.revision",
                 DB_TEXT(path), DB_TEXT(format->name), DB_INT(hash >> 1));
    const struct doctype *type = db_row(&query) ? doctype_find(db_text(&query, 0), NULL) : NULL;
    return type ? doc_by_id(type, db_text(&query, 1), false) : NULL;
}

char *origin_latest(const struct doc *doc, const struct format **format)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT path, format FROM origins WHERE document = ? ORDER BY id DESC", DB_TEXT(doc->id));
    while (db_row(&query))
        if ((*format = format_find(db_text(&query, 1), doc->type, NULL)) && (*format)->read)
            return xstrdup(db_text(&query, 0));
    return NULL;
}

cJSON *origins_under(const char *folder)
{
    cJSON *paths = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT path FROM origins WHERE instr(path, ? || '/') = 1", DB_TEXT(folder));
    while (db_row(&query))
        json_push(paths, json_string(db_text(&query, 0)));
    return paths;
}
