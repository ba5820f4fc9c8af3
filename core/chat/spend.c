#include "core/chat/spend.h"

#include <math.h>
#include <time.h>

#include "core/base/text.h"
#include "core/store/db.h"

struct charge {
    const char *persona;
    int64_t run, time, requests, input, output, microdollars, unpriced;
};

/* The totals of its run and of its day are kept in step, so that reading them needs no sum. */
static void add_to_totals(struct charge charge)
{
    db_run("UPDATE runs SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
           " microdollars = microdollars + ?, unpriced = unpriced + ? WHERE id = ?",
           DB_INT(charge.input), DB_INT(charge.output), DB_INT(charge.microdollars),
           DB_INT(charge.unpriced), DB_INT(charge.run));
    db_run("INSERT INTO spend_days VALUES(date(? / 1000, 'unixepoch', 'localtime'), ?,"
           " ifnull((SELECT model FROM runs WHERE id = ?), ''), ?4, ?5, ?6, ?7) ON CONFLICT DO"
           " UPDATE SET requests = requests + ?4, tokens = tokens + ?5,"
           " microdollars = microdollars + ?6, unpriced = unpriced + ?7",
           DB_INT(charge.time), DB_TEXT(charge.persona), DB_INT(charge.run),
           DB_INT(charge.requests), DB_INT(charge.input + charge.output),
           DB_INT(charge.microdollars), DB_INT(charge.unpriced));
}

static int64_t add_row(const struct doc *persona, int64_t run, struct usage usage)
{
    /* Rounded up, so that cheap requests add up, but not by the error of the arithmetic. */
    int64_t microdollars = (int64_t)ceil(usage.usd * 1e6 - 1e-6), now = loop_wall();
    add_to_totals((struct charge){persona->id, run, now, 1, usage.input, usage.output, microdollars,
                                  usage.unpriced});
    return db_insert("INSERT INTO spend VALUES(?, ?, ?, ?, ?, ?)", DB_TEXT(persona->id),
                     DB_INT(now), DB_INT(run), DB_INT(usage.input + usage.output),
                     DB_INT(microdollars), DB_INT(usage.unpriced));
}

void spend_record(const struct doc *persona, int64_t run, struct usage usage)
{
    if (usage.input || usage.output || usage.usd > 0)
        add_row(persona, run, usage);
}

static struct usage priced_input(const struct endpoint *endpoint, long tokens)
{
    struct model model = model_of(endpoint);
    struct usage usage = {tokens};
    model_price(&model, &usage);
    return usage;
}

int64_t spend_reserve(const struct doc *persona, int64_t run, const struct endpoint *endpoint,
                      long tokens)
{
    return add_row(persona, run, priced_input(endpoint, tokens));
}

void spend_release(int64_t reservation)
{
    AUTO_QUERY struct query query =
        db_query("SELECT * FROM spend WHERE rowid = ?", DB_INT(reservation));
    if (db_row(&query))
        add_to_totals((struct charge){db_text(&query, 0), db_int(&query, 2), db_int(&query, 1), -1,
                                      -db_int(&query, 3), 0, -db_int(&query, 4),
                                      -db_int(&query, 5)});
    db_run("DELETE FROM spend WHERE rowid = ?", DB_INT(reservation));
}

/* Days and months are the operator's own. */
static int64_t period_start(const char *period)
{
    time_t now = (time_t)(loop_wall() / 1000);
    struct tm local;
    tzset();
    if (!period || text_same(period, "total") || !localtime_r(&now, &local))
        return 0;
    struct tm start = {.tm_year = local.tm_year,
                       .tm_mon = local.tm_mon,
                       .tm_mday = text_same(period, "day") ? local.tm_mday : 1,
                       .tm_isdst = -1};
    return (int64_t)mktime(&start) * 1000;
}

struct usage spend_so_far(const struct doc *persona, const cJSON *authority)
{
    AUTO_QUERY struct query query =
        db_query("SELECT sum(tokens), sum(microdollars) FROM spend WHERE persona = ? AND time >= ?",
                 DB_TEXT(persona->id), DB_INT(period_start(json_text(authority, "cap_per"))));
    return db_row(&query)
               ? (struct usage){(long)db_int(&query, 0), .usd = (double)db_int(&query, 1) / 1e6}
               : (struct usage){0};
}

cJSON *spend_roll_up(const struct doc *persona, int64_t since)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT (SELECT name FROM documents WHERE id = spend.persona), provider, model, count(*),"
        " sum(tokens), sum(spend.microdollars) FROM spend LEFT JOIN runs ON runs.id = run"
        " WHERE time >= ?1 AND (?2 IS NULL OR spend.persona = ?2)"
        " GROUP BY spend.persona, provider, model ORDER BY 6 DESC, 5 DESC",
        DB_INT(since), DB_TEXT(persona ? persona->id : NULL));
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

bool spend_allows(const struct doc *persona, const cJSON *authority,
                  const struct endpoint *endpoint, long tokens, struct error *err)
{
    double most_usd = json_number(authority, "cap_usd", -1);
    long most_tokens = json_long(authority, "cap_tokens", -1);
    if (!spend_is_capped(authority))
        return true;
    struct usage spent = spend_so_far(persona, authority), next = priced_input(endpoint, tokens);
    const char *period = json_text_or(authority, "cap_per", "total");
    const char *when = text_same(period, "day")     ? " today"
                       : text_same(period, "month") ? " this month"
                                                    : "";
    if (most_usd >= 0 && next.unpriced)
        return fail(err,
                    "persona \"%s\" has a cap in dollars, but the price of %s is unknown; give "
                    "its price in the provider, fetch the models.dev table, or use cap_tokens",
                    persona->name, endpoint->model);
    if (most_usd >= 0 && spent.usd + next.usd > most_usd)
        return fail(err,
                    "persona \"%s\" has spent $%.4f%s, and this request would pass its cap of "
                    "$%g; raise cap_usd",
                    persona->name, spent.usd, when, most_usd);
    return most_tokens < 0 || spent.input + tokens <= most_tokens ||
           fail(err,
                "persona \"%s\" has used %ld tokens%s, and this request would pass its cap of "
                "%ld; raise cap_tokens",
                persona->name, spent.input, when, most_tokens);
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
