#include "tests/core/providers/talk.h"

extern char **environ;

void forget_environment(void)
{
    static char *none[1];
    environ = none;
}

char *requoted(const char *text)
{
    struct buf json = {0};
    for (; *text; text++) {
        if (*text == '~')
            buf_char(&json, '\\');
        buf_add(&json, *text == '\'' || *text == '~' ? "\"" : text, 1);
    }
    return buf_take(&json);
}

cJSON *loose_json(const char *text)
{
    struct error err;
    AUTO_FREE char *strict = requoted(text);
    cJSON *json = json_parse(strict, &err);
    if (!json)
        check_fail("%s: %s", text, err.text);
    return json;
}

struct endpoint *provider_with(const char *fields, ...)
{
    AUTO_BUF struct buf text = {0};
    buf_put(&text, "{'name':'p',");
    BUF_ARGUMENTS(&text, fields);
    buf_char(&text, '}');
    AUTO_JSON cJSON *document = loose_json(text.data);
    struct error err;
    if (!endpoint_check(document, &err))
        check_fail("%s", err.text);
    return endpoint_from_document(document);
}

void describe_parts(struct buf *out, const struct message *message)
{
    VEC_EACH (part, message->parts) {
        const char *text = buf_text(&part->text), *id = part->call_id ? part->call_id : "";
        buf_put(out, part == message->parts.at ? "" : "|");
        if (part->kind == PART_CALL)
            buf_format(out, "%s:%s %s", id, part->tool ? part->tool : "", text);
        else if (part->kind == PART_RESULT)
            buf_format(out, "%s=%s", id, text);
        else
            buf_format(out, part->kind == PART_TEXT ? "%s" : "(%s)", text);
    }
}
