/* /api/coding/conversations: what was said in an app's coding runs. */
#include "cli/serve/coding.h"
#include "cli/serve/routes.h"
#include "cli/serve/turns.h"
#include "core/store/db.h"

/* NULL unless it is one of the app's coding conversations. */
static struct conversation *open_conversation(const struct visit *visit, int64_t id)
{
    struct conversation *conversation = turns_conversation(visit->app, id);
    if (conversation && conversation->project)
        return conversation;
    conversation_free(conversation);
    return NULL;
}

static cJSON *conversation_json(const struct conversation *conversation)
{
    cJSON *json = json_object();
    json_set_number(json, "id", (double)conversation->id);
    json_set_text(json, "title", conversation->title);
    json_set_text(json, "persona", conversation->persona->name);
    json_set_text(json, "project", conversation->project->name);
    json_set_number(json, "length", (double)conversation->length);
    json_set(json, "usage", usage_to_json(conversation->usage));
    return json;
}

static void list_conversations(struct visit *visit)
{
    struct paging paging;
    if (!coding_paging(visit, &paging))
        return;
    cJSON *list = json_array();
    while (paging.limit &&
           (paging.before = db_run("SELECT id FROM conversations WHERE app = ? AND project NOT NULL"
                                   " AND id < ? ORDER BY id DESC LIMIT 1",
                                   DB_TEXT(visit->app->id), DB_INT(paging.before)))) {
        struct conversation *conversation = open_conversation(visit, paging.before);
        if (conversation) {
            json_push(list, conversation_json(conversation));
            paging.limit--;
        }
        conversation_free(conversation);
    }
    visit_json(visit, 200, list);
}

/* Empties the message's texts, which may be too long to copy on the loop. */
static cJSON *take_message(struct conversation *conversation, size_t position)
{
    struct message *message = conversation_at(conversation, position);
    AUTO_FREE struct buf *texts = xcalloc(message->parts.count, sizeof *texts);
    for (size_t i = 0; i < message->parts.count; i++) {
        texts[i] = message->parts.at[i].text;
        message->parts.at[i].text = (struct buf){0};
    }
    cJSON *json = message_to_json(message);
    json_set_number(json, "position", (double)position);
    json_set(json, "request", NULL);
    struct buf *text = texts;
    JSON_EACH (part, json_get(json, "parts")) {
        json_set(part, "opaque", NULL);
        visit_put_text(part, "text", text++);
    }
    return json;
}

struct reading {
    struct visit *visit;
    struct conversation *conversation;
    size_t first, end;
    struct timer slice;
};

static void reading_free(void *context)
{
    AUTO_FREE struct reading *reading = context;
    timer_stop(&reading->slice);
    conversation_free(reading->conversation);
}

/* The page may lie behind any number of later messages. */
static void read_messages(void *context)
{
    struct reading *reading = context;
    if (reading->first < reading->end &&
        !conversation_reaches(reading->conversation, reading->first, LIGHT_WEIGHT)) {
        timer_start(&reading->slice, 0, read_messages, reading);
        return;
    }
    conversation_follow_purges(reading->conversation);
    cJSON *json = conversation_json(reading->conversation);
    cJSON *messages = json_array_at(json, "messages");
    for (size_t at = reading->first; at < reading->end; at++)
        json_push(messages, take_message(reading->conversation, at));
    visit_json(reading->visit, 200, json);
    reading_free(reading);
}

static void show_conversation(struct visit *visit)
{
    struct paging paging;
    if (!coding_paging(visit, &paging))
        return;
    struct conversation *conversation = open_conversation(visit, coding_path_id(visit));
    if (!conversation) {
        visit_absent(visit);
        return;
    }
    size_t end = MIN(conversation->length, (size_t)paging.before);
    struct reading *reading = xmalloc(sizeof *reading);
    *reading = (struct reading){visit, conversation, end - MIN(end, (size_t)paging.limit), end};
    visit_defer(visit, reading_free, reading);
    read_messages(reading);
}

const struct api_route conversation_routes[] = {
    {"GET", "/api/coding/conversations", list_conversations,
     "List the app's coding conversations, newest first", NULL, CODING_READS, " limit before "},
    {"GET", "/api/coding/conversations/{id}", show_conversation,
     "Read a coding conversation's latest messages", NULL, CODING_READS, " limit before "},
    {0},
};
