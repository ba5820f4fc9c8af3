/* JSON to and from its text, and the memory that cJSON takes for it. */
#include <ctype.h>
#include <stddef.h>

#include "core/base/json.h"
#include "core/base/text.h"

/* Starts a string that stands in for a long number. The byte never occurs in UTF-8. */
#define NUMBER_MARK '\xff'
/* Any literal this short survives a trip through a double. */
enum { EXACT_DIGITS = 15 };

static _Alignas(max_align_t) char scratch[8192];
static _Thread_local bool owns_scratch;   /* only the loop's thread does */
static _Thread_local size_t scratch_left; /* 0 except inside json_parse_event */

static void *take_memory(size_t size)
{
    size_t rounded = (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    if (size >= scratch_left || rounded > scratch_left)
        return xmalloc(size);
    return scratch + (scratch_left -= rounded);
}

static void give_memory(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)scratch >= sizeof scratch)
        free(memory);
}

__attribute__((constructor)) static void provide_memory(void)
{
    owns_scratch = true;
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = take_memory, .free_fn = give_memory});
}

static bool needs_digits(const char *digits, size_t length)
{
    return length > EXACT_DIGITS || memchr(digits, 'e', length) || memchr(digits, 'E', length);
}

static const char *skip_digits(const char *at)
{
    return isdigit((unsigned char)*at) ? at + strspn(at, "0123456789") : NULL;
}

/* The end of the JSON number at `at`, or NULL if there is none. */
static const char *number_end(const char *at)
{
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.')
        at = skip_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at;
}

/* The code unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at)
{
    char hex[5] = {0};
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)at[2 + i]))
            return -1;
        hex[i] = at[2 + i];
    }
    return strtol(hex, NULL, 16);
}

/* Copies the string that starts at the quote `at`, and returns what follows it. */
static const char *protect_string(struct buf *out, const char *at)
{
    const char *copied = at++;
    while (*(at += strcspn(at, "\"\\")) == '\\' && at[1]) {
        long unit = escaped_unit(at);
        if (unit >> 10 == 0x36 && escaped_unit(at + 6) >> 10 == 0x37) {
            at += 12;
        } else if (unit == 0 || unit >> 11 == 0x1b) {
            buf_add(out, copied, (size_t)(at - copied));
            buf_put(out, unit ? "\\ufffd" : TEXT_NUL);
            copied = at += 6;
        } else {
            at += 2;
        }
    }
    at += *at != '\0';
    buf_add(out, copied, (size_t)(at - copied));
    return at;
}

/* Rewrites what cJSON would damage. Returns whether it marked any number. */
static bool protect(struct buf *out, const char *at)
{
    bool marked = false;
    while (*at) {
        size_t length = strcspn(at, "\"-0123456789");
        if (!length && *at == '"') {
            at = protect_string(out, at);
            continue;
        }
        const char *end = length ? NULL : number_end(at);
        length = end ? (size_t)(end - at) : MAX(length, 1);
        if (end && needs_digits(at, length) && end[strspn(end, " \t\r\n")] != ':') {
            buf_format(out, "\"%c%.*s\"", NUMBER_MARK, (int)length, at);
            marked = true;
        } else {
            buf_add(out, at, length);
        }
        at += length;
    }
    return marked;
}

static void restore_numbers(cJSON *json)
{
    if (cJSON_IsString(json) && json->valuestring[0] == NUMBER_MARK) {
        memmove(json->valuestring, json->valuestring + 1, strlen(json->valuestring));
        json->type = cJSON_Raw;
        json->valuedouble = strtod(json->valuestring, NULL);
    }
    JSON_EACH (item, json)
        restore_numbers(item);
}

/* Appends protected text with its numbers as they were written. */
static void unmark(struct buf *out, const char *at)
{
    for (const char *mark; (mark = strchr(at, NUMBER_MARK));) {
        size_t digits = strcspn(mark + 1, "\"");
        buf_add(out, at, mark > at ? (size_t)(mark - at) - 1 : 0);
        buf_add(out, mark + 1, digits);
        at = mark + digits + 2;
    }
    buf_put(out, at);
}

/*
 * True only if nothing in the text needs adopting or protecting, as with nearly every event of a
 * stream. Digits in a string may raise a false alarm, which costs only time.
 */
static bool is_plain(const char *text, size_t length)
{
    const char *at = text;
    while (*(at += strcspn(at, "0123456789\\"))) {
        if (*at == '\\') {
            if (*++at == 'u')
                return false;
            continue;
        }
        bool in_word = at > text && (at[-1] == '"' || isalpha((unsigned char)at[-1]));
        const char *start = at - (at > text && at[-1] == '-');
        while (*at >= '-' && *at <= '9')
            at++;
        if (!in_word && (at - start > EXACT_DIGITS || (*at | 0x20) == 'e'))
            return false;
    }
    unsigned char seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (unsigned char)text[i];
    return at == text + length && (seen < 0x80 || text_valid(text, length) == length);
}

cJSON *json_parse_bytes(const char *bytes, size_t length, struct error *err)
{
    AUTO_BUF struct buf copy = {0};
    buf_add(&copy, bytes, length);
    cJSON *plain = is_plain(copy.data, length)
                       ? cJSON_ParseWithLengthOpts(copy.data, length + 1, NULL, true)
                       : NULL;
    if (plain)
        return plain;
    buf_free(&copy);

    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf safe = {0};
    text_adopt(&text, bytes, length);
    bool marked = protect(&safe, buf_text(&text));
    const char *stop = NULL;
    cJSON *json = cJSON_ParseWithLengthOpts(buf_text(&safe), safe.length + 1, &stop, true);
    if (json && marked)
        restore_numbers(json);
    if (json)
        return json;

    while (stop && stop > buf_text(&safe) && ((unsigned char)*stop & 0xc0) == 0x80)
        stop--;
    if (!stop || !*stop) {
        error_set(err, "not valid JSON: it ends too soon");
        return NULL;
    }
    buf_cut(&text, 0);
    unmark(&text, stop);
    buf_cut(&text, text_fit(text.data, 24));
    for (char *c = text.data; (c = strpbrk(c, "\r\n\t"));)
        *c = ' ';
    if (text_blank(text.data))
        error_set(err, "not valid JSON at the end of a line; look for a comma too many");
    else
        error_set(err, "not valid JSON near `%s`", text.data);
    return NULL;
}

cJSON *json_parse_event(const char *bytes, size_t length)
{
    scratch_left = owns_scratch ? sizeof scratch : 0;
    cJSON *json = json_parse_bytes(bytes, length, NULL);
    scratch_left = 0;
    return json;
}

/* Appends text with each TEXT_NUL as its JSON escape. */
static void escape_nuls(struct buf *out, const char *text)
{
    const char *end = text + strlen(text);
    /* Under ASan, strstr measures all that is left at each call. */
    for (const char *nul; (nul = memchr(text, TEXT_NUL[0], (size_t)(end - text))) && nul + 1 < end;
         text = nul + 2) {
        buf_add(out, text, (size_t)(nul - text));
        buf_put(out, "\\u0000");
    }
    buf_put(out, text);
}

cJSON *json_parse(const char *text, struct error *err)
{
    if (!strstr(text, TEXT_NUL))
        return json_parse_bytes(text, strlen(text), err);
    AUTO_BUF struct buf escaped = {0};
    escape_nuls(&escaped, text);
    return json_parse_bytes(escaped.data, escaped.length, err);
}

cJSON *json_literal(const char *digits, size_t length)
{
    AUTO_FREE char *literal = xstrndup(digits, length);
    double value = strtod(literal, NULL);
    cJSON *json =
        needs_digits(digits, length) ? cJSON_CreateRaw(literal) : cJSON_CreateNumber(value);
    json->valuedouble = value;
    return json;
}

char *json_print(const cJSON *json)
{
    char *text = json ? cJSON_PrintUnformatted(json) : xstrdup("null");
    if (!text)
        die("JSON too large to print");
    if (!strstr(text, TEXT_NUL))
        return text;
    struct buf out = {0};
    escape_nuls(&out, text);
    free(text);
    return buf_take(&out);
}

static void indent(struct buf *out, const cJSON *json, int depth)
{
    if (!json_first(json)) {
        AUTO_FREE char *scalar = json_print(json);
        buf_put(out, scalar);
        return;
    }
    bool object = cJSON_IsObject(json);
    buf_char(out, object ? '{' : '[');
    JSON_EACH (item, json) {
        buf_format(out, "\n%*s", 2 * depth + 2, "");
        if (object) {
            indent(out, &(cJSON){.type = cJSON_String, .valuestring = item->string}, 0);
            buf_put(out, ": ");
        }
        indent(out, item, depth + 1);
        buf_put(out, item->next ? "," : "");
    }
    buf_format(out, "\n%*s%c", 2 * depth, "", object ? '}' : ']');
}

char *json_pretty(const cJSON *json)
{
    struct buf out = {0};
    indent(&out, json, 0);
    return buf_take(&out);
}
