#include "core/providers/request.h"

struct request request_copy(const struct request *request)
{
    struct message **messages = xcalloc(request->message_count, sizeof(struct message *));
    for (size_t i = 0; i < request->message_count; i++)
        messages[i] = message_share(request->messages[i]);
    struct request copy = *request;
    copy.model = xstrdup(request->model ? request->model : "");
    copy.system = xstrdup(request->system ? request->system : "");
    copy.tools = json_copy(request->tools);
    copy.sampling = json_copy(request->sampling);
    copy.messages = messages;
    return copy;
}

void request_free(struct request *request)
{
    for (size_t i = 0; i < request->message_count; i++)
        message_free(request->messages[i]);
    free((void *)request->messages);
    free((void *)request->model);
    free((void *)request->system);
    cJSON_Delete((cJSON *)request->tools);
    cJSON_Delete((cJSON *)request->sampling);
    *request = (struct request){0};
}

bool request_is_heavy(const struct request *request)
{
    size_t weight = 0;
    for (size_t i = 0; i < request->message_count && weight <= LIGHT_WEIGHT; i++)
        weight += message_weight(request->messages[i]);
    return weight > LIGHT_WEIGHT;
}
