#include "core/models/table.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/models/shelf.h"
#include "core/net/http.h"
#include "core/providers/address.h"
#include "core/store/db.h"
#include "core/store/errand.h"

enum { TABLE_LIMIT = 32 << 20, FETCH_MS = 60 * 1000 };

static const char shelf[] = "table", time_row[] = "time";

/* For the vendors whose entries give no `api`. */
static const struct {
    const char *id, *address;
} homes[] = {
    {"openai", "https://api.openai.com"},
    {"anthropic", "https://api.anthropic.com"},
    {"google", "https://generativelanguage.googleapis.com"},
    {"groq", "https://api.groq.com/openai"},
};

static struct job {
    table_fn *done; /* NULL between fetches */
    void *context;
    struct http *http;
    struct buf body;
    cJSON *rows; /* [{row, facts}] */
    size_t stored;
    struct error failure;
} job;

/* A service is the same with or without the version at the end of its address. */
static char *row_name(const char *base_url, const char *id)
{
    AUTO_FREE char *address = address_tidy(base_url);
    char *last = strrchr(address, '/');
    if (text_same(last, "/v1") || text_same(last, "/v1beta"))
        *last = '\0';
    return xformat("%s\n%s", address, id);
}

cJSON *table_facts(const char *base_url, const char *id)
{
    AUTO_FREE char *row = row_name(base_url, id);
    return shelf_get(shelf, row);
}

char *table_age(void)
{
    static const struct {
        const char *name;
        long minutes;
    } units[] = {{"day", 24L * 60}, {"hour", 60}, {"minute", 1}};
    AUTO_JSON cJSON *time = shelf_get(shelf, time_row);
    if (!time)
        return xstrdup("not fetched");
    long minutes = (loop_wall() - json_long(time, "ms", 0)) / 60000;
    for (size_t i = 0; i < COUNT(units); i++) {
        long count = minutes / units[i].minutes;
        if (count > 0)
            return xformat("fetched %ld %s%s ago", count, units[i].name, plural((size_t)count));
    }
    return xstrdup("fetched just now");
}

static void keep(cJSON *to, const char *key, const cJSON *value)
{
    if (cJSON_IsBool(value) || json_is_number(value))
        json_set(to, key, json_copy(value));
}

static cJSON *digest_model(const cJSON *model)
{
    static const char *const rates[] = {"input", "output", "cache_read", "cache_write"};
    cJSON *facts = json_object();
    keep(facts, "context", json_get(json_get(model, "limit"), "context"));
    keep(facts, "output", json_get(json_get(model, "limit"), "output"));
    keep(facts, "tools", json_get(model, "tool_call"));
    keep(facts, "sampling", json_get(model, "temperature"));
    const cJSON *cost = json_get(model, "cost");
    for (size_t i = 0; cost && i < COUNT(rates); i++)
        keep(json_object_at(facts, "price"), rates[i], json_get(cost, rates[i]));
    return facts;
}

static const char *address_of(const cJSON *provider)
{
    for (size_t i = 0; i < COUNT(homes); i++)
        if (text_same(provider->string, homes[i].id))
            return homes[i].address;
    return json_text(provider, "api");
}

/* On the worker. */
static void digest(void *context)
{
    AUTO_JSON cJSON *table = json_parse_bytes(buf_text(&job.body), job.body.length, NULL);
    AUTO_INDEX struct index seen = {0};
    VEC(cJSON *) kept = {0};
    job.rows = json_array();
    JSON_EACH (provider, table) {
        const char *address = address_of(provider);
        const cJSON *models = json_get(provider, "models");
        JSON_EACH (model, address && cJSON_IsObject(models) ? models : NULL) {
            AUTO_FREE char *name = row_name(address, model->string);
            cJSON *facts = digest_model(model);
            ssize_t twin = index_find(&seen, name);
            if (twin < 0) {
                cJSON *row = json_push(job.rows, json_object());
                json_set_text(row, "row", name);
                index_add(&seen, json_text(row, "row"), kept.count);
                VEC_PUSH(kept, json_set(row, "facts", facts));
                continue;
            }
            /* Two plans at one address: nothing says which of them the user pays for. */
            if (kept.at && !json_equal(json_get(kept.at[twin], "price"), json_get(facts, "price")))
                json_set(kept.at[twin], "price", NULL);
            cJSON_Delete(facts);
        }
    }
    VEC_FREE(kept);
    buf_free(&job.body);
}

static void finish(bool ok)
{
    struct job ended = job;
    job = (struct job){0};
    if (!ok)
        error_prefix(&ended.failure, "the models.dev table was not fetched");
    ended.done(ended.context, ended.stored, ok ? NULL : &ended.failure);
    buf_free(&ended.body);
    cJSON_Delete(ended.rows);
}

/* On an errand. */
static void store(void *context)
{
    AUTO_JSON cJSON *rows = job.rows;
    job.rows = NULL;
    AUTO_JSON cJSON *time = json_object();
    json_set_number(time, "ms", (double)loop_wall());
    db_begin(DB_QUICK);
    shelf_clear(shelf);
    JSON_EACH (row, rows)
        shelf_put(shelf, json_text(row, "row"), json_get(row, "facts"));
    shelf_put(shelf, time_row, time);
    job.stored = db_commit(&job.failure) ? json_count(rows) : 0;
}

static void stored(void *context)
{
    shelf_committed();
    finish(job.stored);
}

static void digested(void *context)
{
    if (json_first(job.rows))
        errand_run_locking(store, stored, NULL);
    else
        finish(fail(&job.failure, "the answer is not a table of models"));
}

static void on_body(void *context, const struct http_response *response, const char *bytes,
                    size_t length)
{
    buf_add(&job.body, bytes, length);
    if (job.body.length <= TABLE_LIMIT)
        return;
    http_cancel(job.http);
    finish(fail(&job.failure, "it is larger than the limit of %d MiB", TABLE_LIMIT >> 20));
}

static void on_ended(void *context, const struct http_response *response)
{
    if (response->fault != HTTP_OK)
        finish(fail(&job.failure, "%s", response->failure.text));
    else if (response->status != 200)
        finish(fail(&job.failure, "the server answered with status %ld", response->status));
    else
        worker_run(digest, digested, NULL);
}

void table_fetch(table_fn *done, void *context)
{
    static const struct http_events events = {on_body, on_ended};
    const char *url = getenv("LEVI_MODELS_URL");
    struct http_request request = {text_blank(url) ? "https://models.dev/api.json" : url,
                                   .limit_ms = FETCH_MS};
    job = (struct job){done, context, http_start(&request, &events, NULL)};
}

bool table_fetching(void)
{
    return job.done;
}
