#include "core/providers/secrets.h"

#include "core/apps/key_shape.h"
#include "core/base/text.h"
#include "core/net/http.h"
#include "core/providers/endpoint.h"

extern char **environ;

/* Anything shorter is a placeholder such as "none", and hiding it would mangle ordinary text. */
enum { SHORTEST_KEY = 8 };

typedef VEC(char *) strings;
static strings names, values; /* longest first, so that a key inside another spoils no match */

static void remember(strings *list, const char *text)
{
    VEC_EACH (known, *list)
        if (text_same(*known, text))
            return;
    char *copy = xstrdup(text);
    VEC_PUSH(*list, copy);
    for (size_t i = list->count - 1; i && strlen(list->at[i - 1]) < strlen(text); i--) {
        list->at[i] = list->at[i - 1];
        list->at[i - 1] = copy;
    }
}

void secrets_name(const char *variable)
{
    remember(&names, variable);
}

void secrets_value(const char *value)
{
    AUTO_FREE char *key = text_trimmed(value);
    if (strlen(key) < SHORTEST_KEY)
        return;
    remember(&values, key);
    /* A tool's answer is JSON, in which a key with a quote or a line end looks different. */
    AUTO_JSON cJSON *string = json_string(key);
    AUTO_FREE char *quoted = json_print(string);
    quoted[strlen(quoted) - 1] = '\0';
    remember(&values, quoted + 1);
}

static void read_environment(void)
{
    static bool named;
    if (!named)
        endpoint_name_usual_keys();
    named = true;
    VEC_EACH (name, names) {
        const char *value = getenv(*name);
        if (value)
            secrets_value(value);
    }
}

/* It looks past a NUL, too. */
static const char *find(const char *at, const char *end, const char *key)
{
    for (; at < end; at += strlen(at) + 1) {
        const char *found = strstr(at, key);
        if (found)
            return found;
    }
    return NULL;
}

/* How many bytes from here on could be the start of an app's key. */
static size_t app_key_span(const char *at)
{
    size_t length = 0, prefix = strlen(APP_KEY_PREFIX);
    while (length < APP_KEY_LENGTH && at[length] &&
           (length < prefix ? at[length] == APP_KEY_PREFIX[length]
                            : strchr("0123456789abcdef", at[length]) != NULL))
        length++;
    return length;
}

/* A NULL `key` stands for that of any app. */
static const char *find_key(const char *at, const char *end, const char *key)
{
    if (key)
        return find(at, end, key);
    while ((at = find(at, end, APP_KEY_PREFIX)) && app_key_span(at) < APP_KEY_LENGTH)
        at++;
    return at;
}

static void hide(struct buf *text, const char *key)
{
    size_t length = key ? strlen(key) : APP_KEY_LENGTH;
    const char *at = buf_text(text), *end = at + text->length;
    struct buf clean = {0};
    for (const char *found; (found = find_key(at, end, key)); at = found + length) {
        buf_add(&clean, at, (size_t)(found - at));
        buf_put(&clean, "[key]");
    }
    if (!clean.length)
        return;
    buf_add(&clean, at, (size_t)(end - at));
    buf_free(text);
    *text = clean;
}

static _Thread_local const cJSON *workers_keys;

void secrets_use(const cJSON *keys)
{
    workers_keys = keys;
}

void secrets_scrub(struct buf *text)
{
    if (workers_keys) {
        secrets_scrub_with(workers_keys, text);
        return;
    }
    read_environment();
    VEC_EACH (key, values)
        hide(text, *key);
    hide(text, NULL);
}

/* Moves a cut back to the start of a key that it would divide. */
static size_t before_key(const struct buf *text, const char *key, size_t cut)
{
    const char *start = buf_text(text), *end = start + text->length;
    size_t length = key ? strlen(key) : APP_KEY_LENGTH;
    for (const char *at = start; (at = find_key(at, end, key)) && at < start + cut; at += length)
        if (at + length > start + cut)
            return (size_t)(at - start);
    return cut;
}

size_t secrets_settled(const struct buf *text)
{
    read_environment();
    size_t open = 0;
    VEC_EACH (key, values)
        for (size_t length = MIN(strlen(*key) - 1, text->length); length > open; length--)
            if (memcmp(text->data + text->length - length, *key, length) == 0)
                open = length;
    for (size_t length = MIN(APP_KEY_LENGTH - 1, text->length); length > open; length--)
        if (app_key_span(text->data + text->length - length) == length)
            open = length;
    size_t cut = text->length - open;
    for (size_t was = text->length; was != cut;) {
        was = cut;
        cut = before_key(text, NULL, cut);
        VEC_EACH (key, values)
            cut = before_key(text, *key, cut);
    }
    return cut;
}

cJSON *secrets_known(void)
{
    read_environment();
    cJSON *keys = json_array();
    VEC_EACH (key, values)
        json_push(keys, json_string(*key));
    return keys;
}

void secrets_scrub_with(const cJSON *keys, struct buf *text)
{
    JSON_EACH (key, keys)
        hide(text, key->valuestring);
    hide(text, NULL);
}

static bool is_marked(const char *entry)
{
    VEC_EACH (name, names)
        if (text_starts(entry, *name) && entry[strlen(*name)] == '=')
            return true;
    return false;
}

void secrets_scrub_json_with(const cJSON *keys, cJSON *json)
{
    JSON_EACH (child, json)
        secrets_scrub_json_with(keys, child);
    if (!cJSON_IsString(json))
        return;
    AUTO_BUF struct buf text = {0};
    buf_put(&text, json->valuestring);
    if (keys)
        secrets_scrub_with(keys, &text);
    else
        secrets_scrub(&text);
    if (strcmp(buf_text(&text), json->valuestring) != 0)
        xreplace(&json->valuestring, text.data);
}

void secrets_scrub_json(cJSON *json)
{
    secrets_scrub_json_with(NULL, json);
}

char **secrets_clean_environment(void)
{
    read_environment();
    strings clean = {0};
    for (char **entry = environ; entry && *entry; entry++)
        if (!is_marked(*entry) && !text_starts(*entry, HTTP_LOADING_VARIABLE "="))
            VEC_PUSH(clean, *entry);
    VEC_PUSH(clean, NULL);
    return clean.at;
}
