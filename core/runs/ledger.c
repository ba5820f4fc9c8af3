#include "core/runs/ledger.h"

#include <math.h>
#include <time.h>

#include "core/base/index.h"
#include "core/loop/loop.h"
#include "core/runs/runs.h"
#include "core/store/db.h"

static void name_days(struct ledger *ledger)
{
    struct tm today;
    tzset();
    localtime_r(&(time_t){(time_t)(loop_wall() / 1000)}, &today);
    for (int i = 0; i < LEDGER_DAYS; i++) {
        struct tm noon = {.tm_year = today.tm_year,
                          .tm_mon = today.tm_mon,
                          .tm_mday = today.tm_mday - (LEDGER_DAYS - 1 - i),
                          .tm_hour = 12,
                          .tm_isdst = -1};
        mktime(&noon);
        strftime(ledger->dates[i], sizeof ledger->dates[i], "%Y-%m-%d", &noon);
    }
}

static struct ledger_line *line_named(struct ledger_lines *lines, struct index *places,
                                      const char *name)
{
    ssize_t at = index_find(places, name);
    if (at >= 0)
        return &lines->at[at];
    VEC_PUSH(*lines, (struct ledger_line){xstrdup(name)});
    index_add(places, VEC_LAST(*lines).name, lines->count - 1);
    return &VEC_LAST(*lines);
}

static void add_sum(struct ledger_sum *sum, struct ledger_sum more)
{
    sum->requests += more.requests;
    sum->tokens += more.tokens;
    usage_add(&sum->cost, more.cost);
}

static void add_to_line(struct ledger_line *line, size_t day, struct ledger_sum more)
{
    add_sum(&line->total, more);
    add_sum(&line->days[day], more);
}

static int dearest_first(const void *one, const void *other)
{
    const struct ledger_sum *a = &((const struct ledger_line *)one)->total;
    const struct ledger_sum *b = &((const struct ledger_line *)other)->total;
    int order = (a->cost.usd < b->cost.usd) - (a->cost.usd > b->cost.usd);
    return order ? order : (a->tokens < b->tokens) - (a->tokens > b->tokens);
}

static void sort_lines(struct ledger_lines *lines)
{
    VEC_SORT(*lines, dearest_first);
}

struct ledger ledger_read(const char *persona, const char *model)
{
    struct ledger ledger = {.all.name = xstrdup("all")};
    AUTO_INDEX struct index personas = {0};
    AUTO_INDEX struct index models = {0};
    name_days(&ledger);
    /* A day in a zone further east may be our tomorrow, and counts as today. */
    AUTO_QUERY struct query query = db_query(
        "SELECT day, ifnull(name, '(deleted)') AS who, model, requests, tokens,"
        " microdollars, unpriced FROM spend_days LEFT JOIN documents ON id = persona"
        " WHERE day >= ? AND requests AND ? IN ('', who) AND ? IN ('', model) ORDER BY day",
        DB_TEXT(ledger.dates[0]), DB_TEXT(persona ? persona : ""), DB_TEXT(model ? model : ""));
    for (size_t day = 0; db_row(&query);) {
        while (day < LEDGER_DAYS - 1 && strcmp(ledger.dates[day], db_text(&query, 0)) < 0)
            day++;
        struct ledger_sum sum = {
            (long)db_int(&query, 3),
            (long)db_int(&query, 4),
            {.usd = (double)db_int(&query, 5) / 1e6, .unpriced = db_int(&query, 6) > 0}};
        add_to_line(&ledger.all, day, sum);
        add_to_line(line_named(&ledger.personas, &personas, db_text(&query, 1)), day, sum);
        add_to_line(line_named(&ledger.models, &models, db_text(&query, 2)), day, sum);
    }
    sort_lines(&ledger.personas);
    sort_lines(&ledger.models);
    return ledger;
}

static void free_lines(struct ledger_lines *lines)
{
    VEC_EACH (line, *lines)
        free(line->name);
    VEC_FREE(*lines);
}

void ledger_free(struct ledger *ledger)
{
    xreplace(&ledger->all.name, NULL);
    free_lines(&ledger->personas);
    free_lines(&ledger->models);
}

bool ledger_is_priced(const struct ledger *ledger)
{
    return ledger->all.total.cost.usd > 0;
}

double ledger_measure(struct ledger_sum sum, bool in_tokens)
{
    if (in_tokens)
        return (double)sum.tokens;
    return sum.cost.unpriced && sum.cost.usd == 0 ? NAN : sum.cost.usd;
}

static cJSON *sum_json(const char *key, const char *name, struct ledger_sum sum)
{
    cJSON *json = json_object();
    json_set_text(json, key, name);
    json_set_number(json, "requests", (double)sum.requests);
    json_set_number(json, "tokens", (double)sum.tokens);
    /* Whole microdollars, less the error of adding them as doubles. */
    sum.cost.usd = (double)(int64_t)(sum.cost.usd * 1e6 + 0.5) / 1e6;
    cost_to_json(json, sum.cost);
    return json;
}

static void push_lines(cJSON *array, const struct ledger_lines *lines)
{
    VEC_EACH (line, *lines)
        json_push(array, sum_json("name", line->name, line->total));
}

cJSON *ledger_json(const struct ledger *ledger)
{
    cJSON *json = sum_json("since", ledger->dates[0], ledger->all.total);
    for (size_t day = 0; day < LEDGER_DAYS; day++)
        json_push(json_array_at(json, "days"),
                  sum_json("day", ledger->dates[day], ledger->all.days[day]));
    push_lines(json_array_at(json, "personas"), &ledger->personas);
    push_lines(json_array_at(json, "models"), &ledger->models);
    return json;
}
