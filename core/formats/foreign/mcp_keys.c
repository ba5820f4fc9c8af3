#include "core/formats/foreign/mcp_keys.h"

#include <ctype.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/tools/credentials.h"
#include "core/tools/variables.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
/* Two servers may each have one of these, and must not get each other's. */
#define COMMON_NAMES                                                                               \
    " KEY API_KEY APIKEY TOKEN API_TOKEN ACCESS_TOKEN AUTH_TOKEN BEARER_TOKEN SECRET API_SECRET"   \
    " SECRET_KEY CLIENT_SECRET PASSWORD DB_PASSWORD AUTH AUTHORIZATION "

enum { LONGEST_WORD = 48, MOST_IN_A_TEXT = 32, FEW = 9 };

static void set_text(cJSON *node, struct buf *text)
{
    free(node->valuestring);
    node->valuestring = buf_take(text);
}

static char *shouted(const char *words)
{
    struct buf name = {0};
    for (const unsigned char *c = (const unsigned char *)words; *c && name.length < LONGEST_WORD;
         c++) {
        if (name.length && isalnum(*c) && (!isalnum(c[-1]) || (islower(c[-1]) && isupper(*c))))
            buf_char(&name, '_');
        if (*c < 0x80 && isalnum(*c))
            buf_char(&name, (char)toupper(*c));
    }
    return buf_take(&name);
}

/* SERVICE_WORDS, without saying the service twice. */
static char *variable_for(const struct mcp_keys *keys, const char *words)
{
    AUTO_FREE char *service = shouted(keys->service);
    AUTO_FREE char *rest = shouted(words);
    const char *start = isalpha((unsigned char)*service) ? "" : "MCP_";
    return text_starts(rest, service) && rest[strlen(service)] == '_'
               ? xformat("%s%s", start, rest)
               : xformat("%s%s_%s", start, service, rest);
}

/* The file's folder, or the one above if that is an editor's or a plug-in's own. */
static void put_project(struct buf *out, const char *path)
{
    AUTO_FREE char *folder = xstrndup(path, (size_t)(filepath_name(path) - path) - !!*path);
    const char *last = filepath_name(folder);
    bool hidden = *last == '.' && last > folder;
    if (*folder)
        text_adopt(out, folder, hidden ? (size_t)(last - folder) - 1 : strlen(folder));
    else
        buf_put(out, "${PWD}");
}

/* `inside` is what stood between ${ and }. */
static void put_variable(const struct mcp_keys *keys, struct buf *out, const char *inside)
{
    AUTO_FREE char *whole = xformat("${%s}", inside);
    struct variable ours = {0};
    if (format_among(" workspaceFolder workspaceRoot CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR ",
                     inside)) {
        put_project(out, keys->path);
        format_note(keys->notes, "%s is replaced with the folder that the file is for", whole);
    } else if (format_among(" pathSeparator / ", inside)) {
        buf_char(out, '/');
    } else if (text_same(inside, "userHome")) {
        buf_put(out, "${HOME}");
    } else if (text_starts(inside, "env:")) {
        buf_format(out, "${%s}", inside + strlen("env:"));
    } else if (variable_next(whole, &ours) || !strpbrk(inside, ":.")) {
        buf_put(out, whole);
    } else {
        AUTO_FREE char *name = variable_for(keys, strpbrk(inside, ":.") + 1);
        buf_format(out, "${%s}", name);
        format_note(keys->notes, "its ${%.*s...} is now ${%s}; set that variable",
                    (int)strcspn(inside, ":.") + 1, inside, name);
    }
}

/* The name in a value that is only $NAME, "Bearer $NAME" or one of Copilot's secrets; or NULL. */
static const char *bare_variable(const char *text)
{
    text += text_starts(text, "Bearer ") ? strlen("Bearer ") : 0;
    const char *name = text + (*text == '$');
    bool marked = name > text || text_starts(name, "COPILOT_MCP_");
    return marked && isupper((unsigned char)*name) && !name[strspn(name, CAPITALS)] ? name : NULL;
}

void mcp_keys_translate(const struct mcp_keys *keys, cJSON *tree)
{
    JSON_EACH (part, tree)
        mcp_keys_translate(keys, part);
    if (!cJSON_IsString(tree))
        return;
    struct buf out = {0};
    const char *at = tree->valuestring, *bare = bare_variable(at);
    if (bare)
        buf_format(&out, "%s${%s}", text_starts(at, "Bearer ") ? "Bearer " : "", bare);
    for (const char *end; !bare && *at;) {
        bool braced = text_starts(at, "${") || text_starts(at, "{env:");
        if (braced && *(end = at + 2 + strcspn(at + 2, "{}")) == '}') {
            const char *start = strchr(at, '{') + 1;
            AUTO_FREE char *inside = xstrndup(start, (size_t)(end - start));
            put_variable(keys, &out, inside);
            at = end + 1;
        } else {
            buf_char(&out, *at++);
        }
    }
    set_text(tree, &out);
}

/* One that stands for no other value in this file. It belongs to `taken`. */
static const char *claim(const struct mcp_keys *keys, const char *wanted, const char *value)
{
    for (size_t number = 1;; number += number < FEW ? 1 : json_count(keys->taken)) {
        AUTO_FREE char *name = number > 1 ? xformat("%s_%zu", wanted, number) : xstrdup(wanted);
        if (!json_get(keys->taken, name) || text_same(json_text(keys->taken, name), value))
            return json_set(keys->taken, name, json_string(value))->string;
    }
}

static void drop_secret_defaults(const struct mcp_keys *keys, struct buf *text, const char *name)
{
    for (struct variable variable = {0}; variable_next(buf_text(text), &variable);) {
        AUTO_FREE char *fallback =
            xstrndup(variable.fallback ? variable.fallback : "", variable.fallback_length);
        if (!credential_find(name, fallback, NULL) &&
            !credential_find(variable.name, fallback, NULL))
            continue;
        size_t cut = strlen(":-") + variable.fallback_length;
        variable.length -= cut;
        buf_splice(text, variable.at + variable.length - 1, cut, "", 0);
        format_note(keys->notes,
                    "the default of ${%s} was a credential, which is not kept; set that variable",
                    variable.name);
    }
}

/* The word before a credential, as in A_TOKEN=... or "apiKey": "...", if that says what it is. */
static char *label_before(const char *text, size_t end)
{
    while (end && !isalnum((unsigned char)text[end - 1]))
        end--;
    size_t start = end;
    while (start && (isalnum((unsigned char)text[start - 1]) || strchr("_-", text[start - 1])))
        start--;
    AUTO_FREE char *word = xstrndup(text + start, end - start);
    return credential_is_named(word) ? xstrdup(word) : NULL;
}

/* Replaces one, and says so. */
static void hide_one(const struct mcp_keys *keys, struct buf *text, struct credential found,
                     const char *name, const char *field)
{
    AUTO_FREE char *inner = label_before(text->data, found.at);
    const char *label = inner ? inner : name;
    if (!label || credential_find(NULL, label, NULL) ||
        !(credential_is_named(label) || found.length == text->length))
        label = NULL;
    bool own = label && isupper((unsigned char)*label) && !label[strspn(label, CAPITALS)] &&
               strlen(label) <= LONGEST_WORD && !format_among(COMMON_NAMES, label);
    AUTO_FREE char *wanted = own ? xstrdup(label) : variable_for(keys, label ? label : "key");
    AUTO_FREE char *value = xstrndup(text->data + found.at, found.length);
    AUTO_FREE char *reference = xformat("${%s}", claim(keys, wanted, value));
    AUTO_FREE char *place = label ? xformat("%s (%s)", field, label) : xstrdup(field);
    buf_splice(text, found.at, found.length, reference, strlen(reference));
    format_note(keys->notes,
                "a credential in its %s is replaced with %s and not kept; set that variable", place,
                reference);
}

/* `name` is what the value is called, or NULL, and `field` is where it is. */
static void hide_in(const struct mcp_keys *keys, cJSON *node, const char *name, const char *field)
{
    if (bare_variable(node->valuestring))
        return;
    struct buf text = {0};
    buf_put(&text, node->valuestring);
    drop_secret_defaults(keys, &text, name);
    struct credential found;
    for (int left = MOST_IN_A_TEXT; left-- && credential_find(name, buf_text(&text), &found);)
        hide_one(keys, &text, left ? found : (struct credential){0, text.length}, name, field);
    set_text(node, &text);
}

void mcp_keys_hide(const struct mcp_keys *keys, cJSON *tree)
{
    const char *option = NULL;
    JSON_EACH (part, tree) {
        const char *field = tree->string ? tree->string : part->string;
        if (cJSON_IsString(part))
            hide_in(keys, part, cJSON_IsArray(tree) ? option : part->string,
                    field ? field : "settings");
        else
            mcp_keys_hide(keys, part);
        option = cJSON_IsString(part) && *part->valuestring == '-' ? part->valuestring : NULL;
    }
}
