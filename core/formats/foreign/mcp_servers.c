/* The lists of MCP servers that Claude, Cursor, VS Code, Zed and others keep in JSON. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/formats/foreign/mcp_keys.h"
#include "core/formats/format.h"
#include "core/formats/jsonc.h"
#include "core/formats/yaml.h"

#define UNDERSTOOD                                                                                 \
    " type transport transportType source command args env environment url serverUrl httpUrl"      \
    " headers description disabled enabled "
#define TRANSPORTS " stdio local http remote streamable-http streamableHttp streamable_http "

enum { MOST_SERVERS = 500, LARGEST_LIST = 256 << 10, LONGEST_NAME = 60 };

static const char *first_text(const cJSON *entry, const char *a, const char *b, const char *c)
{
    return json_text_or(entry, a, json_text_or(entry, b, json_text(entry, c)));
}

static const char *url_of(const cJSON *entry)
{
    return first_text(entry, "httpUrl", "url", "serverUrl");
}

static bool has_a_server(const cJSON *servers)
{
    JSON_EACH (entry, cJSON_IsObject(servers) ? servers : NULL)
        if (json_get(entry, "command") || url_of(entry))
            return true;
    return false;
}

/* `*sure` says that the key is one that only MCP uses. */
static const cJSON *servers_in(const cJSON *root, bool *sure)
{
    const cJSON *mcp = json_get(root, "mcp");
    const cJSON *named[] = {json_get(root, "mcpServers"), json_get(root, "context_servers"),
                            json_get(root, "mcp_servers"), json_get(mcp, "servers")};
    const cJSON *guessed[] = {json_get(root, "servers"), mcp, root};
    *sure = true;
    for (size_t i = 0; i < COUNT(named); i++)
        if (cJSON_IsObject(named[i]))
            return named[i];
    *sure = false;
    for (size_t i = 0; i < COUNT(guessed); i++)
        if (has_a_server(guessed[i]))
            return guessed[i];
    return NULL;
}

static bool ends_in_any(const char *path, const char *const *endings)
{
    while (*endings && !format_has_suffix(path, *endings))
        endings++;
    return *endings;
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    static const char *const lists[] = {"mcp.json",
                                        "mcp.jsonc",
                                        "mcp_config.json",
                                        "mcp-config.json",
                                        "mcp_settings.json",
                                        "claude_desktop_config.json",
                                        NULL};
    static const char *const settings[] = {"zed/settings.json",
                                           "/.vscode/settings.json",
                                           "/.gemini/settings.json",
                                           "/opencode.json",
                                           "/opencode.jsonc",
                                           "/.claude-plugin/plugin.json",
                                           NULL};
    bool list = ends_in_any(path, lists), placed = list || ends_in_any(path, settings);
    if (!text)
        return placed ? FIT_PLACE : FIT_NO;
    bool marked = strstr(text, "\"mcpServers\"") || strstr(text, "\"context_servers\"");
    if (!list && (!strchr("{/", text[strspn(text, " \t\n")]) ||
                  !(marked || strstr(text, "\"command\"") || strstr(text, "\"url\""))))
        return FIT_NO;
    AUTO_JSON cJSON *root = jsonc_read(text, NULL);
    if (!root)
        return list ? FIT_PLACE : marked ? FIT_CONTENT : FIT_NO;
    bool sure;
    const cJSON *servers = servers_in(root, &sure);
    /* A package.json has a repository with a url. */
    if (!list && servers == root && !strstr(text, "\"command\"") && json_count(root) > 1)
        return FIT_NO;
    if (!json_first(servers))
        return list || servers ? FIT_PERHAPS : FIT_NO;
    if (list || (placed && servers != root))
        return FIT_PLACE;
    return sure || !*path ? FIT_CONTENT : FIT_PERHAPS;
}

/* As Claude Code changes a name, so that its agents' lists of tools still fit. */
static char *name_for(const char *given, const cJSON *services)
{
    AUTO_BUF struct buf name = {0};
    for (const unsigned char *c = (const unsigned char *)given; *c && name.length < LONGEST_NAME;
         c++)
        if ((*c & 0xc0) != 0x80)
            buf_char(&name, (char)(*c < 0x80 && (isalnum(*c) || *c == '-') ? *c : '_'));
    const char *start = buf_text(&name) + strspn(buf_text(&name), "_-");
    start = *start ? start : "service";
    for (size_t number = text_same(start, "system") ? 2 : 1;; number++) {
        char *unique = number > 1 ? xformat("%s-%zu", start, number) : xstrdup(start);
        if (!json_find_by(services, "name", unique))
            return unique;
        free(unique);
    }
}

/* People write a port as a number. */
static bool add_texts(cJSON *to, const cJSON *from, struct error *err)
{
    if (!from || cJSON_IsNull(from))
        return true;
    if (cJSON_IsArray(to) ? !cJSON_IsArray(from) : !cJSON_IsObject(from))
        return fail(err, "\"%s\" must be a %s", from->string,
                    cJSON_IsArray(to) ? "list" : "mapping");
    JSON_EACH (item, from) {
        if (cJSON_IsArray(item) || cJSON_IsObject(item))
            return fail(err, "\"%s\" must hold only texts", from->string);
        AUTO_FREE char *text = cJSON_IsString(item) ? xstrdup(item->valuestring) : json_print(item);
        if (cJSON_IsArray(to))
            json_push(to, json_string(text));
        else if (!cJSON_IsNull(item))
            json_set_text(to, item->string, text);
    }
    return true;
}

static bool add_map(cJSON *service, const char *field, const cJSON *from, struct error *err)
{
    return !json_first(from) && !cJSON_IsString(from)
               ? true
               : add_texts(json_object_at(service, field), from, err);
}

static bool read_command(cJSON *service, const cJSON *entry, cJSON *notes, struct error *err)
{
    const cJSON *given = json_get(entry, "command");
    /* Zed once kept the program, its arguments and its variables together. */
    if (cJSON_IsObject(given)) {
        entry = given;
        given = json_get(entry, "path");
    }
    cJSON *command = json_array_at(service, "command");
    AUTO_FREE char *trimmed = cJSON_IsString(given) ? text_trimmed(given->valuestring) : NULL;
    const char *line = trimmed;
    if (line && !json_first(json_get(entry, "args")) && line[strcspn(line, " /\\")] == ' ') {
        if (strpbrk(line, "\"'"))
            return fail(err, "\"command\" must be only the program; put the rest in \"args\"");
        for (size_t length; *(line += strspn(line, " ")); line += length) {
            AUTO_FREE char *word = xstrndup(line, length = strcspn(line, " "));
            json_push(command, json_string(word));
        }
        format_note(notes, "its command is parted at the spaces, since no shell runs it");
    } else if (line) {
        json_push(command, json_string(line));
    } else if (!add_texts(command, given, err)) {
        return false;
    }
    return add_texts(command, json_get(entry, "args"), err) &&
           add_map(service, "env", json_get(entry, "env"), err) &&
           add_map(service, "env", json_get(entry, "environment"), err);
}

static const char *why_unusable(const cJSON *entry)
{
    const char *type = first_text(entry, "type", "transport", "transportType"),
               *url = url_of(entry);
    if (text_same(type, "sse"))
        return "it uses the old SSE transport; give the address of its Streamable HTTP one";
    if (format_among(" ws websocket ", type) || (url && text_starts(url, "ws")))
        return "it uses WebSocket, and only stdio and Streamable HTTP are supported";
    if (type && !format_among(TRANSPORTS, type))
        return "its transport is neither stdio nor Streamable HTTP";
    const cJSON *command = json_get(entry, "command");
    if (text_blank(url) && text_blank(cJSON_GetStringValue(command)) && !json_first(command))
        return "it has no command and no url";
    return NULL;
}

static void note_left_out(const cJSON *entry, const cJSON *service, cJSON *notes)
{
    const char *unused = json_get(service, "url") ? " command args env environment "
                                                  : " url serverUrl httpUrl headers ";
    AUTO_BUF struct buf keys = {0};
    JSON_EACH (value, entry)
        if ((!format_among(UNDERSTOOD, value->string) || format_among(unused, value->string)) &&
            (value->child || !(cJSON_IsArray(value) || cJSON_IsObject(value))))
            buf_format(&keys, "%s%.40s", keys.length ? ", " : "", value->string);
    AUTO_BUF struct buf shown = {0};
    text_adopt(&shown, buf_text(&keys), MIN(keys.length, 400));
    if (keys.length)
        format_note(notes, "these settings have no meaning here, and are left out: %s", shown.data);
    if (format_has_suffix(json_text_or(service, "url", ""), "/sse"))
        format_note(notes,
                    "its url ends in /sse; only Streamable HTTP is supported, often at /mcp");
}

static bool read_server(struct intake *intake, const cJSON *entry, cJSON *taken, struct error *err)
{
    AUTO_FREE char *name = name_for(entry->string, intake->documents);
    cJSON *notes = json_array_at(intake->notes_by_name, name);
    cJSON *service = json_push(intake->documents, json_object());
    if (!text_same(name, entry->string))
        format_note(notes, "it is renamed from \"%s\", since the name is part of its tools' names",
                    entry->string);
    if (json_text(entry, "description"))
        json_set_text(service, "description", json_text(entry, "description"));
    if (text_blank(url_of(entry)) || text_same(json_text(entry, "type"), "stdio")) {
        if (!read_command(service, entry, notes, err))
            return false;
    } else {
        AUTO_FREE char *url = text_trimmed(url_of(entry));
        json_set_text(service, "url", url);
        if (!add_map(service, "headers", json_get(entry, "headers"), err))
            return false;
    }
    struct mcp_keys keys = {intake->path, name, notes, taken};
    mcp_keys_translate(&keys, service);
    mcp_keys_hide(&keys, service);
    note_left_out(entry, service, notes);
    json_set_text(service, "type", "service");
    json_set_text(service, "name", name);
    if (json_true(entry, "disabled") || cJSON_IsFalse(json_get(entry, "enabled"))) {
        json_set_bool(service, "retired", true);
        format_note(notes, "it is switched off there, and so is retired here");
    }
    return true;
}

static size_t line_of(const char *text, const char *name)
{
    AUTO_FREE char *key = xformat("\"%s\":", name);
    return strstr(text, key) ? format_line(text, strstr(text, key)) : 1;
}

static bool read_servers(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *root = jsonc_read(intake->text, err);
    const cJSON *servers = servers_in(root, &(bool){false});
    if (!json_first(servers))
        return root && fail(err, "1: there are no MCP servers in this file");
    if (json_count(servers) > MOST_SERVERS)
        return fail(err, "1: more servers than the limit of %d", MOST_SERVERS);
    AUTO_FREE char *compact = json_print(servers);
    if (strlen(compact) > LARGEST_LIST)
        return fail(err, "1: the servers' settings are larger than the limit of %d KiB",
                    LARGEST_LIST >> 10);
    if (!yaml_holds(servers, err))
        return fail_in(err, "1");
    AUTO_JSON cJSON *taken = json_object();
    AUTO_JSON cJSON *passed = json_array();
    JSON_EACH (entry, servers) {
        /* Such as "$schema", or a remark under "//". */
        if (!cJSON_IsObject(entry))
            continue;
        if (why_unusable(entry))
            format_note(passed, "the server \"%s\" is left out: %s", entry->string,
                        why_unusable(entry));
        else if (!read_server(intake, entry, taken, err))
            return fail_in(err, "%zu: server \"%s\"", line_of(intake->text, entry->string),
                           entry->string);
    }
    if (!intake->documents->child) {
        AUTO_BUF struct buf reasons = {0};
        json_join(&reasons, passed, "; and ");
        return fail(err, "1: %s", reasons.length ? reasons.data : "there are no MCP servers in it");
    }
    JSON_EACH (note, passed)
        json_push(intake->notes_by_name->child, json_copy(note));
    return true;
}

static void write_server(struct outlet *outlet)
{
    const cJSON *body = outlet->body, *program = json_first(json_get(body, "command"));
    AUTO_JSON cJSON *root = json_object();
    cJSON *entry = json_object_at(json_object_at(root, "mcpServers"), outlet->doc->name);
    json_set_text(entry, "type", program ? "stdio" : "http");
    json_set(entry, "command", json_copy(program));
    for (const cJSON *word = program ? program->next : NULL; word; word = word->next)
        json_push(json_array_at(entry, "args"), json_copy(word));
    static const char *const same[] = {"env", "url", "headers"};
    for (size_t i = 0; i < COUNT(same); i++)
        json_set(entry, same[i], json_copy(json_get(body, same[i])));
    AUTO_FREE char *text = json_pretty(root);
    buf_format(&outlet->text, "%s\n", text);
}

const struct format mcp_servers_format = {"mcp-servers",
                                          fits,
                                          read_servers,
                                          write_server,
                                          .expresses = " command env url headers ",
                                          .file_name = "%s.mcp.json",
                                          .holds = "service",
                                          .sensitive = true};
