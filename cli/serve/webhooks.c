#include "capabilities/automation/runner.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"

enum { LONGEST_KEY = 200 };

static struct doc *hook_of(const struct visit *visit)
{
    struct doc *automation = doc_find(automation_type, json_text(visit->path, "name"), NULL);
    if (!automation_is_live(automation, NULL))
        return NULL;
    const cJSON *body = doc_saved(automation);
    return text_same(automation_trigger(body), "webhook") &&
                   text_same(json_text(automation_props(body), "app"), visit->app->name)
               ? automation
               : NULL;
}

/* JSON where it is, whatever it is called, since curl -d calls everything a form. Or else text. */
static cJSON *read_body(const struct visit *visit, struct error *err)
{
    const char *bytes = buf_text(visit->bytes), *type = visit_header(visit, "content-type");
    size_t length = visit->bytes->length;
    cJSON *json = json_parse_bytes(bytes, length, err);
    if (json || (length && type && text_starts(type, "application/json")))
        return json;
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, bytes, length);
    return json_string(buf_text(&text));
}

static void fire(struct visit *visit, struct doc *automation, const cJSON *data)
{
    const char *given = visit_header(visit, "idempotency-key");
    AUTO_FREE char *key = text_blank(given) ? NULL : xformat("hook %s", given);
    struct error err;
    int64_t firing = 0;
    enum admission admission = queue_add(
        automation, (struct event){"webhook", key, data, .app = visit->app}, &firing, &err);
    if (admission == CUT_OFF)
        visit_set_header(visit, "Retry-After", "60");
    if (admission >= CUT_OFF) {
        visit_fail(visit, admission == CUT_OFF ? 429 : 503, "%s", err.text);
        return;
    }
    runner_look();
    cJSON *answer = json_object();
    json_set_number(answer, "firing", (double)firing);
    json_set_bool(answer, "duplicate", admission == SEEN_BEFORE);
    visit_json(visit, 202, answer);
}

static void post_hook(struct visit *visit)
{
    struct doc *automation = hook_of(visit);
    const char *key = visit_header(visit, "idempotency-key");
    AUTO_JSON cJSON *data = json_object();
    struct error err;
    if (!automation) {
        visit_absent(visit);
    } else if (visit->bytes->length > EVENT_LIMIT) {
        visit_fail(visit, 413, "a webhook's body is limited to %d KiB", EVENT_LIMIT >> 10);
    } else if (key && strlen(key) > LONGEST_KEY) {
        visit_fail(visit, 400, "Idempotency-Key is limited to %d bytes", LONGEST_KEY);
    } else if (!json_set(data, "body", read_body(visit, &err))) {
        visit_fail(visit, 400, "the body is not JSON: %s", err.text);
    } else {
        json_set_text(data, "app", visit->app->name);
        json_set(data, "query", json_copy(visit->query));
        fire(visit, automation, data);
    }
}

const struct api_route webhook_routes[] = {
    {"POST", "/hooks/{name}", post_hook, "Fire the automation whose webhook trigger names this app",
     .status = 202},
    {0},
};
