#include "core/formats/foreign/front.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/formats/foreign/role.h"
#include "core/formats/yaml.h"
#include "core/maps/layout.h"

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.$"

static const char *past_blank_lines(const char *line)
{
    while (*line && layout_blank_line(line))
        line = layout_next_line(line);
    return line;
}

static bool is_fence(const char *line)
{
    return text_starts(line, "---") && layout_blank_line(line + strspn(line, "-"));
}

/* The length of the key that starts this line, or 0. */
static size_t key_length(const char *line)
{
    size_t length = strspn(line, KEY_LETTERS);
    const char *colon = line + length + strspn(line + length, " \t");
    return *line != '-' && *colon == ':' && !text_starts(colon, "://") ? length : 0;
}

/* YAML forbids indenting with tabs, which people do. */
static cJSON *mapping_in(const char *start, const char *end)
{
    AUTO_BUF struct buf spaced = {0};
    for (const char *line = start; line < end; line = layout_next_line(line)) {
        size_t tabs = strspn(line, "\t");
        buf_format(&spaced, "%*s", (int)tabs * 4, "");
        buf_add(&spaced, line + tabs, (size_t)(layout_next_line(line) - line) - tabs);
    }
    struct error err;
    AUTO_JSON cJSON *trees = yaml_read(buf_text(&spaced), spaced.length, &err);
    return json_count(trees) == 1 && cJSON_IsObject(trees->child)
               ? cJSON_DetachItemFromArray(trees, 0)
               : NULL;
}

static cJSON *as_typed(const char *start, const char *end)
{
    AUTO_FREE char *lines = xstrndup(start, (size_t)(end - start));
    AUTO_FREE char *text = text_trimmed(lines);
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
        return json_string(text);
    text[length - 1] = '\0';
    return json_string(text + 1);
}

/* YAML would take the rest of "Fixes issue #12" for a comment, and "{{name}}" for a mapping. */
static bool yaml_would_misread(const char *value)
{
    value += strspn(value, " \t");
    AUTO_FREE char *line = xstrndup(value, strcspn(value, "\n"));
    if (text_starts(line, "{{"))
        return true;
    for (const char *at = line; !strchr("\"'[{|>#", *line) && (at = strstr(at, " #")); at++)
        if (!strchr(" \t#", at[2]))
            return true;
    return false;
}

/* A repeated key keeps both values: a text is often prose, and a list may deny tools. */
static void read_entry(cJSON *keys, const char *start, const char *end)
{
    AUTO_FREE char *key = xstrndup(start, key_length(start));
    const char *value = strchr(start, ':') + 1;
    AUTO_JSON cJSON *parsed = yaml_would_misread(value) ? NULL : mapping_in(start, end);
    cJSON *earlier = json_get(keys, key);
    cJSON *item =
        json_count(parsed) == 1 ? cJSON_DetachItemFromArray(parsed, 0) : as_typed(value, end);
    if (cJSON_IsString(earlier) && cJSON_IsString(item) && !json_equal(earlier, item)) {
        AUTO_FREE char *both = xformat("%s\n%s", earlier->valuestring, item->valuestring);
        cJSON_Delete(item);
        item = json_string(both);
    } else if (cJSON_IsArray(earlier) && cJSON_IsArray(item) && !json_equal(earlier, item)) {
        for (size_t place = 0; earlier->child; place++)
            json_insert(item, place, cJSON_DetachItemViaPointer(earlier, earlier->child));
    }
    json_set(keys, key, item);
}

static bool any_misread(const char *start, const char *end)
{
    for (const char *line = start; line < end; line = layout_next_line(line))
        if (key_length(line) && yaml_would_misread(strchr(line, ':') + 1))
            return true;
    return false;
}

/* Lines such as "user: ..." in a description's examples are no keys, if the example is closed. */
static const char *entry_end(const char *line, const char *end, const char *last_closing)
{
    bool inside = false;
    do {
        for (const char *next = layout_next_line(line); line < next; line++)
            if (*line == '<')
                inside = (inside && !text_starts(line, "</example>")) ||
                         (text_starts(line, "<example>") && line < last_closing);
    } while (line < end && (inside || !key_length(line)));
    return line;
}

static const char *past_comments(const char *line, const char *end)
{
    while (line < end && (layout_blank_line(line) || *line == '#'))
        line = layout_next_line(line);
    return line;
}

/* Prose between two rules is no front matter, however long it is. */
static bool may_be_keys(const char *start, const char *end)
{
    const char *line = past_comments(start, end);
    return line < end && (key_length(line) || strchr(" \t{\"'?", *line));
}

/* NULL when the lines are not keys at all. One bad value does not spoil the others. */
static cJSON *read_keys(const char *start, const char *end)
{
    cJSON *keys = any_misread(start, end) ? NULL : mapping_in(start, end);
    if (keys)
        return keys;
    start = past_comments(start, end);
    if (start < end && !key_length(start))
        return NULL;
    keys = json_object();
    const char *last_closing = end;
    while (last_closing > start && !text_starts(last_closing, "</example>"))
        last_closing--;
    for (const char *next; start < end; start = next) {
        next = entry_end(start, end, last_closing);
        read_entry(keys, start, next);
    }
    return keys;
}

struct front front_read(const char *text)
{
    const char *fence = past_blank_lines(text), *start = layout_next_line(fence), *end = start;
    while (is_fence(fence) && *end && !is_fence(end))
        end = layout_next_line(end);
    if (is_fence(fence) && *end && end - start > FRONT_LIMIT)
        return (struct front){json_object(), fence, .too_large = may_be_keys(start, end)};
    cJSON *keys = is_fence(fence) && *end ? read_keys(start, end) : NULL;
    /* Between two rules, a lone heading is no comment. */
    if (keys && (keys->child || past_blank_lines(start) == end))
        return (struct front){keys, past_blank_lines(layout_next_line(end))};
    return (struct front){keys ? keys : json_object(), fence};
}

void front_free(struct front *front)
{
    cJSON_Delete(front->keys);
    front->keys = NULL;
}

bool front_check(const struct front *front, struct error *err)
{
    return !front->too_large ||
           fail(err, "1: the front matter is larger than the limit of %d KiB", FRONT_LIMIT >> 10);
}

/* A `#` that is in no key or value began a comment. */
void front_keep_comments(struct front *front, const char *text)
{
    cJSON *keys = front->keys;
    AUTO_FREE char *values = json_print(keys);
    for (const char *at = text; (at = strchr(at, '#')) && at < front->body; at++) {
        AUTO_FREE char *unescaped = xstrndup(at, strcspn(at, "\n\t\"'\\"));
        AUTO_FREE char *opening = text_trimmed(unescaped);
        if (at == text || !isspace((unsigned char)at[-1]) || strstr(values, opening))
            continue;
        AUTO_FREE char *line = xstrndup(at, strcspn(at, "\n"));
        if (!cJSON_IsArray(json_get(keys, ROLE_COMMENTS)))
            json_set(keys, ROLE_COMMENTS, json_array());
        json_push(json_get(keys, ROLE_COMMENTS), json_string(line));
        at += strlen(line);
    }
}

static bool add_item(cJSON *list, const char *start, const char *end)
{
    cJSON *item = as_typed(start, end);
    if (*item->valuestring)
        return json_push(list, item);
    cJSON_Delete(item);
    return false;
}

/* The first of `marks` that is outside brackets, or the end. */
static const char *outside_brackets(const char *at, const char *marks)
{
    for (int depth = 0; *at && (depth > 0 || !strchr(marks, *at)); at++)
        depth += strchr("([{", *at) ? 1 : strchr(")]}", *at) ? -1 : 0;
    return at;
}

static cJSON *first_items(const cJSON *value, size_t most)
{
    cJSON *list = json_array();
    AUTO_FREE char *whole = text_trimmed(cJSON_IsString(value) ? value->valuestring : "");
    char *text = whole;
    if (*text == '[' && text[strlen(text) - 1] == ']')
        (text++)[strlen(whole) - 1] = '\0';
    const char *marks = *outside_brackets(text, ",") ? ",\n" : " \t\n";
    for (const char *at = text, *end; *at && most; at = end + !!*end)
        most -= add_item(list, at, end = outside_brackets(at, marks));
    return list;
}

cJSON *front_list(const cJSON *value)
{
    return cJSON_IsArray(value) ? json_copy(value) : first_items(value, SIZE_MAX);
}

bool front_check_tools(const cJSON *value, struct error *err)
{
    AUTO_JSON cJSON *list = first_items(value, FRONT_NAMES + 1);
    return json_count(list) + json_count(value) <= FRONT_NAMES ||
           fail(err, "1: more tools in one list than the limit of %d", FRONT_NAMES);
}

void front_write(struct buf *out, const cJSON *keys, const char *body)
{
    /* Without any, a body that opens with a rule would be taken for front matter. */
    if (json_first(keys) || is_fence(body)) {
        buf_put(out, "---\n");
        if (json_first(keys))
            yaml_write(out, keys);
        buf_put(out, *body ? "---\n\n" : "---\n");
    }
    buf_put(out, body);
    if (*body && body[strlen(body) - 1] != '\n')
        buf_char(out, '\n');
}

void front_write_commented(struct buf *out, cJSON *keys, const char *body)
{
    AUTO_BUF struct buf comments = {0};
    role_write_comments(&comments, keys);
    front_write(out, keys, body);
    buf_splice(out, strlen("---\n"), 0, buf_text(&comments), comments.length);
}
