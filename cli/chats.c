/* `levi chats`. */
#include <time.h>

#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chats/scan.h"
#include "core/store/db.h"

enum { MOST_LISTED = 1000000 };

static void format_time(char text[static 32], int64_t ms, bool for_people)
{
    time_t then = (time_t)(ms / 1000);
    struct tm parts;
    *text = '\0';
    if ((for_people ? localtime_r : gmtime_r)(&then, &parts))
        strftime(text, 32, for_people ? "%F %H:%M" : "%FT%TZ", &parts);
}

static cJSON *describe(const struct chatlog *log)
{
    cJSON *entry = json_object();
    AUTO_BUF struct buf path = {0};
    text_adopt(&path, log->path, strlen(log->path));
    char time[32];
    format_time(time, log->time, false);
    json_set_text(entry, "id", log->id);
    json_set_text(entry, "program", log->format->name);
    json_set_text(entry, "title", log->title);
    json_set_text(entry, "folder", log->folder ? log->folder : "");
    json_set_text(entry, "time", time);
    json_set_text(entry, "path", path.data);
    json_set_bool(entry, "archived", log->archived);
    if (log->excerpt)
        json_set_text(entry, "excerpt", log->excerpt);
    return entry;
}

static void print_row(const struct chatlog *log)
{
    char time[32];
    format_time(time, log->time, true);
    output_format("%s  %s  %-6s  %s  %s\n", log->id, time, log->format->name,
                  log->folder ? log->folder : "-", log->title);
    if (log->excerpt)
        output_format("    %s\n", log->excerpt);
}

static bool print_said(void *context, const struct said *said)
{
    const struct chatlog *log = context;
    if (said->kind == SAID_CALL) {
        AUTO_FREE char *brief = chatlog_line(said->text);
        output_format("\n▸ %s  %s\n", said->tool, brief);
    } else if (said->kind == SAID_USER || said->kind == SAID_ASSISTANT) {
        output_format("\n## %s\n\n%s\n", said->kind == SAID_USER ? "you" : log->format->name,
                      said->text);
    }
    return output_open();
}

static bool print_said_json(void *context, const struct said *said)
{
    size_t *count = context;
    AUTO_JSON cJSON *message = json_object();
    json_set_text(message, "kind", said_kinds[said->kind]);
    if (said->kind == SAID_CALL)
        json_set_text(message, "tool", said->tool);
    json_set_text(message, "text", said->text);
    AUTO_FREE char *printed = json_print(message);
    output_format("%s\n%s", (*count)++ ? "," : "", printed);
    return output_open();
}

/* Messages are written as they are read, so that a file of any size takes little memory. */
static enum status print_chat(struct scan *scan, struct chatlog *log, bool json)
{
    scan_describe(scan, log);
    size_t count = 0;
    struct chatlog_pass pass = {log, scan->keys, .visit = json ? print_said_json : print_said,
                                .context = json ? (void *)&count : log};
    if (json) {
        AUTO_JSON cJSON *entry = describe(log);
        AUTO_FREE char *printed = json_print(entry);
        output_format("%.*s,\"messages\":[", (int)strlen(printed) - 1, printed);
    } else {
        print_row(log);
    }
    struct error err;
    bool read = chatlog_read(&pass, &err);
    if (json)
        output_format("\n],\"skipped\":%zu}\n", pass.skipped);
    else if (pass.skipped)
        output_note("%zu unknown or half-written line%s skipped", pass.skipped,
                    plural(pass.skipped));
    return read ? STATUS_OK : output_error(STATUS_FAILED, "%s: %s", log->path, err.text);
}

static void print_list(struct scan *scan, size_t limit, bool json)
{
    AUTO_JSON cJSON *list = json_array();
    size_t count = 0;
    for (bool more = true; more && count < limit && output_open(); chatlogs_free(&scan->found)) {
        more = scan_step(scan);
        count += scan->found.count;
        VEC_EACH (log, scan->found) {
            if (json)
                json_push(list, describe(log));
            else
                print_row(log);
        }
    }
    if (json)
        output_json(list);
    else if (!count)
        output_note(scan->search.words.count ? SCAN_NO_HIT : PLACES_EMPTY "\n" PLACES_LOOKED_IN);
    if (scan->unreadable)
        output_note("levi: %zu of the files and folders could not be read", scan->unreadable);
}

enum status command_chats(const struct arguments *arguments)
{
    int64_t limit = arguments->limit ? text_whole(arguments->limit, MOST_LISTED) : INT32_MAX;
    if (limit < 1)
        return output_error(STATUS_USAGE, "--limit takes a number from 1 to %d", MOST_LISTED);
    /* The store only says which variables hold keys, so a broken one need not stop this. */
    struct error err;
    if (db_open(&err))
        route_name_keys();
    AUTO_BUF struct buf query = {0};
    for (size_t i = 0; i < arguments->count; i++)
        buf_join(&query, " ", arguments->words[i]);
    struct scan *scan = scan_new(buf_text(&query));
    scan_step(scan);
    struct chatlog *named = NULL;
    VEC_EACH (log, scan->all)
        named = !named && text_same(log->id, query.data) ? log : named;
    enum status status = named ? print_chat(scan, named, arguments->json) : STATUS_OK;
    if (!named)
        print_list(scan, (size_t)limit, arguments->json);
    scan_free(scan);
    return status;
}
