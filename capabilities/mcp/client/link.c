#include "capabilities/mcp/client/link.h"

#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/providers/secrets.h"
#include "core/tools/environment.h"
#include "core/tools/service.h"

enum { QUOTED_BYTES = 600, LARGEST_BATCH = 100 };

struct link *link_open(const cJSON *service, const struct link_events *events, void *context,
                       struct error *err)
{
    AUTO_JSON cJSON *connection = service_connection(service);
    environment_name_keys(connection);
    struct link *link = json_count(json_get(service, "command")) ? link_open_stdio(service, err)
                                                                 : link_open_http(service, err);
    if (link) {
        link->events = events;
        link->context = context;
    }
    return link;
}

cJSON *link_parse(const char *bytes, size_t length, struct error *err)
{
    return json_size_check(bytes, length, err) ? json_parse_bytes(bytes, length, err) : NULL;
}

bool link_deliver(struct link *link, cJSON *parsed, struct error *err)
{
    AUTO_JSON cJSON *json = parsed;
    if (!json)
        return false;
    bool batch = cJSON_IsArray(json) && json_count(json) <= LARGEST_BATCH;
    if (!json_get(batch ? json_first(json) : json, "jsonrpc"))
        return fail(err, "it is not JSON-RPC");
    for (const cJSON *message = batch ? json->child : json; message; message = message->next)
        link->events->message(link->context, message);
    return true;
}

void link_quote(struct error *failure, const struct buf *words)
{
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, buf_text(words), words->length);
    secrets_scrub(&text);
    if (text_blank(text.data))
        return;
    AUTO_BUF struct buf line = {0};
    char *state = NULL;
    for (char *word = strtok_r(text.data, " \t\r\n", &state); word;
         word = strtok_r(NULL, " \t\r\n", &state))
        buf_join(&line, " ", word);
    size_t start = line.length > QUOTED_BYTES ? text_fit(line.data, line.length - QUOTED_BYTES) : 0;
    error_set(failure, "%s; it said: %s%s", failure->text, start ? "..." : "", line.data + start);
}
