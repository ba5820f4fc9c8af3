#include "cli/serve/openai_text.h"

static void add(struct openai_text *text, const char *bytes, size_t length)
{
    size_t from = openai_text_sure(text);
    if (text->between && text->said.length)
        buf_put(&text->said, "\n\n");
    text->between = false;
    buf_add(&text->said, bytes, length);
    JSON_EACH (stop, text->stops) {
        const char *found = strstr(text->said.data + from, stop->valuestring);
        if (found) {
            buf_cut(&text->said, (size_t)(found - text->said.data));
            text->stopped = true;
        }
    }
}

/* Only the last part of a reply ever grows. */
static void read_reply(struct openai_text *text, const struct message *reply)
{
    for (size_t i = text->part; i < reply->parts.count && !text->stopped; i++) {
        const struct part *part = &reply->parts.at[i];
        size_t from = i == text->part ? text->offset : 0;
        if (part->kind == PART_TEXT && from < part->text.length)
            add(text, part->text.data + from, part->text.length - from);
        text->part = i;
        text->offset = part->text.length;
    }
}

void openai_text_follow(struct openai_text *text, struct conversation *conversation)
{
    while (text->position < conversation->length) {
        const struct message *message = conversation_at(conversation, text->position);
        if (message->role == ROLE_ASSISTANT)
            read_reply(text, message);
        if (text->position + 1 == conversation->length)
            return;
        text->position++;
        text->part = text->offset = 0;
        text->between = true;
    }
}

size_t openai_text_sure(const struct openai_text *text)
{
    size_t held = 0, length = text->said.length;
    JSON_EACH (stop, text->stopped ? NULL : text->stops)
        for (size_t size = MIN(strlen(stop->valuestring) - 1, length); size > held; size--)
            if (!memcmp(text->said.data + length - size, stop->valuestring, size))
                held = size;
    return length - held;
}

void openai_text_free(struct openai_text *text)
{
    cJSON_Delete(text->stops);
    buf_free(&text->said);
}
