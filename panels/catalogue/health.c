#include "panels/catalogue/health.h"

#include "core/base/text.h"
#include "core/models/probe.h"
#include "tui/shell/shell.h"

struct record {
    struct endpoint *endpoint;
    struct probe *probe;
    struct health health;
};

static VEC(struct record *) records;

static struct record *find(const struct endpoint *endpoint)
{
    VEC_EACH (record, records) {
        const struct endpoint *tested = (*record)->endpoint;
        if (tested->kind == endpoint->kind && text_same(tested->base_url, endpoint->base_url) &&
            text_same(tested->key_env, endpoint->key_env) &&
            json_equal(tested->key_command, endpoint->key_command) &&
            text_same(tested->model, endpoint->model))
            return *record;
    }
    return NULL;
}

const struct health *health_of(const struct endpoint *endpoint)
{
    static const struct health untested;
    const struct record *record = find(endpoint);
    return record ? &record->health : &untested;
}

static void tested(void *context, int64_t took_ms, const struct error *failure)
{
    struct record *record = context;
    record->probe = NULL;
    record->health = (struct health){failure ? HEALTH_FAILED : HEALTH_WELL, took_ms};
    if (failure) {
        record->health.failure = *failure;
        shell_toast(TOAST_ERROR, "%s", failure->text);
    }
    shell_redraw_soon();
}

void health_test(const struct endpoint *endpoint)
{
    struct record *record = find(endpoint);
    if (!record) {
        record = xcalloc(1, sizeof *record);
        record->endpoint = endpoint_copy(endpoint);
        VEC_PUSH(records, record);
    }
    bool stops = record->probe;
    probe_cancel(record->probe);
    record->probe = stops ? NULL : probe_start(endpoint, tested, record);
    record->health.state = stops ? HEALTH_UNTESTED : HEALTH_TESTING;
}
