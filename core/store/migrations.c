#include "core/store/migrations.h"

#include "core/base/mem.h"

/*
 * Times are milliseconds since 1970. An `owner` is a process's id from peers.h. A column named for
 * a type of document holds one's id, except that `runs.persona` and each `provider` are names.
 * SQLite parses all of this at each start, so a table or an index must earn its place.
 */
static const char *const steps[] = {
    /* Format 1: documents, conversations and runs. */

    /* A document's body is its latest revision. Revisions outlive a deleted document. */
    "CREATE TABLE documents(type TEXT NOT NULL, name TEXT NOT NULL, id TEXT NOT NULL UNIQUE,"
    " revision INT NOT NULL, approved INT NOT NULL, PRIMARY KEY(type, name)) WITHOUT ROWID;"
    "CREATE TABLE revisions(document TEXT NOT NULL, revision INT NOT NULL, time INT NOT NULL,"
    " author TEXT NOT NULL, body TEXT NOT NULL, UNIQUE(document, revision));"
    /* What each saved document names, so that finding users reads no bodies. */
    "CREATE TABLE refs(kind TEXT, name TEXT, document TEXT, PRIMARY KEY(kind, name, document))"
    " WITHOUT ROWID;"
    "CREATE INDEX refs_from ON refs(document);"
    "CREATE TABLE seeds(seed TEXT PRIMARY KEY, hash INT, document TEXT, revision INT)"
    " WITHOUT ROWID;"
    "CREATE TABLE origins(id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE,"
    " document TEXT NOT NULL, revision INT NOT NULL, format TEXT NOT NULL, hash INT NOT NULL);"
    "CREATE INDEX origins_of ON origins(document);"
    "CREATE TABLE state(key TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE journal(key TEXT NOT NULL, owner TEXT NOT NULL, time INT NOT NULL,"
    " data TEXT NOT NULL, UNIQUE(key, owner));"

    "CREATE TABLE conversations(id INTEGER PRIMARY KEY AUTOINCREMENT, persona TEXT NOT NULL,"
    " kind INT NOT NULL, title TEXT NOT NULL, destination TEXT, head INT NOT NULL DEFAULT 0,"
    " time INT NOT NULL, input_tokens INT NOT NULL DEFAULT 0,"
    " output_tokens INT NOT NULL DEFAULT 0, microdollars INT NOT NULL DEFAULT 0,"
    " unpriced INT NOT NULL DEFAULT 0);"
    "CREATE INDEX conversations_by_time ON conversations(time);"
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
    "CREATE TABLE spend(persona TEXT NOT NULL, time INT NOT NULL, run INT NOT NULL,"
    " tokens INT NOT NULL, microdollars INT NOT NULL);"
    "CREATE INDEX spend_of ON spend(persona, time);"

    "CREATE TABLE runs(id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL,"
    " caller TEXT NOT NULL, persona TEXT, conversation INT, provider TEXT, model TEXT,"
    " status TEXT NOT NULL, started INT NOT NULL, ended INT,"
    " input_tokens INT NOT NULL DEFAULT 0, output_tokens INT NOT NULL DEFAULT 0);"
    "CREATE TABLE events(id INTEGER PRIMARY KEY AUTOINCREMENT, run INT NOT NULL, time INT NOT NULL,"
    " kind TEXT NOT NULL, data TEXT NOT NULL);"
    "CREATE INDEX events_of ON events(run);"
    /* Long JSON that many events share, such as a system prompt. */
    "CREATE TABLE blobs(id INTEGER PRIMARY KEY, hash INT NOT NULL, data TEXT NOT NULL);"
    "CREATE INDEX blobs_by_hash ON blobs(hash);"
    "CREATE TABLE holds(id INTEGER PRIMARY KEY, run INT NOT NULL, owner TEXT NOT NULL,"
    " time INT NOT NULL, tool TEXT NOT NULL, shown TEXT NOT NULL, answer TEXT)",

    /* Format 2: memory. */

    /*
     * A row for each version of a record. A `space` says whose memory it is in: see space.h.
     * Within one, no two rows have the same time. What a search reads comes before the text.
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
    /* Without a rowid, looking up any key reads whole each large value that it is compared with. */
    "CREATE TABLE moving AS SELECT * FROM state; DROP TABLE state;"
    "CREATE TABLE state(key TEXT PRIMARY KEY NOT NULL, value);"
    "INSERT INTO state SELECT * FROM moving; DROP TABLE moving;"
    /* For route_name_keys, whose query must repeat the condition. */
    "CREATE INDEX naming_keys ON revisions(document) WHERE " NAMES_KEYS ";"
    /* How many purges have reached it, so that whoever has it loaded reads it again. */
    "ALTER TABLE conversations ADD purges INT NOT NULL DEFAULT 0",

    /* Format 3: projects, and spend by run and by day. */

    /* A `project` is that document's id. */
    "ALTER TABLE conversations ADD project TEXT;"
    "ALTER TABLE runs ADD project TEXT;"
    /* Each write by a run. `before` is NULL for a new file, and `after` is what was written. */
    "CREATE TABLE edits(id INTEGER PRIMARY KEY, run INT NOT NULL, folder TEXT NOT NULL,"
    " path TEXT NOT NULL, state INT NOT NULL, notes TEXT, before BLOB, after BLOB NOT NULL);"
    "CREATE INDEX edits_of ON edits(run);"
    /* A run's totals are those of its rows in `spend`. `unpriced` counts requests. */
    "ALTER TABLE runs ADD title TEXT;"
    "ALTER TABLE runs ADD microdollars INT DEFAULT 0;"
    "ALTER TABLE runs ADD unpriced INT DEFAULT 0;"
    "ALTER TABLE spend ADD unpriced INT DEFAULT 0;"
    /* So are those of each local day. */
    "CREATE TABLE spend_days(day, persona, model, requests, tokens, microdollars, unpriced,"
    " PRIMARY KEY(day, persona, model)) WITHOUT ROWID;"
    "UPDATE spend SET unpriced = 1 WHERE microdollars = 0 AND run NOT IN (SELECT r.id FROM runs r"
    " JOIN conversations c ON c.id = conversation WHERE NOT c.unpriced);"
    "UPDATE runs SET title = (SELECT title FROM conversations c WHERE c.id = conversation);"
    "UPDATE runs SET input_tokens = t - output_tokens, microdollars = m, unpriced = u FROM (SELECT"
    " run, sum(tokens) t, sum(microdollars) m, sum(unpriced) u FROM spend GROUP BY run)"
    " WHERE run = id;"
    "INSERT INTO spend_days SELECT date(time / 1000, 'unixepoch', 'localtime'), s.persona,"
    " ifnull(model, ''), count(*), sum(tokens), sum(s.microdollars), sum(s.unpriced)"
    " FROM spend s LEFT JOIN runs ON id = run GROUP BY 1, 2, 3;"
    "CREATE INDEX runs_by_traits ON runs(" RUN_TRAITS ")",

    /* Format 4: apps and automations. */

    /* A hold is answered by its number, so no later one may be given the same. */
    "ALTER TABLE holds RENAME TO moving;"
    "CREATE TABLE holds(id INTEGER PRIMARY KEY AUTOINCREMENT, run INT NOT NULL,"
    " owner TEXT NOT NULL, time INT NOT NULL, tool TEXT NOT NULL, shown TEXT NOT NULL,"
    " answer TEXT);"
    "INSERT INTO holds SELECT * FROM moving; DROP TABLE moving;"
    /* An `app` is that document's id. */
    "ALTER TABLE conversations ADD app TEXT;"
    "CREATE INDEX coding_for ON conversations(app) WHERE project NOT NULL;"
    /* A `chain` is a JSON array of what led to it: "app ID" if one began it, then automations. */
    "ALTER TABLE runs ADD chain TEXT;"
    /* The `key` claims an event. The `event` is kept only until a run has it. */
    "CREATE TABLE firings(id INTEGER PRIMARY KEY AUTOINCREMENT, automation TEXT NOT NULL, key TEXT,"
    " time INT NOT NULL, status TEXT NOT NULL, source TEXT NOT NULL, owner TEXT, run INT,"
    " ended INT, count INT, why TEXT, chain TEXT, event TEXT, UNIQUE(automation, key));"
    "CREATE INDEX firings_open ON firings(automation) WHERE ended IS NULL;"
    "CREATE TABLE app_keys(id INTEGER PRIMARY KEY, app TEXT, hash TEXT, hint TEXT, time INT);"
    /* Spend outlives its run, so it says for itself where it went. */
    "ALTER TABLE spend ADD provider TEXT; ALTER TABLE spend ADD model TEXT;"
    "UPDATE spend SET provider = r.provider, model = r.model FROM runs r WHERE r.id = run;"
    "DROP INDEX spend_of;"
    "CREATE INDEX spend_of ON spend(persona, provider, model, time, tokens, microdollars);"
    "ALTER TABLE runs ADD app TEXT",
};

struct migrations migrations = {steps, (int)COUNT(steps)};
