#include "capabilities/mcp/client/content.h"

#include "core/base/base64.h"
#include "core/base/text.h"
#include "core/chat/message.h"
#include "core/providers/secrets.h"

/* Providers refuse an image of more than 5 MB, and all of them share one result's limit. */
enum { MOST_IMAGES = 8, IMAGES_BYTES = 5 * 1000 * 1000, MODEL_BYTES = 1 << 20 };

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

/* By its first bytes, in base64, since a provider refuses one that is not what it claims. */
static const char *image_media(const char *encoded)
{
    static const char *const starts[][2] = {{"iVBORw0KGg", "image/png"},
                                            {"/9j/", "image/jpeg"},
                                            {"R0lGOD", "image/gif"},
                                            {"UklGR", "image/webp"}};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (text_starts(encoded, starts[i][0]))
            return starts[i][1];
    return NULL;
}

static bool attach(struct buf *out, const cJSON *block, size_t *room, cJSON *into)
{
    const char *encoded = json_text_or(block, "data", ""), *media = image_media(encoded);
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf tidy = {0};
    if (!text_same(json_text(block, "type"), "image") || !media || strlen(encoded) > *room ||
        json_count(json_get(into, ANSWER_IMAGES)) == MOST_IMAGES ||
        !base64_decode(&bytes, encoded, strlen(encoded)))
        return false;
    *room -= strlen(encoded);
    base64_encode(&tidy, bytes.data, bytes.length);
    cJSON *image = json_push(json_array_at(into, ANSWER_IMAGES), json_object());
    json_set_text(image, "media", media);
    json_set_text(image, "base64", tidy.data);
    buf_format(out, "[image, %s, %zu bytes, which follows]", media, bytes.length);
    return true;
}

void content_read(const cJSON *result, bool images, cJSON *into)
{
    const cJSON *content = json_get(result, "content");
    const cJSON *data = json_get(result, "structuredContent");
    AUTO_BUF struct buf text = {0};
    if (content && !cJSON_IsArray(content) && !cJSON_IsNull(content))
        add_block(&text, content);
    size_t room = images ? IMAGES_BYTES : 0;
    JSON_EACH (block, cJSON_IsArray(content) ? content : NULL) {
        if (text.length)
            buf_char(&text, '\n');
        if (!attach(&text, block, &room, into))
            add_block(&text, block);
    }
    if (data && !cJSON_IsNull(data) && !repeats(data, buf_text(&text)))
        json_set(into, "data", json_copy(data));
    if (text.length || !json_get(into, "data"))
        json_set_text(into, "message", text.length ? text.data : "It returned nothing.");
}

void content_shorten(cJSON *answer, const cJSON *keys)
{
    AUTO_FREE char *data = json_get(answer, "data") ? json_print(json_get(answer, "data")) : NULL;
    const char *message = json_text_or(answer, "message", "");
    if (strlen(message) + (data ? strlen(data) : 0) <= MODEL_BYTES)
        return;
    AUTO_BUF struct buf text = {0};
    buf_put(&text, message);
    if (data)
        buf_join(&text, "\n", data);
    /* Before the cut, since half of a key would not be recognised. */
    secrets_scrub_with(keys, &text);
    buf_cut(&text, text_fit(text.data, MODEL_BYTES));
    buf_format(&text, "\n[Cut at the limit of %d MiB; ask for less.]", MODEL_BYTES >> 20);
    json_set(answer, "data", NULL);
    json_set_text(answer, "message", text.data);
    json_set_bool(answer, "truncated", true);
}
