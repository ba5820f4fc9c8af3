#include "core/formats/foreign/role.h"

#include <math.h>
#include <yaml.h>

#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"

char *role_stem(const char *path)
{
    const char *base = format_base_name(path), *dot = strrchr(base, '.');
    struct buf stem = {0};
    text_adopt(&stem, base, dot ? (size_t)(dot - base) : strlen(base));
    return buf_take(&stem);
}

char *role_folder(const char *path)
{
    size_t length = (size_t)(format_base_name(path) - path);
    AUTO_BUF struct buf folder = {0};
    text_adopt(&folder, path, length - (length > 0));
    return xstrdup(format_base_name(buf_text(&folder)));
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
    cJSON *policy = json_object();
    json_set_text(policy, "mode", "allow");
    cJSON *tools = json_array_at(policy, "tools");
    JSON_EACH (name, names)
        if (cJSON_IsString(name) && *name->valuestring && !strchr(name->valuestring, '\n') &&
            !json_find(tools, name->valuestring))
            json_push(tools, json_string(name->valuestring));
    return policy;
}

/* libyaml's marks count characters, not bytes. */
static const char *advance(const char *at, const char *end, size_t from, size_t to)
{
    for (int32_t c; from < to && at < end; from++)
        at += text_decode(at, (size_t)(end - at), &c);
    return at;
}

/* libyaml skips comments, so they are what lies between its tokens. */
void role_keep_comments(cJSON *kept, const char *yaml, size_t length)
{
    yaml_parser_t parser;
    yaml_token_t token;
    if (!yaml_parser_initialize(&parser))
        die("out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, length);
    const char *at = yaml, *end = yaml + length;
    /* One comment past the limit gets the file refused. Each token costs libyaml its depth. */
    for (size_t index = 0, count = 0; count <= YAML_ITEMS && parser.flow_level <= YAML_DEPTH &&
                                      yaml_parser_scan(&parser, &token) && token.type;) {
        const char *start = advance(at, end, index, token.start_mark.index);
        for (; count <= YAML_ITEMS && at < start && (at = memchr(at, '#', (size_t)(start - at)));
             count++) {
            AUTO_FREE char *comment = xstrndup(at, strcspn(at, "\n"));
            json_push(json_array_at(kept, ROLE_COMMENTS), json_string(comment));
            at += strlen(comment);
        }
        index = MAX(index, token.start_mark.index);
        at = advance(start, end, index, token.end_mark.index);
        index = MAX(index, token.end_mark.index);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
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
