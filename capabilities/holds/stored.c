/* A row of `state` offers a hold and says when it expires, so that no list reads past holds. */
#include "capabilities/holds/stored.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

#include "capabilities/authenticator/authenticator.h"
#include "capabilities/holds/lineage.h"
#include "capabilities/holds/shown.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/peers.h"

#define OFFERS " FROM state LEFT JOIN holds ON id = substr(key, 6) WHERE key GLOB 'hold *'"
/* One that a restore brought back is void, even if its process still lives. */
#define EXPIRY "iif(json_extract(value, '$.lineage') = ?1, json_extract(value, '$.expires'), 0)"
#define LINEAGE DB_INT(db_state(DB_LINEAGE))

void stored_list(struct stored_holds *holds)
{
    holds->count = 0;
    AUTO_QUERY struct query query = db_query("SELECT id, time, " EXPIRY ", owner" OFFERS
                                             " AND id AND " EXPIRY " > ?2 ORDER BY id",
                                             LINEAGE, DB_INT(loop_wall()));
    while (db_row(&query)) {
        struct stored_hold hold = {db_int(&query, 0), db_int(&query, 1), db_int(&query, 2)};
        snprintf(hold.owner, sizeof hold.owner, "%s", db_text(&query, 3));
        if ((holds->count && text_same(VEC_LAST(*holds).owner, hold.owner)) ||
            peers_alive(hold.owner))
            VEC_PUSH(*holds, hold);
    }
}

static int64_t expiry_of(int64_t id)
{
    return db_run("SELECT " EXPIRY " FROM state WHERE key = 'hold ' || ?2", LINEAGE, DB_INT(id));
}

static bool is_open(const char *answer, const char *owner, int64_t expires, struct error *err)
{
    if (text_same(answer, "withdrawn"))
        return fail(err, "its caller withdrew it");
    if (text_same(answer, "expired") || (!answer && expires && expires <= loop_wall()))
        return fail(err, "it has expired");
    if (answer)
        return fail(err, "it was already answered: %s", answer);
    if (!peers_alive(owner))
        return fail(err, "the process that asked has ended");
    return expires || fail(err, "it was not raised by `levi serve`, or came from a backup");
}

/* All but what it shows. */
static cJSON *read_outline(int64_t id, struct error *err)
{
    AUTO_QUERY struct query query =
        db_query("SELECT run, time, owner, answer FROM holds WHERE id = ?", DB_INT(id));
    if (!db_row(&query)) {
        error_set(err, "there is no hold %" PRId64 "; `levi holds` lists them", id);
        return NULL;
    }
    int64_t expires = expiry_of(id);
    if (!is_open(db_text(&query, 3), db_text(&query, 2), expires, err)) {
        error_prefix(err, "hold %" PRId64 " does not wait", id);
        return NULL;
    }
    cJSON *hold = json_object();
    json_set_number(hold, "id", (double)id);
    json_set_number(hold, "run", (double)db_int(&query, 0));
    json_set_number(hold, "time", (double)db_int(&query, 1));
    json_set_number(hold, "expires", (double)expires);
    return hold;
}

cJSON *stored_read(int64_t id, struct error *err)
{
    cJSON *hold = read_outline(id, err);
    if (hold)
        json_set(hold, "shown", run_read_hold(id));
    return hold;
}

/* Nothing but a purge changes what a hold shows. */
static int64_t latest_purge(void)
{
    return db_run("SELECT max(id) FROM tombstones");
}

static struct {
    int64_t id, purge;
    loop_fn *ready;
    bool arrived;
    cJSON *shown;
    char *saw;
} ahead;

static void read_ahead(void *unused)
{
    ahead.purge = latest_purge();
    ahead.shown = run_read_hold(ahead.id);
    ahead.saw = stored_digest(ahead.shown);
}

static void arrive(void *unused)
{
    ahead.arrived = true;
    ahead.ready(NULL);
    bool unclaimed = ahead.id;
    cJSON_Delete(ahead.shown);
    free(ahead.saw);
    loop_fn *ready = ahead.ready;
    memset(&ahead, 0, sizeof ahead);
    /* Another may have become the first meanwhile. */
    if (unclaimed)
        ready(NULL);
}

cJSON *stored_read_soon(int64_t id, bool *pending, loop_fn *ready)
{
    cJSON *hold = read_outline(id, NULL);
    bool here = ahead.arrived && ahead.id == id;
    *pending = hold && !here && run_hold_is_long(id);
    if (*pending && !ahead.ready) {
        ahead.id = id;
        ahead.ready = ready;
        errand_run(read_ahead, arrive, NULL);
    }
    if (!hold || *pending) {
        cJSON_Delete(hold);
        return NULL;
    }
    if (!here || !ahead.shown) {
        json_set(hold, "shown", run_read_hold(id));
        return hold;
    }
    json_set(hold, "shown", ahead.shown);
    json_set_text(hold, "saw", ahead.saw);
    json_set_number(hold, "purge", (double)ahead.purge);
    ahead.shown = NULL;
    ahead.id = 0;
    return hold;
}

bool stored_vouch(cJSON *hold, const char *code, struct error *err)
{
    json_set_bool(hold, "vouched", json_true(hold, "vouched") || authenticator_accepts(code, err));
    return json_true(hold, "vouched");
}

/* The order of an object's members does not count, and a long text need not be printed. */
static uint64_t digest_of(const cJSON *json)
{
    bool nests = json_first(json);
    AUTO_FREE char *printed = nests || cJSON_IsString(json) ? NULL : json_print(json);
    const char *text = nests ? "" : printed ? printed : json->valuestring;
    uint64_t sum = text_hash(text, strlen(text)) + !printed, place = 0;
    JSON_EACH (member, json) {
        const uint64_t pair[] = {
            cJSON_IsObject(json) ? text_hash(member->string, strlen(member->string)) : place++,
            digest_of(member)};
        sum += text_hash((const char *)pair, sizeof pair);
    }
    return sum;
}

char *stored_digest(const cJSON *shown)
{
    return xformat("%" PRIx64, digest_of(shown));
}

static char *signature(const char *where)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    const struct passwd *user = getpwuid(geteuid());
    return user ? xformat("%s %s on %s", user->pw_name, where, host)
                : xformat("user %ld %s on %s", (long)geteuid(), where, host);
}

static bool take_offer(int64_t id)
{
    return db_run("DELETE FROM state WHERE key = 'hold ' || ? RETURNING 1", DB_INT(id));
}

static bool is_as_read(const cJSON *hold, struct error *err)
{
    bool unpurged = json_long(hold, "purge", -1) == latest_purge();
    AUTO_JSON cJSON *now = (unpurged ? read_outline : stored_read)(json_long(hold, "id", 0), err);
    return now && (unpurged || json_equal(json_get(now, "shown"), json_get(hold, "shown")) ||
                   fail(err, "the hold is no longer as it was shown; read it again"));
}

bool stored_answer(const cJSON *hold, bool yes, const char *reason, const char *where,
                   struct error *err)
{
    const cJSON *shown = json_get(hold, "shown");
    if (lineage_has_levi())
        return fail(err, "levi started this program, so an agent may be behind it, and only the "
                         "operator answers a hold; use a terminal of your own");
    if (yes && shown_is_grave(shown) && !json_true(hold, "vouched"))
        return fail(err, "it is grave, and needs the operator's authenticator code");
    int64_t id = json_long(hold, "id", 0);
    AUTO_FREE char *by = signature(where);
    AUTO_FREE char *saw =
        json_text(hold, "saw") ? xstrdup(json_text(hold, "saw")) : stored_digest(shown);
    db_begin(DB_QUICK);
    bool first = is_as_read(hold, err);
    if (first) {
        cJSON *verdict = json_object();
        json_set_number(verdict, "hold", (double)id);
        json_set_text(verdict, "answer", yes ? "yes" : "no");
        json_set_text(verdict, "by", by);
        json_set_text(verdict, "reason", text_filled(reason));
        json_set_text(verdict, "saw", saw);
        json_set(verdict, "vouched", json_copy(json_get(hold, "vouched")));
        take_offer(id);
        db_run("UPDATE holds SET answer = ? WHERE id = ?", DB_TEXT(json_text(verdict, "answer")),
               DB_INT(id));
        run_event(json_long(hold, "run", 0), "answer", verdict);
    }
    if (!db_end(first, err))
        return false;
    peers_poke();
    peers_poke_self();
    return true;
}

bool stored_offer(int64_t id, int64_t expires, struct error *err)
{
    db_begin(DB_QUICK);
    db_run("INSERT OR REPLACE INTO state VALUES('hold ' || ?, json_object('expires', ?, 'lineage', "
           "?))",
           DB_INT(id), DB_INT(expires), LINEAGE);
    return db_end(id || fail(err, "the store cannot be written"), err);
}

bool stored_is_offered(int64_t id)
{
    return db_run("SELECT 1 FROM state, holds WHERE key = 'hold ' || ?1 AND id = ?1", DB_INT(id));
}

void stored_withdraw(int64_t id)
{
    take_offer(id);
}

bool stored_expire(int64_t run, int64_t id)
{
    db_begin(DB_QUICK);
    bool unanswered = expiry_of(id);
    if (unanswered) {
        take_offer(id);
        run_answer(run, id, "expired");
    }
    db_commit(NULL);
    return unanswered;
}

cJSON *stored_verdict(int64_t run, int64_t id)
{
    return run_read_event(db_run("SELECT id FROM events WHERE run = ? AND kind = 'answer' AND"
                                 " json_extract(data, '$.hold') = ? ORDER BY id DESC",
                                 DB_INT(run), DB_INT(id)));
}

void stored_sweep(void)
{
    VEC(int64_t) orphans = {0};
    struct query query = db_query("SELECT substr(key, 6), owner" OFFERS);
    while (db_row(&query))
        if (!db_text(&query, 1) || !peers_alive(db_text(&query, 1)))
            VEC_PUSH(orphans, db_int(&query, 0));
    db_finish(&query);
    VEC_EACH (id, orphans) {
        take_offer(*id);
        db_run("UPDATE holds SET answer = 'withdrawn' WHERE id = ? AND answer IS NULL",
               DB_INT(*id));
    }
    VEC_FREE(orphans);
}
