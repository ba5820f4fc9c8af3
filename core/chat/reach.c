#include "core/chat/reach.h"

#include "core/chat/health.h"
#include "core/providers/models.h"

static void step(void *context);

static void looked_up(void *context, const struct endpoint *endpoint, const cJSON *models,
                      const struct error *failure)
{
    struct reach *reach = context;
    reach->lookup = NULL;
    if (failure)
        reach->failure = *failure;
    else
        route_learn(endpoint, models, !reach->listed);
    step(reach);
}

static void step(void *context)
{
    struct reach *reach = context;
    AUTO_ROUTE struct route route = route_of_persona(reach->persona, reach->view);
    if (route.endpoint && reach->model)
        xreplace(&route.endpoint->model, reach->model);
    reach->recalled =
        route.endpoint && !reach->listed && !reach->doubted && route_recall_model(route.endpoint);
    if (route.state == ROUTE_UNKNOWN && !reach->searched) {
        reach->searched = true;
        reach->lookup = models_find_local(looked_up, reach);
    } else if (!route.endpoint) {
        reach->done(reach->context, &(struct reach_result){NULL, true, route.problem});
    } else if (!reach->listed &&
               (!route.endpoint->model || (!reach->quiet && route_wants_list(route.endpoint)))) {
        /* With a model named, the list is only for its facts, and a failure does not matter. */
        reach->listed = true;
        reach->lookup = models_list(route.endpoint, looked_up, reach);
    } else if (!route.endpoint->model) {
        health_note_failure(route.endpoint, reach->failure.text, true);
        reach->done(reach->context, &(struct reach_result){NULL, false, reach->failure});
    } else {
        reach->done(reach->context, &(struct reach_result){route.endpoint});
    }
}

void reach_start(struct reach *reach)
{
    route_name_keys();
    timer_start(&reach->opening, 0, step, reach);
}

void reach_again(struct reach *reach)
{
    reach->doubted = true;
    reach_start(reach);
}

void reach_cancel(struct reach *reach)
{
    timer_stop(&reach->opening);
    if (reach->lookup)
        models_cancel(reach->lookup);
    reach->lookup = NULL;
}
