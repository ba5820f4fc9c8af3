#include "capabilities/mcp/client/mirror.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/base64.h"
#include "core/base/text.h"

#define MARK "x-mcp-header"
#define WRAP_START "=?base64?"
#define WRAP_END "?="

enum { MOST_MARKS = 100 };

static bool is_token(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at > '~' || !(isalnum(*at) || strchr("!#$%&'*+-.^_`|~", *at)))
            return false;
    return *text;
}

static bool check_mark(const cJSON *schema, bool reachable, cJSON *seen, struct error *err)
{
    const char *name = json_text_or(schema, MARK, ""), *type = json_text(schema, "type");
    if (!is_token(name))
        return fail(err, MARK " must be a header's name");
    if (!reachable ||
        !(text_same(type, "string") || text_same(type, "integer") || text_same(type, "boolean")))
        return fail(err, MARK " must be on a property that is a string, integer or boolean");
    JSON_EACH (other, seen)
        if (strcasecmp(other->valuestring, name) == 0)
            return fail(err, MARK " \"%s\" is used twice", name);
    json_push(seen, json_string(name));
    return json_count(seen) <= MOST_MARKS || fail(err, MARK " is used too often");
}

static bool holds_data(const char *keyword)
{
    return text_same(keyword, "default") || text_same(keyword, "const") ||
           text_same(keyword, "enum") || text_same(keyword, "examples");
}

/* `direct` while the way here led through `properties` alone. */
static bool check_within(const cJSON *schema, bool direct, cJSON *seen, struct error *err)
{
    if (json_get(schema, MARK) && !check_mark(schema, direct, seen, err))
        return false;
    JSON_EACH (member, schema) {
        if (!text_same(member->string, "properties")) {
            if (!holds_data(member->string) && !check_within(member, false, seen, err))
                return false;
            continue;
        }
        JSON_EACH (property, member)
            if (!check_within(property, direct, seen, err))
                return false;
    }
    return true;
}

bool mirror_check(const cJSON *schema, struct error *err)
{
    AUTO_JSON cJSON *seen = json_array();
    return check_within(schema, true, seen, err);
}

static bool is_plain(const char *value)
{
    size_t length = strlen(value);
    for (const unsigned char *at = (const unsigned char *)value; *at; at++)
        if (*at < ' ' || *at > '~')
            return false;
    if (text_starts(value, WRAP_START) && text_same(value + length - strlen(WRAP_END), WRAP_END))
        return false;
    return !length || (*value != ' ' && value[length - 1] != ' ');
}

static void set_header(cJSON *headers, const char *name, const char *value)
{
    if (is_plain(value)) {
        json_set_text(headers, name, value);
        return;
    }
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf wrapped = {0};
    text_release(&bytes, value, strlen(value));
    buf_put(&wrapped, WRAP_START);
    base64_encode(&wrapped, bytes.data, bytes.length);
    buf_put(&wrapped, WRAP_END);
    json_set_text(headers, name, wrapped.data);
}

static void add_arguments(cJSON *headers, const cJSON *schema, const cJSON *value)
{
    if (!value || cJSON_IsNull(value))
        return;
    if (json_text(schema, MARK)) {
        AUTO_FREE char *name = xformat("Mcp-Param-%s", json_text(schema, MARK));
        AUTO_FREE char *printed = json_print(value);
        set_header(headers, name, cJSON_IsString(value) ? value->valuestring : printed);
    }
    JSON_EACH (property, json_get(schema, "properties"))
        if (property->string)
            add_arguments(headers, property, json_get(value, property->string));
}

void mirror_add(cJSON *headers, const cJSON *message, const cJSON *schema)
{
    const cJSON *params = json_get(message, "params");
    json_set_text(headers, "Mcp-Method", json_text(message, "method"));
    if (json_text(params, "name"))
        set_header(headers, "Mcp-Name", json_text(params, "name"));
    add_arguments(headers, schema, json_get(params, "arguments"));
}
