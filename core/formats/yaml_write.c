/*
 * libyaml's emitter folds any text with a tab, an emoji or a trailing space into one escaped line.
 * Prompts have those, and must stay readable and diff by line, so the writing is done here.
 */
#include "core/formats/yaml.h"

#include <strings.h>

#include "core/base/text.h"

/* The longest collection of single words that still goes on one line. */
enum { FLOW_WIDTH = 72 };
/* YAML takes a key of over 1,024 characters only after a question mark. */
enum { LONGEST_SIMPLE_KEY = 1000 };

static bool needs_escape(int32_t c)
{
    return c != text_visible(c) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c == 0xfffe ||
           c == 0xffff;
}

/* Whether the text can be written without escapes, if the characters in `allowed` can. */
static bool is_literal(const char *text, const char *allowed)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        /* Nearly every byte is one of these. */
        if (text[at] >= ' ' && text[at] < 0x7f) {
            at++;
            continue;
        }
        int32_t c;
        at += text_decode(text + at, length - at, &c);
        if (needs_escape(c) && !(c && c < 0x20 && strchr(allowed, c)))
            return false;
    }
    return true;
}

/* Whether a reader with no schema would take this text, unquoted, for something else. */
static bool looks_typed(const char *text)
{
    static const char *const words[] = {"",   "~",   "null", "true", "false", "yes", "no",
                                        "on", "off", ".inf", ".nan", "<<",    "="};
    for (size_t i = 0; i < COUNT(words); i++)
        if (!strcasecmp(text, words[i]))
            return true;
    return !text[strspn(text, "0123456789+-.:_eExXoO")] && strpbrk(text, "0123456789");
}

static bool is_plain(const char *text, bool in_flow)
{
    return !looks_typed(text) && is_literal(text, "") && !strchr("-?:,[]{}#&*!|>'\"%@` ", *text) &&
           !text_starts(text, "...") && !strchr(" :", text[strlen(text) - 1]) &&
           !strstr(text, ": ") && !strstr(text, " #") && !(in_flow && strpbrk(text, ",[]{}?"));
}

static void write_quoted(struct buf *out, const char *text)
{
    buf_char(out, '"');
    for (size_t at = 0, length = strlen(text); at < length;) {
        int32_t c;
        size_t size = text_decode(text + at, length - at, &c);
        if (c == '"' || c == '\\' || c == '\n' || c == '\t' || c == '\r')
            buf_format(out, "\\%c", c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : c);
        else if (needs_escape(c))
            buf_format(out, "\\u%04x", (unsigned)c);
        else
            buf_add(out, text + at, size);
        at += size;
    }
    buf_char(out, '"');
}

static void write_text(struct buf *out, const char *text, bool in_flow)
{
    if (is_plain(text, in_flow))
        buf_put(out, text);
    else
        write_quoted(out, text);
}

static void put_indent(struct buf *out, int indent)
{
    for (; indent > 0; indent -= 2)
        buf_add(out, "  ", 2);
}

static void write_block(struct buf *out, const char *text, int indent)
{
    size_t length = strlen(text);
    const char *chomping = text[length - 1] != '\n' ? "-" : text[length - 2] == '\n' ? "+" : "";
    buf_format(out, "|%s%s\n", strchr(" \t\n", *text) ? "2" : "", chomping);
    for (; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        put_indent(out, length ? indent : 0);
        buf_add(out, text, length);
        buf_char(out, '\n');
    }
}

static bool is_collection(const cJSON *node)
{
    return cJSON_IsArray(node) || cJSON_IsObject(node);
}

static void write_flow(struct buf *out, const cJSON *node, bool inside)
{
    if (cJSON_IsString(node)) {
        write_text(out, node->valuestring, inside);
        return;
    }
    if (!is_collection(node)) {
        AUTO_FREE char *literal = json_print(node);
        buf_put(out, literal);
        return;
    }
    bool object = cJSON_IsObject(node);
    buf_char(out, object ? '{' : '[');
    JSON_EACH (item, node) {
        if (object) {
            write_text(out, item->string, true);
            buf_put(out, ": ");
        }
        write_flow(out, item, true);
        buf_put(out, item->next ? ", " : "");
    }
    buf_char(out, object ? '}' : ']');
}

/* Objects with an id stay in block form, so that one's shape does not depend on its text. */
static bool fits_one_line(const cJSON *node)
{
    size_t width = 0;
    JSON_EACH (item, node) {
        const char *text = cJSON_IsString(item) ? item->valuestring : "0000";
        if (item->child || strpbrk(text, " \n"))
            return false;
        width += strlen(text) + 2 + (cJSON_IsObject(node) ? strlen(item->string) + 2 : 0);
    }
    return width <= FLOW_WIDTH && !json_get(node, "id");
}

static void write_members(struct buf *out, const cJSON *node, int indent, bool on_this_line);

/* After "key:" or "-". */
static void write_value(struct buf *out, const cJSON *node, int indent, bool after_dash)
{
    const char *text = cJSON_GetStringValue(node);
    if (is_collection(node) && !fits_one_line(node)) {
        buf_char(out, after_dash ? ' ' : '\n');
        write_members(out, node, indent, after_dash);
        return;
    }
    buf_char(out, ' ');
    if (text && strchr(text, '\n') && !text_blank(text) && is_literal(text, "\n\t")) {
        write_block(out, text, indent);
        return;
    }
    write_flow(out, node, false);
    buf_char(out, '\n');
}

static void write_members(struct buf *out, const cJSON *node, int indent, bool on_this_line)
{
    JSON_EACH (item, node) {
        put_indent(out, on_this_line && item == node->child ? 0 : indent);
        size_t start = out->length;
        if (cJSON_IsObject(node))
            write_text(out, item->string, false);
        if (out->length - start > LONGEST_SIMPLE_KEY) {
            buf_splice(out, start, 0, "? ", 2);
            buf_format(out, "\n%*s", indent, "");
        }
        buf_char(out, cJSON_IsObject(node) ? ':' : '-');
        write_value(out, item, indent + 2, cJSON_IsArray(node));
    }
}

void yaml_write(struct buf *out, const cJSON *tree)
{
    if (json_first(tree)) {
        write_members(out, tree, 0, false);
    } else {
        write_flow(out, tree, false);
        buf_char(out, '\n');
    }
}
