#include "capabilities/mcp/client/content.h"

#include "core/base/base64.h"
#include "core/base/text.h"

/* An SVG image or a file of notes comes as base64 too. */
static void add_bytes(struct buf *out, const char *kind, const cJSON *holder, const char *key)
{
    const char *encoded = json_text_or(holder, key, "");
    const char *type = json_text_or(holder, "mimeType", "unknown type");
    AUTO_BUF struct buf bytes = {0};
    if (!base64_decode(&bytes, encoded, strlen(encoded)))
        buf_format(out, "[%s, %s, which cannot be read]", kind, type);
    else if (bytes.length && strlen(bytes.data) == bytes.length &&
             text_valid(bytes.data, bytes.length) == bytes.length)
        buf_format(out, "[%s, %s]\n%s", kind, type, bytes.data);
    else
        buf_format(out, "[%s, %s, %zu bytes, not shown]", kind, type, bytes.length);
}

static void add_resource(struct buf *out, const cJSON *resource)
{
    AUTO_FREE char *kind = xformat("resource %s", json_text_or(resource, "uri", ""));
    if (json_text(resource, "text"))
        buf_format(out, "[%s]\n%s", kind, json_text(resource, "text"));
    else
        add_bytes(out, kind, resource, "blob");
}

static void add_link(struct buf *out, const cJSON *block)
{
    static const char *const details[] = {"name", "mimeType", "description"};
    buf_format(out, "[link %s", json_text_or(block, "uri", ""));
    for (size_t i = 0; i < COUNT(details); i++)
        if (json_text(block, details[i]))
            buf_format(out, ", %s", json_text(block, details[i]));
    buf_char(out, ']');
}

static void add_block(struct buf *out, const cJSON *block)
{
    const char *type = json_text(block, "type");
    if (json_text(block, "text")) {
        buf_put(out, json_text(block, "text"));
    } else if (text_same(type, "image") || text_same(type, "audio")) {
        add_bytes(out, type, block, "data");
    } else if (text_same(type, "resource")) {
        add_resource(out, json_get(block, "resource"));
    } else if (text_same(type, "resource_link")) {
        add_link(out, block);
    } else {
        AUTO_FREE char *printed = json_print(block);
        buf_put(out, printed);
    }
}

/* Servers repeat structured content as text, or wrap their text as {"result": text}. */
static bool repeats(const cJSON *data, const char *text)
{
    if (json_count(data) == 1 && text_same(cJSON_GetStringValue(json_first(data)), text))
        return true;
    AUTO_JSON cJSON *parsed = json_parse(text, NULL);
    return json_equal(parsed, data);
}

void content_read(const cJSON *result, cJSON *into)
{
    const cJSON *content = json_get(result, "content");
    const cJSON *data = json_get(result, "structuredContent");
    AUTO_BUF struct buf text = {0};
    if (content && !cJSON_IsArray(content) && !cJSON_IsNull(content))
        add_block(&text, content);
    JSON_EACH (block, cJSON_IsArray(content) ? content : NULL) {
        if (text.length)
            buf_char(&text, '\n');
        add_block(&text, block);
    }
    if (data && !cJSON_IsNull(data) && !repeats(data, buf_text(&text)))
        json_set(into, "data", json_copy(data));
    if (text.length || !json_get(into, "data"))
        json_set_text(into, "message", text.length ? text.data : "It returned nothing.");
}
