#include "core/models/probe.h"

#include "core/chat/health.h"
#include "core/loop/loop.h"
#include "core/models/model.h"
#include "core/providers/exchange.h"
#include "core/providers/models.h"

struct probe {
    probe_fn *done;
    void *context;
    struct endpoint *endpoint;
    struct lookup *lookup;
    struct exchange *exchange;
    struct message *reply;
    int64_t started;
};

void probe_cancel(struct probe *probe)
{
    if (!probe)
        return;
    models_cancel(probe->lookup);
    if (probe->exchange)
        exchange_cancel(probe->exchange);
    message_free(probe->reply);
    endpoint_free(probe->endpoint);
    free(probe);
}

static void finish(struct probe *probe, const struct error *failure)
{
    health_note_check(probe->endpoint, failure ? failure->text : NULL);
    probe->done(probe->context, loop_now() - probe->started, failure);
    probe_cancel(probe);
}

static void on_ended(void *context, const struct error *failure)
{
    ((struct probe *)context)->exchange = NULL;
    finish(context, failure);
}

static void on_waiting(void *context, const struct error *reason, int64_t wait_ms)
{
    finish(context, reason);
}

static void ask(struct probe *probe)
{
    static const struct exchange_events events = {.ended = on_ended, .waiting = on_waiting};
    struct message *message = message_saying("Reply with the word OK.");
    struct model model = model_of(probe->endpoint);
    struct request request = {probe->endpoint->model,   "",
                              .messages = &message,     .message_count = 1,
                              .context = model.context, .output = model.output};
    probe->started = loop_now();
    probe->exchange = exchange_start(probe->endpoint, &request, probe->reply, &events, probe);
    message_free(message);
}

static void on_listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                      const struct error *failure)
{
    struct probe *probe = context;
    probe->lookup = NULL;
    if (failure) {
        finish(probe, failure);
        return;
    }
    model_learn_list(endpoint, models);
    xreplace(&probe->endpoint->model, json_text(json_first(models), "id"));
    ask(probe);
}

struct probe *probe_start(const struct endpoint *endpoint, probe_fn *done, void *context)
{
    struct probe *probe = xmalloc(sizeof *probe);
    *probe = (struct probe){done, context, endpoint_copy(endpoint),
                            .reply = message_new(ROLE_ASSISTANT), .started = loop_now()};
    if (endpoint->model)
        ask(probe);
    else
        probe->lookup = models_list(endpoint, on_listed, probe);
    return probe;
}
