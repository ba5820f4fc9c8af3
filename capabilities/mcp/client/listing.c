#include "capabilities/mcp/client/listing.h"

#include "capabilities/mcp/client/mirror.h"
#include "capabilities/mcp/rpc.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/providers/secrets.h"

enum { MOST_TOOLS = 5000, MOST_PAGES = 1000, MOST_BYTES = 8 << 20, LONGEST_NAME = 128 };

static bool is_usable(const struct listing *listing, const cJSON *tool, struct error *err)
{
    const char *name = json_text_or(tool, "name", "");
    bool plain = *name && strlen(name) <= LONGEST_NAME;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        plain = plain && *at >= ' ' && *at <= '~' && *at != '*';
    if (!plain)
        return fail(err, "a name must be 1 to %d plain ASCII characters", LONGEST_NAME);
    /* A provider would refuse the whole request for one such schema. */
    const cJSON *schema = json_get(tool, "inputSchema"), *type = json_get(schema, "type");
    const cJSON *properties = json_get(schema, "properties");
    if ((schema && !cJSON_IsObject(schema)) || (properties && !cJSON_IsObject(properties)) ||
        (type && !text_same(cJSON_GetStringValue(type), "object")))
        return fail(err, "%s: its inputSchema must describe an object", name);
    return !session_mirrors(listing->session) || mirror_check(schema, err) ||
           fail_in(err, "%s", name);
}

/* The list is stored and sent to models, and a server may well mention its key. */
static cJSON *without_keys(cJSON *entry, size_t *bytes)
{
    AUTO_FREE char *printed = json_print(entry);
    AUTO_BUF struct buf text = {0};
    buf_put(&text, printed);
    secrets_scrub(&text);
    *bytes += text.length;
    if (text_same(text.data, printed))
        return entry;
    cJSON_Delete(entry);
    return json_parse(text.data, NULL);
}

static void add_tool(struct listing *listing, const cJSON *tool)
{
    if (!is_usable(listing, tool, listing->left_out ? NULL : &listing->reason)) {
        listing->left_out++;
        return;
    }
    cJSON *entry = json_object();
    json_set_text(entry, "name", json_text(tool, "name"));
    json_set_text(entry, "description",
                  json_text_or(tool, "description", json_text_or(tool, "title", "")));
    json_set(entry, "parameters", json_copy(json_get(tool, "inputSchema")));
    entry = without_keys(entry, &listing->bytes);
    if (json_text(entry, "name") && json_text(entry, "description"))
        json_push(listing->tools, entry);
    else
        cJSON_Delete(entry);
}

static void drop_twins(struct listing *listing)
{
    AUTO_INDEX struct index names = {0};
    for (cJSON *tool = json_first(listing->tools), *next; tool; tool = next) {
        next = tool->next;
        if (index_add(&names, json_text(tool, "name"), 0))
            continue;
        if (!listing->left_out++)
            error_set(&listing->reason, "%s is listed twice", json_text(tool, "name"));
        json_remove(listing->tools, tool);
    }
}

static void finish(struct listing *listing, const char *failure)
{
    drop_twins(listing);
    cJSON *tools = listing->tools;
    listing->tools = NULL;
    if (failure)
        cJSON_Delete(tools);
    listing->done(listing->context, failure ? NULL : tools, failure);
}

static void ask_for_page(struct listing *listing, const char *cursor);

static void take_page(void *context, const struct rpc_outcome *outcome)
{
    struct listing *listing = context;
    listing->request = NULL;
    const cJSON *page = json_get(outcome->result, "tools");
    if (!cJSON_IsArray(page)) {
        /* A server may offer only prompts or resources. */
        bool has_none = json_long(outcome->error, "code", 0) == RPC_METHOD_NOT_FOUND;
        finish(listing, has_none          ? NULL
                        : outcome->result ? "the answer holds no list"
                                          : outcome->failure);
        return;
    }
    listing->count += json_count(page);
    JSON_EACH (tool, listing->count <= MOST_TOOLS ? page : NULL)
        add_tool(listing, tool);
    const char *cursor = json_text(outcome->result, "nextCursor");
    if (listing->count > MOST_TOOLS || listing->bytes > MOST_BYTES ||
        (cursor && listing->pages >= MOST_PAGES))
        finish(listing, "the list passes the limit of 5,000 tools, 1,000 pages or 8 MiB");
    else if (cursor)
        ask_for_page(listing, cursor);
    else
        finish(listing, NULL);
}

static void ask_for_page(struct listing *listing, const char *cursor)
{
    struct question question = {"tools/list", json_object(),
                                .limit_ms = MAX(listing->due - loop_now(), 1),
                                .answered = take_page, .context = listing};
    json_set_text(question.params, "cursor", cursor);
    listing->pages++;
    listing->request = session_ask(listing->session, question);
}

void listing_start(struct listing *listing)
{
    listing->tools = json_array();
    ask_for_page(listing, NULL);
}

void listing_stop(struct listing *listing)
{
    request_cancel(listing->request);
    cJSON_Delete(listing->tools);
    *listing = (struct listing){0};
}
