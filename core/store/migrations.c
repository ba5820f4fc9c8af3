#include "core/store/migrations.h"

#include "core/base/mem.h"

/*
 * Times are milliseconds since 1970. An `owner` is a process's id from peers.h. A column named for
 * a type of document holds one's id, except that `runs.persona` and each `provider` are names.
 * SQLite parses all of this at each start, so a table or an index must earn its place.
 */
static const char *const steps[] = {
    /* Documents. One's body is its latest revision, and revisions outlive it. */
    "CREATE TABLE documents(type TEXT NOT NULL, name TEXT NOT NULL, id TEXT NOT NULL UNIQUE,"
    " revision INT NOT NULL, approved INT NOT NULL, PRIMARY KEY(type, name)) WITHOUT ROWID;"
    "CREATE TABLE revisions(document TEXT NOT NULL, revision INT NOT NULL, time INT NOT NULL,"
    " author TEXT NOT NULL, body TEXT NOT NULL, UNIQUE(document, revision));"
    /* For route_name_keys, whose query must repeat the condition. */
    "CREATE INDEX naming_keys ON revisions(document) WHERE " NAMES_KEYS ";"
    /* What each saved document names, so that finding users reads no bodies. */
    "CREATE TABLE refs(kind TEXT, name TEXT, document TEXT, PRIMARY KEY(kind, name, document))"
    " WITHOUT ROWID;"
    "CREATE INDEX refs_from ON refs(document);"
    "CREATE TABLE seeds(seed TEXT PRIMARY KEY, hash INT, document TEXT, revision INT)"
    " WITHOUT ROWID;"
    "CREATE TABLE origins(id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE,"
    " document TEXT NOT NULL, revision INT NOT NULL, format TEXT NOT NULL, hash INT NOT NULL);"
    "CREATE INDEX origins_of ON origins(document);"

    /* Without a rowid, looking up any key reads whole each large value that it is compared with. */
    "CREATE TABLE state(key TEXT PRIMARY KEY NOT NULL, value);"
    /* Unsaved work: see journal.h. */
    "CREATE TABLE journal(key TEXT NOT NULL, owner TEXT NOT NULL, time INT NOT NULL,"
    " data TEXT NOT NULL, UNIQUE(key, owner));"

    /* Conversations. `purges` counts those that reached one, so that its holder reads it again. */
    "CREATE TABLE conversations(id INTEGER PRIMARY KEY AUTOINCREMENT, persona TEXT NOT NULL,"
    " kind INT NOT NULL, title TEXT NOT NULL, destination TEXT, head INT NOT NULL DEFAULT 0,"
    " time INT NOT NULL, input_tokens INT NOT NULL DEFAULT 0,"
    " output_tokens INT NOT NULL DEFAULT 0, microdollars INT NOT NULL DEFAULT 0,"
    " unpriced INT NOT NULL DEFAULT 0, purges INT NOT NULL DEFAULT 0, project TEXT, app TEXT);"
    "CREATE INDEX conversations_by_time ON conversations(time);"
    "CREATE INDEX coding_for ON conversations(app) WHERE project NOT NULL;"
    /* `position` counts a message's ancestors, so a path's length needs no walk. */
    "CREATE TABLE messages(id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " conversation INT NOT NULL REFERENCES conversations ON DELETE CASCADE,"
    " parent INT NOT NULL, position INT NOT NULL, time INT NOT NULL, body TEXT NOT NULL);"
    "CREATE INDEX messages_tree ON messages(conversation, parent);"
    /* The pieces of a reply that is still arriving. */
    "CREATE TABLE chunks(message INT NOT NULL REFERENCES messages ON DELETE CASCADE,"
    " kind INT NOT NULL, text TEXT NOT NULL);"
    /* Each message's text, folded for searching. */
    "CREATE TABLE words(message INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,"
    " text TEXT NOT NULL);"
    /* The composer's history. */
    "CREATE TABLE inputs(id INTEGER PRIMARY KEY, conversation INT NOT NULL, text TEXT NOT NULL);"

    /*
     * Runs. A `chain` is a JSON array of what led to one: "app ID" if one began it, then
     * automations. Its totals are those of its rows in `spend`, and `unpriced` counts requests.
     */
    "CREATE TABLE runs(id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL,"
    " caller TEXT NOT NULL, persona TEXT, conversation INT, provider TEXT, model TEXT,"
    " status TEXT NOT NULL, started INT NOT NULL, ended INT,"
    " input_tokens INT NOT NULL DEFAULT 0, output_tokens INT NOT NULL DEFAULT 0, project TEXT,"
    " title TEXT, microdollars INT DEFAULT 0, unpriced INT DEFAULT 0, chain TEXT, app TEXT);"
    "CREATE INDEX runs_by_traits ON runs(" RUN_TRAITS ");"
    "CREATE TABLE events(id INTEGER PRIMARY KEY AUTOINCREMENT, run INT NOT NULL, time INT NOT NULL,"
    " kind TEXT NOT NULL, data TEXT NOT NULL);"
    "CREATE INDEX events_of ON events(run);"
    /* Long JSON that many events share, such as a system prompt. */
    "CREATE TABLE blobs(id INTEGER PRIMARY KEY, hash INT NOT NULL, data TEXT NOT NULL);"
    "CREATE INDEX blobs_by_hash ON blobs(hash);"
    /* A hold is answered by its number, so no later one may be given the same. */
    "CREATE TABLE holds(id INTEGER PRIMARY KEY AUTOINCREMENT, run INT NOT NULL,"
    " owner TEXT NOT NULL, time INT NOT NULL, tool TEXT NOT NULL, shown TEXT NOT NULL,"
    " answer TEXT);"
    /* A run's writes to files: see undo_record.h. `before` is NULL for a new file. */
    "CREATE TABLE edits(id INTEGER PRIMARY KEY, run INT NOT NULL, folder TEXT NOT NULL,"
    " path TEXT NOT NULL, state INT NOT NULL, notes TEXT, before BLOB, after BLOB NOT NULL);"
    "CREATE INDEX edits_of ON edits(run);"

    /* Spend, by request and by local day. It outlives its run, so it says where it went. */
    "CREATE TABLE spend(persona TEXT NOT NULL, time INT NOT NULL, run INT NOT NULL,"
    " tokens INT NOT NULL, microdollars INT NOT NULL, unpriced INT DEFAULT 0, provider TEXT,"
    " model TEXT);"
    "CREATE INDEX spend_of ON spend(persona, provider, model, time, tokens, microdollars);"
    "CREATE TABLE spend_days(day, persona, model, requests, tokens, microdollars, unpriced,"
    " PRIMARY KEY(day, persona, model)) WITHOUT ROWID;"

    /*
     * Memory: a row for each version of a record. A `space` says whose it is: see space.h. Within
     * one, no two rows have the same time. What a search reads comes before the text.
     */
    "CREATE TABLE memories(id INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL,"
    " key TEXT NOT NULL, version INT NOT NULL, time INT NOT NULL, sealed INT NOT NULL,"
    " author TEXT NOT NULL, run INT NOT NULL, conversation INT NOT NULL, words TEXT NOT NULL,"
    " text TEXT NOT NULL, UNIQUE(space, key, version), UNIQUE(space, time));"
    /* Where each version was recalled. */
    "CREATE TABLE recalls(memory INT REFERENCES memories ON DELETE CASCADE, run INT,"
    " conversation INT, PRIMARY KEY(memory, run)) WITHOUT ROWID;"
    /* The SHA-256 of a purged record's key, and a JSON array with that of each version. */
    "CREATE TABLE tombstones(id INTEGER PRIMARY KEY, space TEXT NOT NULL, key TEXT NOT NULL,"
    " time INT NOT NULL, author TEXT NOT NULL, hashes TEXT NOT NULL);"

    /* Automations' firings. The `key` claims an event, which is kept only until a run has it. */
    "CREATE TABLE firings(id INTEGER PRIMARY KEY AUTOINCREMENT, automation TEXT NOT NULL, key TEXT,"
    " time INT NOT NULL, status TEXT NOT NULL, source TEXT NOT NULL, owner TEXT, run INT,"
    " ended INT, count INT, why TEXT, chain TEXT, event TEXT, UNIQUE(automation, key));"
    "CREATE INDEX firings_open ON firings(automation) WHERE ended IS NULL;"
    /* A revoked key leaves its row, with no `app`, so that a restore cannot revive it. */
    "CREATE TABLE app_keys(id INTEGER PRIMARY KEY, app TEXT, hash TEXT, hint TEXT, time INT)",
};

struct migrations migrations = {steps, (int)COUNT(steps)};
