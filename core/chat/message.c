#include "core/chat/message.h"

#include "core/base/text.h"

static const char *const role_names[] = {"user", "assistant", "tool", "cut", NULL};
static const char *const kind_names[] = {"text", "reasoning", "call", "result",
                                         "file", "image",     NULL};
static const char *const status_names[] = {"complete", "streaming", "incomplete", NULL};

void usage_add(struct usage *total, struct usage more)
{
    total->input += more.input;
    total->output += more.output;
    total->cached += more.cached;
    total->written += more.written;
    total->usd += more.usd;
    total->unpriced = total->unpriced || more.unpriced;
    total->estimated = total->estimated || more.estimated;
}

cJSON *usage_to_json(struct usage usage)
{
    cJSON *json = json_object();
    json_set_number(json, "input", (double)usage.input);
    json_set_number(json, "output", (double)usage.output);
    json_set_number(json, "cached", (double)usage.cached);
    json_set_number(json, "written", (double)usage.written);
    if (!usage.unpriced)
        json_set_number(json, "usd", usage.usd);
    if (usage.estimated)
        json_set_bool(json, "estimated", true);
    return json;
}

struct message *message_new(enum role role)
{
    struct message *message = xcalloc(1, sizeof *message);
    message->role = role;
    return message;
}

struct message *message_saying(const char *text)
{
    struct message *message = message_new(ROLE_USER);
    message_append(message, PART_TEXT, text, strlen(text));
    return message;
}

static char *copy_of(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

/* Without room to grow, since a long history is copied whole for each request. */
static struct message *copy_but_texts(const struct message *message)
{
    struct message *copy = xmalloc(sizeof *copy);
    *copy = *message;
    copy->id = copy->parent_id = 0;
    copy->provider = copy_of(message->provider);
    copy->model = copy_of(message->model);
    copy->author = copy_of(message->author);
    copy->problem = copy_of(message->problem);
    copy->parts.room = message->parts.count;
    copy->parts.at = copy->parts.room ? xcalloc(copy->parts.room, sizeof(struct part)) : NULL;
    for (size_t i = 0; i < message->parts.count; i++) {
        const struct part *part = &message->parts.at[i];
        copy->parts.at[i] = (struct part){part->kind,
                                          .call_id = copy_of(part->call_id),
                                          .tool = copy_of(part->tool),
                                          .name = copy_of(part->name),
                                          .media = copy_of(part->media),
                                          .unread = copy_of(part->unread),
                                          .refused = part->refused,
                                          .opaque = json_copy(part->opaque)};
    }
    return copy;
}

struct message *message_copy(const struct message *message)
{
    struct message *copy = copy_but_texts(message);
    for (size_t i = 0; i < message->parts.count; i++) {
        const struct buf *text = &message->parts.at[i].text;
        buf_add(&copy->parts.at[i].text, text->data, text->length);
    }
    return copy;
}

struct message *message_share(struct message *message)
{
    enum { SHORT_BYTES = 256 };
    struct message *copy = copy_but_texts(message);
    for (size_t i = 0; i < message->parts.count; i++) {
        struct part *from = &message->parts.at[i], *to = &copy->parts.at[i];
        if (from->text.length <= SHORT_BYTES) {
            buf_add(&to->text, from->text.data, from->text.length);
            continue;
        }
        if (!from->sharers) {
            from->sharers = xmalloc(sizeof *from->sharers);
            *from->sharers = 1;
        }
        ++*from->sharers;
        to->sharers = from->sharers;
        to->text = from->text;
        to->counted = from->counted;
        to->tokens = from->tokens;
    }
    return copy;
}

static void release_text(struct part *part)
{
    if (!part->sharers || !--*part->sharers) {
        buf_free(&part->text);
        free((void *)part->sharers);
    }
    part->text = (struct buf){0};
    part->sharers = NULL;
    part->counted = 0;
    part->tokens = 0;
}

void part_set(struct part *part, const char *text)
{
    release_text(part);
    buf_put(&part->text, text);
}

void message_free(struct message *message)
{
    if (!message)
        return;
    VEC_EACH (part, message->parts) {
        release_text(part);
        free(part->call_id);
        free(part->tool);
        free(part->name);
        free(part->media);
        free(part->unread);
        cJSON_Delete(part->opaque);
    }
    VEC_FREE(message->parts);
    free(message->provider);
    free(message->model);
    free(message->author);
    free(message->problem);
    free(message);
}

void messages_free(struct messages *messages)
{
    VEC_FREE_ALL(*messages, message_free);
}

struct part *message_add(struct message *message, enum part_kind kind)
{
    /* Most have only one. */
    if (!message->parts.at) {
        message->parts.at = xmalloc(sizeof(struct part));
        message->parts.room = 1;
    }
    VEC_PUSH(message->parts, (struct part){.kind = kind});
    return &VEC_LAST(message->parts);
}

/* As text they would cost a token for every few bytes, and show the model nothing. */
static void lift_images(struct part *result)
{
    AUTO_JSON cJSON *answer = json_parse(result->text.data, NULL);
    if (!answer)
        return;
    result->opaque = json_object();
    json_set(result->opaque, ANSWER_IMAGES, cJSON_DetachItemFromObject(answer, ANSWER_IMAGES));
    AUTO_FREE char *rest = json_print(answer);
    part_set(result, rest);
}

void message_answer(struct message *message, const struct part *call, const char *answer,
                    bool refused)
{
    struct part *result = message_add(message, PART_RESULT);
    buf_put(&result->text, answer);
    xreplace(&result->call_id, call->call_id);
    xreplace(&result->tool, call->tool);
    result->refused = refused;
    if (text_starts(answer, ANSWER_WITH_IMAGES))
        lift_images(result);
}

void message_append(struct message *message, enum part_kind kind, const char *text, size_t length)
{
    if (!message->parts.count || VEC_LAST(message->parts).kind != kind)
        message_add(message, kind);
    buf_add(&VEC_LAST(message->parts).text, text, length);
}

char *message_text(const struct message *message)
{
    struct buf text = {0};
    VEC_EACH (part, message->parts)
        if (part->kind == PART_TEXT)
            buf_add(&text, part->text.data, part->text.length);
    return buf_take(&text);
}

char *message_opening(const struct message *message, size_t most)
{
    struct buf text = {0};
    VEC_EACH (part, message->parts) {
        const char *from =
            part->kind == PART_TEXT && text.length < most ? buf_text(&part->text) : "";
        from += text.length ? 0 : strspn(from, " \t\r\n");
        buf_add(&text, from, text_fit(from, most));
    }
    return buf_take(&text);
}

static long text_tokens_of(struct part *part)
{
    if (part->counted != part->text.length) {
        part->tokens = text_tokens(part->text.data, part->text.length);
        part->counted = part->text.length;
    }
    return part->tokens;
}

long message_tokens(const struct message *message)
{
    enum { FRAMING = 4, IMAGE = 1200 };
    long tokens = FRAMING;
    VEC_EACH (part, message->parts) {
        tokens += part->kind == PART_IMAGE ? IMAGE : text_tokens_of(part);
        tokens += IMAGE * (long)json_count(json_get(part->opaque, ANSWER_IMAGES));
    }
    return tokens;
}

size_t message_weight(const struct message *message)
{
    enum { OVERHEAD = 256 };
    size_t bytes = OVERHEAD;
    VEC_EACH (part, message->parts)
        bytes += part->text.length;
    return bytes;
}

bool message_has(const struct message *message, enum part_kind kind)
{
    VEC_EACH (part, message->parts)
        if (part->kind == kind)
            return true;
    return false;
}

cJSON *message_to_json(const struct message *message)
{
    cJSON *json = json_object();
    json_set_text(json, "role", role_names[message->role]);
    json_set_text(json, "status", status_names[message->status]);
    json_set_text(json, "problem", message->problem);
    if (message->role == ROLE_CUT)
        json_set_number(json, "first_kept", (double)message->first_kept);
    if (message->model) {
        json_set_number(json, "request", (double)message->request);
        json_set_text(json, "author", message->author);
        json_set_number(json, "revision", (double)message->revision);
        json_set_text(json, "provider", message->provider);
        json_set_text(json, "model", message->model);
        json_set(json, "usage", usage_to_json(message->usage));
    }
    cJSON *parts = json_array_at(json, "parts");
    VEC_EACH (part, message->parts) {
        cJSON *item = json_push(parts, json_object());
        json_set_text(item, "kind", kind_names[part->kind]);
        json_set_text(item, "text", buf_text(&part->text));
        json_set_text(item, "call_id", part->call_id);
        json_set_text(item, "tool", part->tool);
        json_set_text(item, "name", part->name);
        json_set_text(item, "media", part->media);
        json_set(item, "opaque", json_copy(part->opaque));
        if (part->refused)
            json_set_bool(item, "refused", true);
    }
    return json;
}

static unsigned position(const char *const *names, const char *name)
{
    for (unsigned i = 0; names[i]; i++)
        if (text_same(names[i], name))
            return i;
    return 0;
}

struct message *message_from_json(const cJSON *json)
{
    struct message *message = message_new(position(role_names, json_text(json, "role")));
    message->status = position(status_names, json_text(json, "status"));
    message->revision = json_long(json, "revision", 0);
    xreplace(&message->problem, json_text(json, "problem"));
    xreplace(&message->author, json_text(json, "author"));
    xreplace(&message->provider, json_text(json, "provider"));
    xreplace(&message->model, json_text(json, "model"));
    const cJSON *usage = json_get(json, "usage");
    message->usage = (struct usage){
        .input = json_long(usage, "input", 0),
        .output = json_long(usage, "output", 0),
        .cached = json_long(usage, "cached", 0),
        .written = json_long(usage, "written", 0),
        .usd = json_number(usage, "usd", 0),
        .unpriced = usage && !json_get(usage, "usd"),
        .estimated = json_true(usage, "estimated"),
    };
    message->request = json_long(json, "request", 0);
    message->first_kept = (size_t)json_long(json, "first_kept", 0);
    JSON_EACH (item, json_get(json, "parts")) {
        struct part *part = message_add(message, position(kind_names, json_text(item, "kind")));
        buf_put(&part->text, json_text_or(item, "text", ""));
        xreplace(&part->call_id, json_text(item, "call_id"));
        xreplace(&part->tool, json_text(item, "tool"));
        xreplace(&part->name, json_text(item, "name"));
        xreplace(&part->media, json_text(item, "media"));
        part->refused = json_true(item, "refused");
        part->opaque = json_copy(json_get(item, "opaque"));
    }
    return message;
}
