#include "tests/support/guest.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capabilities/mcp/rpc.h"

#define CLIENT "{\"name\": \"tester\", \"version\": \"1\"}"

/* The parentheses round a helper's name keep the caller's line in its report. */

struct guest *guest_start(struct sandbox *box, enum era era, const char *words)
{
    const char *path = sandbox_format(box, "%s/input-%zu", box->root, box->programs.count);
    check_system(mkfifo(path, 0600) == 0, path);
    struct guest *guest = xmalloc(sizeof *guest);
    const char *line = sandbox_format(box, "exec <%s; exec levi mcp %s", path, words);
    *guest = (struct guest){program_start(box, NULL, "/bin/sh", WORDS("-c", line)), era,
                            .heard = json_array()};
    for (int64_t since = 0; (guest->input = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0;)
        check_system(check_patient(&since), path);
    return guest;
}

struct guest *(guest_join)(struct sandbox *box, enum era era, const char *words)
{
    struct guest *guest = guest_start(box, era, words);
    if (era == MODERN) {
        (guest_result)(guest, guest_send(guest, "server/discover", "{}"));
        guest_send(guest, "subscriptions/listen",
                   "{\"notifications\": {\"toolsListChanged\": true, \"promptsListChanged\": true,"
                   " \"resourcesListChanged\": true}}");
        (guest_notified)(guest, "notifications/subscriptions/acknowledged", 1);
    } else {
        (guest_result)(guest, guest_send(guest, "initialize",
                                         "{\"protocolVersion\": \"" MCP_LEGACY "\","
                                         " \"capabilities\": {}, \"clientInfo\": " CLIENT "}"));
        guest_say(guest, "{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}");
    }
    return guest;
}

void guest_leave(struct guest *guest)
{
    close(guest->input);
    guest->input = -1;
}

void guest_free(struct guest **slot)
{
    guest_leave(*slot);
    program_wait((*slot)->program);
    cJSON_Delete((*slot)->heard);
    free(*slot);
}

void guest_say(struct guest *guest, const char *line)
{
    program_feed(guest->program, guest->input, line, strlen(line));
    program_feed(guest->program, guest->input, "\n", 1);
}

int guest_send(struct guest *guest, const char *method, const char *params)
{
    struct error err;
    cJSON *parsed = json_parse(params, &err);
    if (!parsed)
        check_fail("%s in %s", err.text, params);
    if (guest->era == MODERN) {
        cJSON *meta = json_object_at(parsed, "_meta");
        json_set_text(meta, MCP_META_VERSION, json_text_or(meta, MCP_META_VERSION, MCP_MODERN));
        json_set(meta, MCP_META_CAPABILITIES, json_object());
        json_set(meta, MCP_META_CLIENT, json_parse(CLIENT, NULL));
    }
    AUTO_JSON cJSON *request = rpc_request(++guest->last_id, method, parsed);
    AUTO_FREE char *line = json_print(request);
    guest_say(guest, line);
    return guest->last_id;
}

int guest_send_call(struct guest *guest, const char *tool, const char *arguments)
{
    AUTO_FREE char *params = xformat("{\"name\": \"%s\", \"arguments\": %s}", tool, arguments);
    return guest_send(guest, "tools/call", params);
}

void guest_cancel(struct guest *guest, int id)
{
    AUTO_FREE char *line = xformat("{\"jsonrpc\": \"2.0\", \"method\": \"notifications/cancelled\","
                                   " \"params\": {\"requestId\": %d}}",
                                   id);
    guest_say(guest, line);
}

const cJSON *guest_heard(struct guest *guest)
{
    program_poll(guest->program);
    const char *out = guest->program->out;
    for (const char *end; (end = strchr(out + guest->parsed, '\n'));) {
        const char *line = out + guest->parsed;
        cJSON *message = json_parse_bytes(line, (size_t)(end - line), NULL);
        if (rpc_kind_of(message) == RPC_INVALID)
            check_fail("this is not a message:\n%s", line);
        json_push(guest->heard, message);
        guest->parsed = (size_t)(end + 1 - out);
    }
    return guest->heard;
}

const cJSON *guest_peek(struct guest *guest, int id)
{
    JSON_EACH (message, guest_heard(guest))
        if (json_long(message, "id", 0) == id)
            return message;
    return NULL;
}

static void keep_waiting(const struct guest *guest, int64_t *since, const char *wanted)
{
    if (guest->program->ended || !check_patient(since))
        check_fail("expected %s\n--- stderr\n%s\n--- stdout\n%.9000s", wanted, guest->program->err,
                   guest->program->out);
}

const cJSON *(guest_response)(struct guest *guest, int id)
{
    for (int64_t since = 0; !guest_peek(guest, id);)
        keep_waiting(guest, &since, "a response");
    return guest_peek(guest, id);
}

const cJSON *(guest_result)(struct guest *guest, int id)
{
    const cJSON *response = (guest_response)(guest, id);
    if (!json_get(response, "result"))
        check_fail("expected a result, but got %s", json_print(response));
    return json_get(response, "result");
}

const char *(guest_answer)(struct guest *guest, int id)
{
    const cJSON *result = (guest_result)(guest, id);
    const char *text = json_text_or(json_first(json_get(result, "content")), "text", "");
    if (json_true(result, "isError") !=
        (text_starts(text, "Not done: ") || text_starts(text, "Failed: ")))
        check_fail("isError is wrong in %s", json_print(result));
    return text;
}

const cJSON *(guest_notified)(struct guest *guest, const char *method, int number)
{
    for (int64_t since = 0;; keep_waiting(guest, &since, method)) {
        int count = 0;
        JSON_EACH (message, guest_heard(guest))
            if (text_same(json_text(message, "method"), method) && ++count == number)
                return json_get(message, "params");
    }
}

const cJSON *guest_expect_error(struct guest *guest, int id, int code, const char *part)
{
    const cJSON *response = (guest_response)(guest, id), *error = json_get(response, "error");
    if (json_long(error, "code", 0) != code || !strstr(json_text_or(error, "message", ""), part))
        check_fail("expected error %d with \"%s\", but got %s", code, part, json_print(response));
    return error;
}

const char *guest_names(struct guest *guest, const char *list)
{
    AUTO_FREE char *method = xformat("%s/list", list);
    AUTO_BUF struct buf names = {0};
    const cJSON *result = (guest_result)(guest, guest_send(guest, method, "{}"));
    JSON_EACH (entry, json_get(result, list))
        buf_join(&names, " ", json_text(entry, "name"));
    return sandbox_format(guest->program->box, "%s", buf_text(&names));
}

void expect_sockets(struct sandbox *box, size_t count)
{
    const char *pattern = sandbox_format(box, "%s/run/*.sock", box->levi_home);
    for (int64_t since = 0;;) {
        glob_t found = {0};
        size_t now = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
        globfree(&found);
        if (now == count)
            return;
        if (!check_patient(&since))
            check_fail("expected %zu sockets, but there are %zu", count, now);
    }
}
