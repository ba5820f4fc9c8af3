#include "core/formats/foreign/role.h"

#include <math.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/restriction.h"
#include "core/formats/yaml.h"

char *role_stem(const char *path)
{
    const char *base = filepath_name(path), *dot = strrchr(base, '.');
    struct buf stem = {0};
    text_adopt(&stem, base, dot ? (size_t)(dot - base) : strlen(base));
    return buf_take(&stem);
}

char *role_folder(const char *path)
{
    size_t length = (size_t)(filepath_name(path) - path);
    AUTO_BUF struct buf folder = {0};
    text_adopt(&folder, path, length - (length > 0));
    return xstrdup(filepath_name(buf_text(&folder)));
}

bool role_is_in(const char *path, const char *folder)
{
    AUTO_FREE char *own = role_folder(path);
    return text_same(own, folder);
}

cJSON *role_add(struct intake *intake, const char *name, const char *head, const char *tail)
{
    AUTO_BUF struct buf prompt = {0};
    const char *parts[] = {head, tail};
    for (size_t i = 0; i < COUNT(parts); i++) {
        AUTO_FREE char *part = text_trimmed(parts[i]);
        if (*part)
            buf_join(&prompt, "\n\n", part);
    }
    if (strchr(buf_text(&prompt), '\n'))
        buf_char(&prompt, '\n');
    cJSON *body = json_push(intake->documents, json_object());
    json_set_text(body, "type", "persona");
    json_set_text(body, "name", name);
    json_set_text(body, "prompt", buf_text(&prompt));
    return body;
}

bool role_take_number(cJSON *body, const char *field, const cJSON *value)
{
    const cJSON *schema = schema_property(doctype_schema(persona_type), field);
    double number = cJSON_GetNumberValue(value);
    bool holds = number >= json_number(schema, "minimum", 0) &&
                 number <= json_number(schema, "maximum", 0) &&
                 (number == floor(number) || text_same(json_text(schema, "type"), "number"));
    if (holds)
        json_set_number(body, field, number);
    return holds;
}

void role_move_number(cJSON *body, const char *field, cJSON *keys)
{
    if (role_take_number(body, field, json_get(keys, field)))
        json_set(keys, field, NULL);
}

cJSON *role_allowing(const cJSON *names)
{
    cJSON *policy = restriction_new(true);
    cJSON *tools = json_array_at(policy, "tools");
    JSON_EACH (name, names)
        if (cJSON_IsString(name) && *name->valuestring && !strchr(name->valuestring, '\n') &&
            !json_find(tools, name->valuestring))
            json_push(tools, json_string(name->valuestring));
    return policy;
}

void role_keep_comments(cJSON *kept, const char *yaml, size_t length)
{
    AUTO_JSON cJSON *comments = yaml_comments(yaml, length);
    JSON_EACH (comment, comments)
        json_push(json_array_at(kept, ROLE_COMMENTS), json_copy(json_get(comment, "text")));
}

void role_keep(cJSON *body, const struct format *format, const cJSON *kept)
{
    if (json_first(kept))
        json_set(json_object_at(body, "extras"), format->name, json_copy(kept));
}

char *role_without_tail(const struct outlet *outlet, const char *tail)
{
    AUTO_FREE char *whole = text_trimmed(outlet->prompt);
    AUTO_FREE char *own = text_trimmed(json_text_or(outlet->body, "prompt", ""));
    AUTO_FREE char *end = text_trimmed(tail);
    size_t length = strlen(own), head = length - MIN(strlen(end), length);
    if (!*end)
        return xstrdup(whole);
    if (!text_starts(whole, own) || !text_same(own + head, end) || (head && own[head - 1] != '\n'))
        return NULL;
    own[head] = '\0';
    AUTO_FREE char *before = text_trimmed(own);
    AUTO_FREE char *rest = xformat("%s%s", before, whole + length);
    return text_trimmed(rest);
}

cJSON *role_kept(const struct outlet *outlet)
{
    cJSON *kept = cJSON_IsObject(outlet->extras) ? json_copy(outlet->extras) : NULL;
    return kept ? kept : json_object();
}

void role_write_comments(struct buf *out, cJSON *kept)
{
    JSON_EACH (comment, json_get(kept, ROLE_COMMENTS)) {
        const char *line = cJSON_IsString(comment) ? comment->valuestring : "";
        for (size_t length; *line; line += length + !!line[length]) {
            length = strcspn(line, "\r\n");
            buf_format(out, "%s%.*s\n", *line == '#' ? "" : "# ", (int)length, line);
        }
    }
    json_set(kept, ROLE_COMMENTS, NULL);
}
