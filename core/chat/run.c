#include "core/chat/run.h"

#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/peers.h"

int64_t run_begin(const char *caller, const struct conversation *conversation, const char *provider,
                  const char *model)
{
    return db_run("INSERT INTO runs(owner, caller, persona, conversation, provider, model, status,"
                  " started) VALUES(?, ?, ?, ?, ?, ?, 'running', ?) RETURNING id",
                  DB_TEXT(peers_self()), DB_TEXT(caller),
                  DB_TEXT(conversation ? conversation->persona->name : NULL),
                  DB_INT(conversation ? conversation->id : 0), DB_TEXT(provider), DB_TEXT(model),
                  DB_INT(loop_wall()));
}

int64_t run_event(int64_t run, const char *kind, cJSON *data)
{
    secrets_scrub_json(data);
    int64_t id = db_run("INSERT INTO events VALUES(NULL, ?, ?, ?, ?) RETURNING id", DB_INT(run),
                        DB_INT(loop_wall()), DB_TEXT(kind), DB_JSON(data));
    cJSON_Delete(data);
    return id;
}

void run_set_model(int64_t run, const char *model)
{
    db_run("UPDATE runs SET model = ? WHERE id = ?", DB_TEXT(model), DB_INT(run));
}

void run_set_conversation(int64_t run, const struct conversation *conversation)
{
    db_run("UPDATE runs SET conversation = ? WHERE id = ? AND conversation = 0",
           DB_INT(conversation->id), DB_INT(run));
}

void run_end(int64_t run, const char *status, struct usage usage)
{
    db_run("UPDATE runs SET status = ?, ended = ?, input_tokens = ?, output_tokens = ?"
           " WHERE id = ?",
           DB_TEXT(status), DB_INT(loop_wall()), DB_INT(usage.input), DB_INT(usage.output),
           DB_INT(run));
}

int64_t run_blob(const cJSON *data)
{
    AUTO_FREE char *text = json_print(data);
    uint64_t hash = text_hash(text, strlen(text)) >> 1;
    int64_t id =
        db_run("SELECT id FROM blobs WHERE hash = ? AND data = ?", DB_INT(hash), DB_TEXT(text));
    return id ? id
              : db_run("INSERT INTO blobs VALUES(NULL, ?, ?) RETURNING id", DB_INT(hash),
                       DB_TEXT(text));
}

cJSON *run_read_event(int64_t id)
{
    AUTO_QUERY struct query query = db_query("SELECT data FROM events WHERE id = ?", DB_INT(id));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

cJSON *run_read_blob(int64_t id)
{
    AUTO_QUERY struct query query = db_query("SELECT data FROM blobs WHERE id = ?", DB_INT(id));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}
