#include "capabilities/memory/memo.h"

#include <sha2.h>

#include "core/base/text.h"
#include "core/store/db.h"

/* Enough for a near key to be found in any memory that a person could name by heart. */
enum { KEYS_CONSIDERED = 2000 };
/* A shorter text, such as a PIN, could be found from its hash by trying every one. */
enum { GUESSABLE_BYTES = 12 };

static void read_latest(struct memo *record)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, version, sealed FROM memories WHERE space = ? AND key = ?"
                 " ORDER BY version DESC LIMIT 1",
                 DB_TEXT(record->space.id), DB_TEXT(record->key));
    bool found = db_row(&query);
    record->id = found ? db_int(&query, 0) : 0;
    record->version = found ? (long)db_int(&query, 1) : 0;
    record->sealed = found && db_int(&query, 2);
}

bool memo_of(const struct call *call, struct memo *record, struct error *err)
{
    *record = (struct memo){.key = json_text_or(call->arguments, "key", "")};
    if (text_blank(record->key) || strpbrk(record->key, "\r\n"))
        return fail(err, "a key is one line, and not blank");
    if (!space_of(call, &record->space, err))
        return false;
    read_latest(record);
    return true;
}

static cJSON *digest_of(const char *text)
{
    AUTO_BUF struct buf bytes = {0};
    char digest[SHA256_DIGEST_STRING_LENGTH];
    text_release(&bytes, text, strlen(text));
    return json_string(SHA256Data((const uint8_t *)buf_text(&bytes), bytes.length, digest));
}

bool memo_was_purged(const struct memo *record, struct error *account)
{
    AUTO_JSON cJSON *key = digest_of(record->key);
    AUTO_QUERY struct query query =
        db_query("SELECT strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000, 'unixepoch'), author, hashes"
                 " FROM tombstones WHERE space = ? AND key = ? ORDER BY id DESC",
                 DB_TEXT(record->space.id), DB_TEXT(key->valuestring));
    if (!db_row(&query))
        return false;
    AUTO_JSON cJSON *hashes = db_json(&query, 2);
    size_t count = json_count(hashes);
    const char *last = count ? cJSON_GetStringValue(hashes->child->prev) : NULL;
    error_set(
        account,
        "record \"%s\" was purged at %s by %s; its tombstone has %zu version%s, the last %s%s",
        record->key, db_text(&query, 0), db_text(&query, 1), count, plural(count),
        last ? "with SHA-256 " : "too short to keep a hash of", last ? last : "");
    return true;
}

bool memo_exists(const struct memo *record, struct error *err)
{
    if (record->id || memo_was_purged(record, err))
        return record->id;
    AUTO_JSON cJSON *keys = json_array();
    struct nearest nearest = {.word = record->key};
    AUTO_QUERY struct query query =
        db_query("SELECT key FROM memories WHERE space = ? ORDER BY time DESC LIMIT ?",
                 DB_TEXT(record->space.id), DB_INT(KEYS_CONSIDERED));
    while (db_row(&query))
        text_consider(&nearest, json_push(keys, json_string(db_text(&query, 0)))->valuestring);
    if (nearest.best)
        return fail(err, "there is no record \"%s\"; did you mean \"%s\"?", record->key,
                    nearest.best);
    return fail(err, "there is no record \"%s\" in the memory of %s; recall finds one by its words",
                record->key, record->space.name);
}

bool memo_unchanged(const struct memo *record, struct error *err)
{
    struct memo now = *record;
    read_latest(&now);
    return (now.id == record->id && now.sealed == record->sealed) ||
           fail(err, "record \"%s\" changed meanwhile; recall it, then ask again", record->key);
}

bool memo_as_held(const struct call *call, struct memo *record, struct error *err)
{
    if (!memo_of(call, record, err))
        return false;
    record->id = call->hold.revision;
    return memo_unchanged(record, err);
}

cJSON *memo_describe(int64_t id)
{
    cJSON *json = json_object();
    AUTO_QUERY struct query query = db_query(
        "SELECT m.key, m.version, strftime('%Y-%m-%dT%H:%M:%fZ', m.time / 1000.0, 'unixepoch'),"
        " m.author, m.run, m.conversation, last.sealed, last.version, m.text FROM memories m"
        " JOIN memories last USING(space, key) WHERE m.id = ? ORDER BY last.version DESC LIMIT 1",
        DB_INT(id));
    if (!db_row(&query))
        return json;
    json_set_text(json, "key", db_text(&query, 0));
    json_set_number(json, "version", (double)db_int(&query, 1));
    json_set_text(json, "time", db_text(&query, 2));
    json_set_text(json, "by", db_text(&query, 3));
    json_set_number(json, "run", (double)db_int(&query, 4));
    if (db_int(&query, 5))
        json_set_number(json, "conversation", (double)db_int(&query, 5));
    if (db_int(&query, 6))
        json_set_bool(json, "sealed", true);
    if (db_int(&query, 7) != db_int(&query, 1))
        json_set_number(json, "latest", (double)db_int(&query, 7));
    json_set_text(json, "text", db_text(&query, 8));
    return json;
}

cJSON *memo_texts(const struct memo *record)
{
    cJSON *texts = json_array();
    AUTO_QUERY struct query query = db_query(
        "SELECT text FROM memories WHERE space = ? AND key = ? AND id <= ? ORDER BY version",
        DB_TEXT(record->space.id), DB_TEXT(record->key), DB_INT(record->id));
    while (db_row(&query))
        json_push(texts, json_string(db_text(&query, 0)));
    return texts;
}

int64_t memo_conversation(const struct call *call)
{
    return call->caller->conversation ? call->caller->conversation->id : 0;
}

void memo_add(struct memo *record, const char *text, const char *words, const struct call *call)
{
    /* No two have the same time, so that one marks a place in a search. */
    int64_t time = loop_wall();
    while (db_run("SELECT 1 FROM memories WHERE space = ? AND time = ?", DB_TEXT(record->space.id),
                  DB_INT(time)))
        time++;
    record->id =
        db_insert("INSERT INTO memories VALUES(NULL, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?)",
                  DB_TEXT(record->space.id), DB_TEXT(record->key), DB_INT(++record->version),
                  DB_INT(time), DB_TEXT(caller_name(call->caller)), DB_INT(call->run),
                  DB_INT(memo_conversation(call)), DB_TEXT(words), DB_TEXT(text));
}

void memo_seal(const struct memo *record)
{
    db_run("UPDATE memories SET sealed = 1 WHERE id = ?", DB_INT(record->id));
}

cJSON *memo_tombstone(const char *key, const cJSON *texts)
{
    cJSON *tombstone = json_object();
    json_set(tombstone, "key", digest_of(key));
    cJSON *hashes = json_array_at(tombstone, "versions");
    JSON_EACH (text, texts)
        json_push(hashes, strlen(text->valuestring) < GUESSABLE_BYTES
                              ? cJSON_CreateNull()
                              : digest_of(text->valuestring));
    return tombstone;
}

void memo_bury(const struct memo *record, const cJSON *tombstone, const char *author)
{
    db_run("DELETE FROM memories WHERE space = ? AND key = ?", DB_TEXT(record->space.id),
           DB_TEXT(record->key));
    db_run("INSERT INTO tombstones VALUES(NULL, ?, ?, ?, ?, ?)", DB_TEXT(record->space.id),
           DB_TEXT(json_text(tombstone, "key")), DB_INT(loop_wall()), DB_TEXT(author),
           DB_JSON(json_get(tombstone, "versions")));
}
