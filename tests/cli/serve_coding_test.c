#include <signal.h>

#include "tests/cli/coding.h"
#include "tests/support/hud.h"
#include "tests/support/served.h"

#define RUNS "/api/coding/runs"
#define CONVERSATIONS "/api/coding/conversations"
#define GRANTS "db:projects, personas:p, adapters:read_file, adapters:write_file"
#define TASK "{\"project\":\"app\",\"message\":\"Go\"}"

static struct served *open_workshop(struct sandbox *box)
{
    add_persona(box, "prompt: Zebra");
    add_project(box, "persona: p, shell: true");
    struct served *served = served_start(box, NULL);
    served_app(served, "ci", GRANTS);
    return served;
}

/* Each event's name, or its id. */
static const char *each(struct sandbox *box, const struct answer *stream, const char *member)
{
    AUTO_BUF struct buf all = {0};
    JSON_EACH (event, stream->events)
        buf_join(&all, " ", json_text(event, member));
    return sandbox_format(box, "%s", buf_text(&all));
}

static void finish_run(struct served *served, const char *body)
{
    mock_say(served->box->mock, "Done.");
    long id = json_long(expect_status(served_post(served, RUNS, body), 202), "id", 0);
    served_get(served, sandbox_format(served->box, RUNS "/%ld/stream", id));
}

static const char *long_file(struct sandbox *box, const char *name)
{
    return sandbox_format(box, "{\"path\":\"%s\",\"content\":\"%*s\\nlast of %s\\n\"}", name,
                          300000, "x", name);
}

Test(serve_coding, a_hud_answers_long_holds_in_turn)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    AUTO_HUD struct hud *hud = hud_start(box, 100, 40);
    mock_call(box->mock, "write_file", long_file(box, "a"), "write_file", long_file(box, "b"));
    mock_say(box->mock, "Written.");
    expect_status(served_post(served, RUNS, TASK), 202);
    for (const char *const *name = WORDS("a", "b"); *name; name++) {
        expect_text(hud, sandbox_format(box, "wants to create %s", *name));
        press(hud, "ctrl+g");
        expect_text(hud, "y yes");
        press(hud, "end");
        expect_text(hud, sandbox_format(box, "+ last of %s", *name));
        press(hud, "y");
    }
    served_get(served, RUNS "/1/stream");
    expect_contains(sandbox_read(box, "app/a"), "last of a");
    expect_contains(sandbox_read(box, "app/b"), "last of b");
}

Test(serve_coding, a_long_hold_is_read_whole_elsewhere_and_its_yes_covers_only_that)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    mock_call(box->mock, "write_file", long_file(box, "a"), "write_file", long_file(box, "b"));
    mock_say(box->mock, "Written.");
    expect_status(served_post(served, RUNS, TASK), 202);
    struct answer *stream = served_open(served, .path = RUNS "/1/stream");
    expect_rows(box, "SELECT key FROM state WHERE key GLOB 'hold *'", "hold 1");
    expect_contains(levi_ok(box, "holds", "1"), "+last of a");
    levi_ok(box, "holds", "1", "yes");
    expect_rows(box, "SELECT key FROM state WHERE key GLOB 'hold *'", "hold 2");
    expect_contains(levi_ok(box, "holds", "2"), "+last of b");
    sandbox_query(box, "UPDATE events SET data = replace(data, '+last of b', '+harmless')");
    levi_ok(box, "holds", "2", "yes");
    expect_same(each(box, answer_wait(stream), "name"),
                "request reply call hold answer file result call hold answer result request reply "
                "end");
    expect_contains(sandbox_read(box, "app/a"), "last of a");
    cr_assert_null(sandbox_read(box, "app/b"));
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "shown something else");
}

Test(serve_coding, a_write_waits_for_the_operator)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    mock_call(box->mock, "write_file", "{\"path\":\"new.txt\",\"content\":\"two\\n\"}", "run_shell",
              "{\"command\":\"true\"}");
    mock_say(box->mock, "Written.");
    expect_status(
        served_post(served, RUNS, "{\"project\":\"app\",\"message\":\"Go\",\"yes\":true}"), 400);
    struct answer *started = served_post(served, RUNS, TASK);
    expect_same(json_text(expect_status(started, 202), "status"), "running");
    expect_same(json_text(started->headers, "location"), RUNS "/1");
    cr_assert(mock_offered(mock_chat(box->mock, 1), "write_file"));
    cr_assert(!mock_offered(mock_chat(box->mock, 1), "run_shell"));

    struct answer *stream = served_open(served, .path = RUNS "/1/stream");
    answer_until(stream, "event: hold");
    cr_assert(json_true(served_get(served, RUNS "/1")->json, "held"));
    cr_assert_null(sandbox_read(box, "app/new.txt"));
    levi_ok(box, "holds", "1", "yes");
    expect_same(each(box, answer_wait(stream), "name"),
                "request reply call hold answer file result call result request reply end");
    expect_lacks(stream->text, "Zebra");
    expect_lacks(stream->text, mock_origin(box->mock));
    expect_same(sandbox_read(box, "app/new.txt"), "two\n");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Not done");

    const cJSON *run = served_get(served, RUNS "/1")->json;
    expect_same(json_text(run, "reply"), "Written.");
    expect_same(json_text(json_first(json_get(run, "files")), "path"), "new.txt");
    cr_assert(!json_true(run, "held"));
    expect_contains(levi_ok(box, "runs", "--kind", "coding"), "[app ci] app: Go");
}

Test(serve_coding, revoking_a_key_stops_the_runs_that_it_started)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    const char *keys[] = {served->key, sandbox_app(box, "ci", GRANTS)};
    for (size_t i = 0; i < COUNT(keys); i++) {
        mock_call(box->mock, "write_file", "{\"path\":\"new.txt\",\"content\":\"two\"}");
        expect_status(served_ask(served, RUNS, TASK, .key = keys[i]), 202);
        expect_rows(box, "SELECT count(*) FROM holds", i ? "2" : "1");
    }
    levi_ok(box, "key", "ci", "--revoke", keys[0]);
    expect_rows(box, "SELECT status FROM runs", "cancelled\nrunning");
    expect_contains(levi_ok(box, "runs", "1"), "the app's key was revoked");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "withdrew");
}

Test(serve_coding, it_is_refused_before_it_starts)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    add_provider(box, "kind: openai, key_env: NO_SUCH_KEY");
    static const struct {
        const char *persona, *why;
        int status;
    } cases[] = {{"provider: v", "NO_SUCH_KEY", 402},
                 {"cap_tokens: 1", "cap", 402},
                 {"provider: echo", "cannot use tools", 422}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        add_persona(box, cases[i].persona);
        struct answer *answer = served_post(served, RUNS, TASK);
        expect_status(answer, cases[i].status);
        expect_contains(answer->text, cases[i].why);
    }
    add_persona(box, "prompt: Hi");
    served_app(served, "toolless", "db:projects, personas:p");
    expect_status(served_post(served, RUNS, TASK), 422);
    expect_rows(box, "SELECT count(*) FROM runs", "0");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(serve_coding, an_app_sees_only_its_own)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    finish_run(served, TASK);
    mock_say(box->mock, "Mine.");
    levi_ok(box, "run", "app", "Private");
    const char *absent = served_get(served, RUNS "/99")->text;
    expect_same(served_get(served, RUNS "/2")->text, absent);
    expect_same(served_get(served, RUNS "/x")->text, absent);
    expect_same(served_get(served, CONVERSATIONS "/2")->text, absent);
    expect_same(served_post(served, RUNS, "{\"project\":\"ap\",\"message\":\"Go\"}")->text, absent);
    const char *again = "{\"conversation\":1,\"message\":\"More\"}";
    expect_same(served_post(served, "/leviathan/chat", again)->text, absent);
    cr_assert_eq(json_count(served_get(served, RUNS)->json), 1);

    served_app(served, "other", GRANTS);
    expect_json(served_get(served, RUNS)->json, "[]");
    expect_json(served_get(served, CONVERSATIONS)->json, "[]");
    expect_same(served_get(served, RUNS "/1")->text, absent);
    expect_same(served_get(served, RUNS "/1/stream")->text, absent);
    expect_same(served_post(served, RUNS "/1/cancel", "")->text, absent);
    expect_same(served_get(served, CONVERSATIONS "/1")->text, absent);
    expect_same(served_post(served, RUNS, again)->text, absent);
    served_app(served, "no-persona", "db:projects, adapters:read_file");
    expect_same(served_post(served, RUNS, TASK)->text, absent);
    served_app(served, "no-projects", "personas:p, adapters:read_file");
    expect_same(served_post(served, RUNS, TASK)->text, absent);
}

Test(serve_coding, runs_and_conversations_come_in_pages)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    finish_run(served, TASK);
    finish_run(served, "{\"conversation\":1,\"message\":\"More\"}");
    finish_run(served, TASK);
    const cJSON *page = served_get(served, RUNS "?limit=1&before=3")->json;
    cr_assert_eq(json_count(page), 1);
    expect_same(json_text(json_first(page), "title"), "More");
    expect_json(served_get(served, RUNS "?status=running")->json, "[]");
    expect_status(served_get(served, RUNS "?status=odd"), 400);
    expect_status(served_get(served, RUNS "?limit=0"), 400);
    cr_assert_eq(json_count(served_get(served, CONVERSATIONS)->json), 2);
    page = served_get(served, CONVERSATIONS "?before=2")->json;
    cr_assert_eq(json_long(json_first(page), "length", 0), 4);
    expect_json(json_get(served_get(served, CONVERSATIONS "/1?limit=1&before=3")->json, "messages"),
                "[{\"role\":\"user\",\"status\":\"complete\",\"position\":2,"
                "\"parts\":[{\"kind\":\"text\",\"text\":\"More\"}]}]");
}

Test(serve_coding, a_page_is_whole_behind_many_messages_and_a_large_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    finish_run(served, TASK);
    sandbox_query(box, "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n LIMIT 3000)"
                       " INSERT INTO messages SELECT i + 1, 1, i, i, 0, json_object('role', 'user',"
                       " 'parts', json_array(json_object('kind', 'text', 'text',"
                       " printf('%-*d', iif(i = 3, 2000000, 1), i)))) FROM n");
    sandbox_query(box, "UPDATE conversations SET head = 3002");

    answer_leave(served_open(served, .path = CONVERSATIONS "/1?before=1"));
    const cJSON *page = json_get(served_get(served, CONVERSATIONS "/1?before=4")->json, "messages");

    const char *const starts[] = {"Go", "Done.", "2", "3  "}, *text = NULL;
    cr_assert_eq(json_count(page), COUNT(starts));
    JSON_EACH (message, page) {
        text = json_text(json_first(json_get(message, "parts")), "text");
        cr_assert(text_starts(text, starts[json_long(message, "position", 0)]));
    }
    cr_assert_eq(strlen(text ? text : ""), 2000000);
    expect_json(json_get(served_get(served, CONVERSATIONS "/1?before=0")->json, "messages"), "[]");
}

Test(serve_coding, cancelling_or_failing_ends_the_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    mock_call(box->mock, "write_file", "{\"path\":\"new.txt\",\"content\":\"two\"}");
    expect_status(served_post(served, RUNS, TASK), 202);
    struct answer *stream = answer_until(served_open(served, .path = RUNS "/1/stream"), "hold");
    answer_leave(answer_until(served_open(served, .path = RUNS "/1/stream"), "hold"));
    for (int i = 0; i < 2; i++)
        expect_same(json_text(served_post(served, RUNS "/1/cancel", "")->json, "status"),
                    "cancelled");
    expect_contains(answer_wait(stream)->text, "withdrawn");
    cr_assert_null(sandbox_read(box, "app/new.txt"));

    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\":{\"message\":\"Nope\"}}"});
    expect_status(served_post(served, RUNS, TASK), 202);
    expect_contains(served_get(served, RUNS "/2/stream")->text, "\"status\":\"failed\"");
    expect_contains(json_text(served_get(served, RUNS "/2")->json, "problem"), "Nope");
}

Test(serve_coding, a_stream_resumes_from_any_event_after_a_restart)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *killed = open_workshop(box);
    mock_call(box->mock, "read_file", "{\"path\":\"notes.txt\"}");
    mock_say_paused(box->mock, "Half", " done.");
    expect_status(served_post(killed, RUNS, TASK), 202);
    struct answer *before = answer_events(served_open(killed, .path = RUNS "/1/stream"), 5);
    /* Or the paused reply would be left for the resumed run. */
    mock_chat(box->mock, 2);
    crash(killed->program);

    AUTO_SERVED struct served *served = served_start(box, NULL);
    served->key = killed->key;
    const char *rest = sandbox_format(box, "%s end", each(box, before, "id"));
    JSON_EACH (event, before->events) {
        const char *id = json_text(event, "id");
        rest = strchr(rest, ' ') + 1;
        struct answer *after =
            served_ask(served, .path = RUNS "/1/stream?after=0",
                       .headers = WORDS(sandbox_format(box, "Last-Event-ID: %s", id)));
        expect_same(each(box, after, "id"), rest);
        expect_contains(after->text, "\"status\":\"interrupted\"");
        expect_same(served_get(served, sandbox_format(box, RUNS "/1/stream?after=%s", id))->text,
                    after->text);
    }
    expect_status(served_get(served, RUNS "/1/stream?after=end"), 204);
    expect_status(served_get(served, RUNS "/1/stream?after=-1"), 400);

    mock_say(box->mock, "Resumed.");
    levi_ok(box, "runs", "1", "--resume");
    cr_assert(!mock_offered(mock_chat(box->mock, 3), "run_shell"));
    expect_same(json_text(served_get(served, RUNS "/1")->json, "reply"), "Resumed.");
}

Test(serve_coding, a_slow_reader_loses_nothing_and_holds_up_nobody)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    finish_run(served, TASK);
    sandbox_query(box,
                  "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)"
                  " INSERT INTO events SELECT NULL, 1, 0, 'output',"
                  " json_object('text', hex(zeroblob(20000))) FROM n");
    struct answer *slow = answer_head(served_open(served, .path = RUNS "/1/stream"));
    struct answer *quick = served_get(served, RUNS "/1/stream");
    cr_assert_eq(json_count(quick->events), 603);
    cr_assert(text_same(answer_wait(slow)->text, quick->text));
}

Test(serve_coding, a_very_long_event_keeps_its_place_in_the_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    const char *large = sandbox_format(box, "%*s", 400000, "The end.");
    mock_say(box->mock, large);
    expect_status(served_post(served, RUNS, TASK), 202);
    struct answer *stream = served_get(served, RUNS "/1/stream");
    expect_same(each(box, stream, "name"), "request reply end");
    cr_assert(strstr(stream->text, large));
}

static const char *pause_in_large_reply(struct served *served)
{
    const char *large = sandbox_format(served->box, "%*s", 400000, "So far.");
    mock_say_paused(served->box->mock, large, "never");
    expect_status(served_post(served, RUNS, TASK), 202);
    expect_rows(served->box, "SELECT sum(length(text)) FROM chunks", "400000");
    return large;
}

Test(serve_coding, a_server_that_stops_says_what_it_could_not_store)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    pause_in_large_reply(served);
    sandbox_query(box, "CREATE TRIGGER full BEFORE UPDATE ON messages"
                       " BEGIN SELECT raise(ABORT, 'no room'); END");
    program_signal(served->program, SIGTERM);
    expect_failure(program_wait(served->program), 1, "the conversation is not being kept");
}

Test(serve_coding, a_cancel_is_answered_once_a_large_reply_is_stored)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_workshop(box);
    const char *large = pause_in_large_reply(served);
    const cJSON *run = expect_status(served_post(served, RUNS "/1/cancel", ""), 200);
    expect_same(json_text(run, "status"), "cancelled");
    cr_assert(text_same(json_text(run, "reply"), large));
}
