#include "capabilities/automation/firings.h"

#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/peers.h"

#define FIRINGS                                                                                    \
    "SELECT f.id, d.name, time, status, source, owner, why, run, ended, count FROM firings f"      \
    " JOIN documents d ON d.id = automation"
enum { ID, NAME, TIME, STATUS, SOURCE, OWNER, WHY, RUN, ENDED, TIMES };

static void set_unless_zero(cJSON *object, const char *key, int64_t number)
{
    if (number)
        json_set_number(object, key, (double)number);
}

static cJSON *read_row(const struct query *query)
{
    const char *owner = db_text(query, OWNER);
    bool orphaned = !db_int(query, ENDED) && owner && !peers_alive(owner);
    cJSON *firing = json_object();
    set_unless_zero(firing, "id", db_int(query, ID));
    json_set_text(firing, "automation", db_text(query, NAME));
    set_unless_zero(firing, "time", db_int(query, TIME));
    json_set_text(firing, "status", orphaned ? "interrupted" : db_text(query, STATUS));
    json_set_text(firing, "by", db_text(query, SOURCE));
    json_set_bool(firing, "ours", text_same(owner, peers_name()));
    set_unless_zero(firing, "run", db_int(query, RUN));
    set_unless_zero(firing, "ended", db_int(query, ENDED));
    json_set_text(firing, "why", db_text(query, WHY));
    set_unless_zero(firing, "count", db_int(query, TIMES));
    return firing;
}

cJSON *firing_read(int64_t id)
{
    AUTO_QUERY struct query query = db_query(FIRINGS " WHERE f.id = ?", DB_INT(id));
    return db_row(&query) ? read_row(&query) : NULL;
}

/* The event moves to the firing's run when that begins. */
char *firing_event(int64_t id, size_t characters)
{
    AUTO_QUERY struct query query =
        db_query("SELECT substr(ifnull(nullif(event, '{}'), (SELECT json_extract(data, '$.text')"
                 " FROM events WHERE run = f.run AND kind = 'fired')), 1, ?) FROM firings f"
                 " WHERE id = ?",
                 DB_INT(characters), DB_INT(id));
    return db_row(&query) && !text_blank(db_text(&query, 0)) ? xstrdup(db_text(&query, 0)) : NULL;
}

#define SENDER "json_extract(chain, '$[0]')"

char *firings_app_behind(int64_t run)
{
    AUTO_QUERY struct query query =
        db_query("SELECT " SENDER " FROM runs WHERE id = ?", DB_INT(run));
    const char *sender = db_row(&query) ? db_text(&query, 0) : NULL;
    return sender && text_starts(sender, BY_APP) ? xstrdup(sender + strlen(BY_APP)) : NULL;
}

#define SHOWN                                                                                      \
    " (?1 IS NULL OR ifnull(" SENDER ", '') NOT LIKE '" BY_APP "%' OR " SENDER " = '" BY_APP       \
    "' || ?1)"                                                                                     \
    " ORDER BY f.id DESC LIMIT ?2"

cJSON *firings_shown_to(const struct doc *app, const struct doc *automation, size_t most)
{
    const char *id = app ? app->id : NULL;
    AUTO_QUERY struct query query =
        automation ? db_query(FIRINGS " WHERE automation = ?3 AND" SHOWN, DB_TEXT(id), DB_INT(most),
                              DB_TEXT(automation->id))
                   : db_query(FIRINGS " WHERE" SHOWN, DB_TEXT(id), DB_INT(most));
    cJSON *history = json_array();
    while (db_row(&query))
        json_push(history, read_row(&query));
    return history;
}

cJSON *firings_history(const struct doc *automation, size_t most)
{
    return firings_shown_to(NULL, automation, most);
}

#define WAITING                                                                                    \
    "SELECT owner, count(*), min(time) FROM firings WHERE ended IS NULL AND status = 'waiting'"

struct backlog firings_waiting(const struct doc *automation)
{
    AUTO_QUERY struct query query =
        automation ? db_query(WAITING " AND automation = ? GROUP BY 1", DB_TEXT(automation->id))
                   : db_query(WAITING " GROUP BY 1");
    struct backlog backlog = {0};
    while (db_row(&query)) {
        if (db_text(&query, 0) && !peers_alive(db_text(&query, 0)))
            continue;
        backlog.oldest = MIN(backlog.count ? backlog.oldest : INT64_MAX, db_int(&query, 2));
        backlog.count += (size_t)db_int(&query, 1);
    }
    return backlog;
}
