#include "capabilities/apps/keys.h"

#include <sha2.h>

#include "capabilities/apps/app.h"
#include "core/apps/key_shape.h"
#include "core/base/text.h"
#include "core/docs/save.h"
#include "core/store/db.h"

/* A row's id is the start of its hash, so the table needs no index and no id is used twice. */
enum { HINT_LENGTH = sizeof APP_KEY_PREFIX - 1 + 8, ID_DIGITS = 13 };

struct digest {
    char hash[SHA256_DIGEST_STRING_LENGTH];
    int64_t id;
};

/* A key is random, so a slow hash would add nothing, and timing a comparison reveals nothing. */
static struct digest digest_of(const char *key)
{
    struct digest digest;
    char start[ID_DIGITS + 1] = {0};
    SHA256Data((const uint8_t *)key, strlen(key), digest.hash);
    digest.id = strtoll(memcpy(start, digest.hash, ID_DIGITS), NULL, 16);
    return digest;
}

static bool store(const struct doc *app, const char *key, struct error *err)
{
    if (!app->revision)
        return fail(err, "save app \"%s\" first", app->name);
    if (db_run("SELECT count(*) FROM app_keys WHERE app = ?", DB_TEXT(app->id)) >= APP_KEY_LIMIT)
        return fail(err, "app \"%s\" has %d keys, which is the limit; revoke one first", app->name,
                    APP_KEY_LIMIT);
    struct digest digest = digest_of(key);
    AUTO_FREE char *hint = xstrndup(key, HINT_LENGTH);
    db_run("INSERT INTO app_keys VALUES(?, ?, ?, ?, ?)", DB_INT(digest.id), DB_TEXT(app->id),
           DB_TEXT(digest.hash), DB_TEXT(hint), DB_INT(loop_wall()));
    return true;
}

char *app_key_make(struct doc *app, struct error *err)
{
    AUTO_BUF struct buf key = {0};
    buf_put(&key, APP_KEY_PREFIX);
    while (key.length < APP_KEY_LENGTH) {
        char digits[ID_SIZE];
        id_new(digits);
        buf_put(&key, digits);
    }
    save_begin();
    return save_end(store(app, key.data, err), err) ? buf_take(&key) : NULL;
}

/* The store is asked, since the poke that tells of an approval or its end may be on its way. */
static struct doc *holder_of(int64_t id, const char *hash)
{
    AUTO_QUERY struct query query =
        db_query("SELECT app, revision FROM app_keys k JOIN documents d ON d.id = app"
                 " WHERE k.id = ? AND hash = ifnull(?, hash) AND approved",
                 DB_INT(id), DB_TEXT(hash));
    if (!db_row(&query))
        return NULL;
    struct doc *app = doc_by_id(app_type, db_text(&query, 0), true);
    if (!app->approved || app->revision != db_int(&query, 1))
        docs_refresh();
    return app_stands(app) ? app : NULL;
}

struct doc *app_key_check(const char *key, int64_t *id)
{
    struct digest digest = digest_of(key ? key : "");
    *id = digest.id;
    return holder_of(digest.id, digest.hash);
}

bool app_key_stands(int64_t id)
{
    return holder_of(id, NULL);
}

cJSON *app_keys(const struct doc *app)
{
    cJSON *keys = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT hint, strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000, 'unixepoch')"
                 " FROM app_keys WHERE app = ? ORDER BY time",
                 DB_TEXT(app->id));
    while (db_row(&query)) {
        cJSON *key = json_push(keys, json_object());
        json_set_text(key, "hint", db_text(&query, 0));
        json_set_text(key, "made", db_text(&query, 1));
    }
    return keys;
}

long app_key_revoke(const struct doc *app, const char *which, struct error *err)
{
    AUTO_FREE char *hint = which ? xstrndup(which, HINT_LENGTH) : NULL;
    save_begin();
    /* The row stays without its app, so that a restore can tell that it must not come back. */
    db_run("UPDATE app_keys SET app = NULL, hash = NULL WHERE app = ? AND hint = ifnull(?, hint)",
           DB_TEXT(app->id), DB_TEXT(hint));
    long count = (long)db_run("SELECT changes()");
    if (!count)
        error_set(err, "app \"%s\" has no key%s%s", app->name, hint ? " " : "", hint ? hint : "");
    return save_end(count > 0, err) ? count : 0;
}
