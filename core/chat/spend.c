#include "core/chat/spend.h"

#include <math.h>

#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/store/db.h"

#define GIVE_A_PRICE "give its price in the provider, fetch the models.dev table, or use cap_tokens"

/* Rounded up, so that cheap requests add up, but not by the error of the arithmetic. */
static int64_t microdollars_of(struct usage usage)
{
    return (int64_t)ceil(usage.usd * 1e6 - 1e-6);
}

/*
 * Puts `usage` in place of what the charge has counted so far, and gives its row. The totals of its
 * run and of its day are kept in step, so that reading them needs no sum.
 */
static int64_t count(const struct charge *charge, struct usage usage, bool stands)
{
    struct usage was = charge->row ? charge->estimate : (struct usage){0};
    int64_t input = usage.input - was.input, unpriced = usage.unpriced - was.unpriced;
    int64_t microdollars = microdollars_of(usage) - microdollars_of(was);
    db_run("UPDATE runs SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
           " microdollars = microdollars + ?, unpriced = unpriced + ? WHERE id = ?",
           DB_INT(input), DB_INT(usage.output), DB_INT(microdollars), DB_INT(unpriced),
           DB_INT(charge->run));
    db_run("INSERT INTO spend_days VALUES(date(? / 1000, 'unixepoch', 'localtime'), ?, ?,"
           " ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET requests = requests + ?4,"
           " tokens = tokens + ?5, microdollars = microdollars + ?6, unpriced = unpriced + ?7",
           DB_INT(charge->time), DB_TEXT(charge->persona->id), DB_TEXT(charge->endpoint->model),
           DB_INT(stands - !!charge->row), DB_INT(input + usage.output), DB_INT(microdollars),
           DB_INT(unpriced));
    if (!stands)
        return db_run("DELETE FROM spend WHERE rowid = ?", DB_INT(charge->row));
    /* One statement for both writes, since preparing another would delay the end of a turn. */
    return db_insert("REPLACE INTO spend(rowid, persona, time, run, tokens, microdollars, unpriced,"
                     " provider, model) VALUES(nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
                     DB_INT(charge->row), DB_TEXT(charge->persona->id), DB_INT(charge->time),
                     DB_INT(charge->run), DB_INT(usage.input + usage.output),
                     DB_INT(microdollars_of(usage)), DB_INT(usage.unpriced),
                     DB_TEXT(charge->endpoint->name), DB_TEXT(charge->endpoint->model));
}

void spend_reserve(struct charge *charge)
{
    charge->time = loop_wall();
    charge->row = count(charge, charge->estimate, true);
}

void spend_settle(const struct charge *charge, struct usage usage)
{
    bool stands = usage.input || usage.output || usage.usd > 0;
    count(charge, stands ? usage : (struct usage){0}, stands);
}

/* Days and months are the operator's own. */
struct usage spend_so_far(const struct doc *persona, const cJSON *authority)
{
    const char *period = json_text_or(authority, "cap_per", "total");
    AUTO_QUERY struct query query =
        db_query("SELECT sum(tokens), sum(microdollars) FROM spend_days WHERE persona = ?1 AND day"
                 " >= iif(?2 = 'total', '', date(?3, 'unixepoch', 'localtime', 'start of ' || ?2))",
                 DB_TEXT(persona->id), DB_TEXT(period), DB_INT(loop_wall() / 1000));
    return db_row(&query)
               ? (struct usage){(long)db_int(&query, 0), .usd = (double)db_int(&query, 1) / 1e6}
               : (struct usage){0};
}

cJSON *spend_roll_up(const char *persona, int64_t since)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT (SELECT name FROM documents WHERE id = spend.persona), provider, model, count(*),"
        " sum(tokens), sum(microdollars) FROM spend WHERE time >= ?1 AND (?2 IS NULL OR persona = "
        "?2)"
        " GROUP BY persona, provider, model ORDER BY 6 DESC, 5 DESC",
        DB_INT(since), DB_TEXT(persona));
    cJSON *rows = json_array();
    while (db_row(&query)) {
        cJSON *row = json_push(rows, json_object());
        json_set_text(row, "persona", db_text(&query, 0));
        json_set_text(row, "provider", db_text(&query, 1));
        json_set_text(row, "model", db_text(&query, 2));
        json_set_number(row, "requests", (double)db_int(&query, 3));
        json_set_number(row, "tokens", (double)db_int(&query, 4));
        json_set_number(row, "usd", (double)db_int(&query, 5) / 1e6);
    }
    return rows;
}

bool spend_is_capped(const cJSON *authority)
{
    return json_number(authority, "cap_usd", -1) >= 0 ||
           json_long(authority, "cap_tokens", -1) >= 0;
}

bool spend_allows(const struct charge *charge, const cJSON *authority, struct error *err)
{
    const struct doc *persona = charge->persona;
    double most_usd = json_number(authority, "cap_usd", -1);
    long most_tokens = json_long(authority, "cap_tokens", -1);
    if (!spend_is_capped(authority))
        return true;
    struct usage spent = spend_so_far(persona, authority), next = charge->estimate;
    const char *period = json_text_or(authority, "cap_per", "total");
    const char *when = text_same(period, "day")     ? " today"
                       : text_same(period, "month") ? " this month"
                                                    : "";
    if (most_usd >= 0 && next.unpriced)
        return fail(
            err,
            "persona \"%s\" has a cap in dollars, but the price of %s is unknown; " GIVE_A_PRICE,
            persona->name, charge->endpoint->model);
    if (most_usd >= 0 && spent.usd + next.usd > most_usd)
        return fail(err,
                    "persona \"%s\" has spent $%.4f%s, and this request would pass its cap of "
                    "$%g; raise cap_usd",
                    persona->name, spent.usd, when, most_usd);
    return most_tokens < 0 || spent.input + next.input <= most_tokens ||
           fail(err,
                "persona \"%s\" has used %ld tokens%s, and this request would pass its cap of "
                "%ld; raise cap_tokens",
                persona->name, spent.input, when, most_tokens);
}

void spend_warn(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    if (type != persona_type || !json_get(body, "cap_usd"))
        return;
    AUTO_ROUTE struct route route = route_of_provider(json_text_or(body, "provider", "auto"));
    if (!route.endpoint)
        return;
    if (json_text(body, "model"))
        xreplace(&route.endpoint->model, json_text(body, "model"));
    if (!model_of(route.endpoint).priced)
        json_push(warnings, json_string("cap_usd: it takes no turn while its model's price is "
                                        "unknown; " GIVE_A_PRICE));
}

void spend_put_cost(struct buf *out, struct usage usage)
{
    if (usage.unpriced && usage.usd == 0)
        buf_put(out, "cost unknown");
    else if (usage.usd > 0 && usage.usd < 0.0001)
        buf_put(out, "<$0.0001");
    else
        buf_format(out, "$%.*f", usage.usd > 0 && usage.usd < 0.1 ? 4 : 2, usage.usd);
    buf_put(out, usage.unpriced && usage.usd > 0 ? " + unknown" : "");
}
