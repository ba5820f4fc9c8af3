#include "core/store/backlog.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>

#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "tests/cli/asking.h"
#include "tests/panels/talk.h"
#include "tests/support/guest.h"
#include "tests/support/locks.h"
#include "tests/support/served.h"

enum { LARGE = 600 << 10 };

static void set(void *flag)
{
    *(bool *)flag = true;
}

static struct sandbox *open_listening(void)
{
    static bool poked;
    struct sandbox *box = sandbox_open();
    levi_ok(box, "list", "maps");
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
    peers_listen(set, &poked);
    db_run("INSERT INTO state VALUES('log', '')");
    return box;
}

static pthread_t last_writer;

static void append(void *text)
{
    last_writer = pthread_self();
    db_run("UPDATE state SET value = value || ? WHERE key = 'log'", DB_TEXT(text));
}

#define LOG "SELECT value FROM state WHERE key = 'log'"

Test(backlog, what_was_put_off_comes_before_any_later_write)
{
    AUTO_BOX struct sandbox *box = open_listening();
    sqlite3 *other = sandbox_lock_store(box);
    backlog_post(append, NULL, (char[]){"a"}, 0);
    backlog_post(append, NULL, (char[]){"b"}, LARGE);
    backlog_post(append, NULL, (char[]){"c"}, 0);
    sqlite3_close(other);
    append((char[]){"d"});
    backlog_post(append, NULL, (char[]){"e"}, LARGE);
    db_close();
    expect_rows(box, LOG, "abcde");
    cr_assert_null(db_trouble());
}

Test(backlog, a_large_write_is_made_off_the_loop_before_those_who_wait)
{
    AUTO_BOX struct sandbox *box = open_listening();
    bool resumed = false, left = false;
    cr_assert_not(backlog_wait(set, &resumed));
    backlog_post(append, NULL, (char[]){"a"}, LARGE);
    cr_assert(backlog_wait(set, &left));
    cr_assert(backlog_wait(set, &resumed));
    backlog_leave(&left);
    loop_run(&resumed);
    expect_same(sandbox_query(box, LOG), "a");
    cr_assert_not(pthread_equal(last_writer, pthread_self()));
    cr_assert_not(left);
    db_close();
}

Test(backlog, the_hud_goes_on_while_another_process_writes)
{
    AT_THE_DESK;
    int chat = mock_say_paused(box->mock, "First half", " and the rest.");
    sqlite3 *other = sandbox_lock_store(box);
    submit(hud, "A question");
    type(hud, "More typing");
    expect_text(hud, "› More typing");
    cr_assert_eq(mock_chats(box->mock), 0);
    sqlite3_close(other);
    expect_text(hud, "First half");
    expect_rows(box, "SELECT text, conversation FROM inputs", "A question|1");

    other = sandbox_lock_store(box);
    mock_release(box->mock, chat);
    expect_text(hud, "and the rest.");
    type(hud, " still");
    expect_text(hud, "› More typing still");
    sqlite3_close(other);
    expect_journalled(box, "More typing still");
    expect_rows(box, "SELECT text FROM words", "a question\nfirst half and the rest.");
    expect_rows(box, "SELECT status FROM runs", "done");
    expect_no_text(hud, "not being kept");
}

static struct served *serve(struct sandbox *box)
{
    add_persona(box, "prompt: Hi");
    struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:p");
    return served;
}

static struct answer *say(struct served *served, const char *message)
{
    return served_open(
        served, .path = "/leviathan/chat",
        .body = sandbox_format(served->box, "{\"persona\": \"p\", \"message\": \"%s\"}", message));
}

Test(backlog, the_server_reads_while_another_process_writes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    mock_say(box->mock, "Hello.");
    sqlite3 *other = sandbox_lock_store(box);
    struct answer *gone = say(served, "Never mind"), *waiting = say(served, "Hi");
    expect_status(served_get(served, "/v1/models"), 200);
    answer_leave(gone);
    for (int i = 0; i < 3; i++)
        expect_status(served_get(served, "/v1/models"), 200);
    cr_assert_not(answer_poll(waiting));
    sqlite3_close(other);
    expect_same(json_text(expect_status(answer_wait(waiting), 200), "reply"), "Hello.");
    expect_rows(box, "SELECT text FROM words", "hi\nhello.");
}

/* The other writer sends no poke, as if that were still on its way. */
static void expect_refused_after(const char *change, int status)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    sqlite3 *other = sandbox_lock_store(box);
    struct answer *waiting = say(served, "Hi");
    for (int i = 0; i < 3; i++)
        expect_status(served_get(served, "/v1/models"), 200);
    cr_assert_eq(sqlite3_exec(other, sandbox_format(box, "%s; COMMIT", change), NULL, NULL, NULL),
                 SQLITE_OK);
    sqlite3_close(other);
    expect_status(answer_wait(waiting), status);
    expect_rows(box, "SELECT count(*) FROM runs", "0");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(backlog, a_request_that_waited_for_its_key_to_be_revoked_is_refused)
{
    expect_refused_after("UPDATE app_keys SET app = NULL, hash = NULL", 401);
}

Test(backlog, a_request_that_waited_for_a_restore_is_refused)
{
    expect_refused_after("INSERT OR REPLACE INTO state VALUES('" DB_LINEAGE "', 7)", 503);
}

Test(backlog, calls_that_are_sent_together_begin_in_order)
{
    enum { CALLS = 40, LONG_EVERY = 10 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "memory");
    int last = 0;
    for (int i = 1; i <= CALLS; i++)
        last = guest_send_call(guest, "acquire",
                               sandbox_format(box, "{\"key\": \"k\", \"text\": \"%d%*s\"}", i,
                                              i % LONG_EVERY == 1 ? LARGE : 0, ""));
    for (int i = 1; i <= CALLS; i++)
        expect_contains(guest_answer(guest, last - CALLS + i),
                        sandbox_format(box, "Kept as version %d of", i));
}

Test(backlog, large_messages_are_stored_whole_or_not_at_all)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    const char *large = sandbox_format(box, "Start%*sénd", 3 * LARGE, "");
    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\": \"no\"}"});
    expect_status(answer_wait(say(served, large)), 502);
    expect_rows(box, "SELECT status FROM runs", "failed");
    expect_rows(box, "SELECT count(*) FROM conversations UNION SELECT count(*) FROM messages", "0");

    mock_say(box->mock, large);
    const cJSON *answer = expect_status(answer_wait(say(served, large)), 200);
    cr_assert(!strcmp(json_text(answer, "reply"), large));
    cr_assert(!strcmp(mock_user_text(mock_chat(box->mock, 2)), large));
    const char *row = sandbox_format(box, "complete|%d|1", 3 * LARGE + 8);
    expect_same(sandbox_query(box, "SELECT body ->> 'status', length(body ->> '$.parts[0].text'),"
                                   " text = lower(body ->> '$.parts[0].text')"
                                   " FROM messages JOIN words ON message = id"),
                sandbox_format(box, "%s\n%s", row, row));

    mock_say(box->mock, "Again.");
    const char *next = sandbox_format(box, "{\"conversation\": %ld, \"message\": \"More\"}",
                                      json_long(answer, "conversation", 0));
    expect_status(served_post(served, "/leviathan/chat", next), 200);
    size_t resent = 0;
    JSON_EACH (message, json_get(mock_chat(box->mock, 3)->json, "messages"))
        resent += text_same(json_text(message, "content"), large);
    cr_assert_eq(resent, 2);
}

Test(backlog, a_large_reply_under_way_is_kept_in_slices)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    AUTO_BUF struct buf text = {0};
    while (text.length < LARGE)
        buf_put(&text, "日");
    int chat = mock_say_paused(box->mock, text.data, "End");
    struct answer *answer = say(served, "Hi");
    expect_rows(box, "SELECT sum(length(text)), count(*) > 2, max(trim(text, '日')) FROM chunks",
                sandbox_format(box, "%d|1|", LARGE / 3));
    mock_release(box->mock, chat);
    expect_status(answer_wait(answer), 200);
    expect_rows(box, "SELECT count(*) FROM chunks", "0");
}

Test(backlog, a_large_reply_that_is_cancelled_is_kept)
{
    AT_THE_DESK;
    mock_say_paused(box->mock, sandbox_format(box, "So%*s\n\nfar", LARGE, ""), "never");
    submit(hud, "Go on");
    expect_text(hud, "far");
    press(hud, "ctrl+c");
    expect_rows(box, "SELECT status FROM runs", "cancelled");
    expect_same(sandbox_query(box, "SELECT body ->> 'problem', length(body ->> '$.parts[0].text'),"
                                   " (SELECT count(*) FROM chunks) FROM messages WHERE id = 2"),
                sandbox_format(box, "cancelled|%d|0", LARGE + 7));
}

Test(backlog, a_conversation_with_a_large_message_opens_and_goes_on)
{
    AT_THE_DESK;
    const char *large = sandbox_format(box, "%*s", 2 * LARGE, "");
    sandbox_write(box, "wide.gif", sandbox_format(box, "GIF89a%s", large));
    mock_say(box->mock, "Truly.");
    levi_ok(box, "ask", "--file", "wide.gif", "Look");
    press(hud, "f8");
    expect_text(hud, "Look");
    press(hud, "enter");
    expect_text(hud, "Truly.");
    expect_text(hud, "@wide.gif, an image");
    exchange(box, hud, "And now?", "The same.");
    expect_rows(box, "SELECT group_concat(parent) FROM messages", "0,1,2,3");
    cr_assert_gt(strlen(sent(box, 2)), strlen(large));
}

Test(backlog, a_message_that_waits_when_the_link_drops_stays_as_unsent_text)
{
    AT_THE_DESK;
    sqlite3 *other = sandbox_lock_store(box);
    submit(hud, "A question");
    type(hud, "More");
    expect_text(hud, "› More");
    hud_hang_up(hud);
    sqlite3_close(other);
    hud_wait(hud);
    expect_contains(sandbox_query(box, "SELECT data FROM journal UNION SELECT body FROM messages"),
                    "More");
    expect_contains(sandbox_query(box, "SELECT data FROM journal UNION SELECT body FROM messages"),
                    "A question");
}

Test(backlog, a_large_reply_that_waits_when_the_link_drops_is_kept_and_paid_for)
{
    AT_THE_DESK;
    int chat = mock_say_paused(box->mock, "So", sandbox_format(box, "%*s\n\nfar", LARGE, ""));
    submit(hud, "Go on");
    expect_rows(box, "SELECT text FROM chunks", "So");
    sqlite3 *other = sandbox_lock_store(box);
    mock_release(box->mock, chat);
    expect_text(hud, "far");
    hud_hang_up(hud);
    sqlite3_close(other);
    hud_wait(hud);
    expect_same(sandbox_query(box, "SELECT length(body ->> '$.parts[0].text'),"
                                   " (SELECT count(ended) FROM runs),"
                                   " (SELECT count(*) FROM spend WHERE tokens)"
                                   " FROM messages WHERE id = 2"),
                sandbox_format(box, "%d|1|1", LARGE + 7));
}

Test(backlog, a_large_message_that_finds_no_room_is_told_of_and_stored_later)
{
    AT_THE_DESK;
    exchange(box, hud, "First", "One.");
    sandbox_query(box, "CREATE TRIGGER full BEFORE UPDATE ON messages"
                       " BEGIN SELECT raise(ABORT, 'no room'); END");
    int chat = mock_say_paused(box->mock, "Reading", " it.");
    paste(hud, sandbox_format(box, "Large%*s.", LARGE, ""));
    press(hud, "enter");
    expect_wrapped(hud, "the conversation is not being kept");
    expect_text(hud, "Reading");
    sandbox_query(box, "DROP TRIGGER full");
    mock_release(box->mock, chat);
    expect_idle(box);
    const char *kept = levi_ok(box, "export", "conversation", "1", "--as", "markdown");
    cr_assert_gt(strlen(kept), LARGE);
    expect_contains(kept, "Reading it.");
}

/* The disk has room for small messages only. */
static void fill_disk(struct sandbox *box)
{
    for (const char *const *write = WORDS("INSERT", "UPDATE"); *write; write++)
        sandbox_query(box, sandbox_format(box,
                                          "CREATE TRIGGER full_%s BEFORE %s ON messages"
                                          " WHEN length(new.body) > 100000"
                                          " BEGIN SELECT raise(ABORT, 'no room'); END",
                                          *write, *write));
}

static void expect_stored_once_there_is_room(struct sandbox *box, struct hud *hud, int message)
{
    expect_wrapped(hud, "the conversation is not being kept");
    expect_idle(box);
    exchange(box, hud, "Still full", "Small.");
    expect_rows(box, "SELECT text FROM words WHERE message > 2", "still full\nsmall.");
    sandbox_query(box, "DROP TRIGGER full_INSERT");
    sandbox_query(box, "DROP TRIGGER full_UPDATE");
    exchange(box, hud, "Room now", "Good.");
    expect_same(sandbox_query(box, "SELECT group_concat(parent) FROM messages"), "0,1,2,3,4,5");
    expect_same(sandbox_query(box, "SELECT id, length(body ->> '$.parts[0].text')"
                                   " FROM messages WHERE length(body) > 100000"),
                sandbox_format(box, "%d|%d", message, LARGE + 7));
}

Test(backlog, a_large_reply_that_finds_no_room_is_stored_later)
{
    AT_THE_DESK;
    fill_disk(box);
    exchange(box, hud, "Go on", sandbox_format(box, "So%*s\n\nfar", LARGE, ""));
    expect_stored_once_there_is_room(box, hud, 2);
}

Test(backlog, a_large_cancelled_reply_that_finds_no_room_is_stored_later)
{
    AT_THE_DESK;
    fill_disk(box);
    mock_say_paused(box->mock, sandbox_format(box, "So%*s\n\nfar", LARGE, ""), "never");
    submit(hud, "Go on");
    expect_text(hud, "far");
    press(hud, "ctrl+c");
    expect_stored_once_there_is_room(box, hud, 2);
}

Test(backlog, a_large_message_that_finds_no_room_keeps_nothing_else_out)
{
    AT_THE_DESK;
    fill_disk(box);
    mock_say(box->mock, "Read.");
    paste(hud, sandbox_format(box, "Large.%*s.", LARGE, ""));
    press(hud, "enter");
    expect_text(hud, "Read.");
    expect_stored_once_there_is_room(box, hud, 1);
}

Test(backlog, a_large_write_that_fails_as_the_hud_ends_is_told_of)
{
    AT_THE_DESK;
    sandbox_query(box, "CREATE TRIGGER slow BEFORE UPDATE ON messages BEGIN"
                       " SELECT raise(ABORT, 'snagged') FROM (WITH RECURSIVE n(i) AS (SELECT 1"
                       " UNION ALL SELECT i + 1 FROM n WHERE i < 4e6) SELECT max(i) FROM n); END");
    mock_say_paused(box->mock, sandbox_format(box, "So%*s\n\nfar", LARGE, ""), "never");
    submit(hud, "Go on");
    expect_text(hud, "far");
    press(hud, "ctrl+c");
    expect_text(hud, "cancelled");
    press(hud, "ctrl+q");
    int status = hud_wait(hud);
    expect_bytes(hud, "snagged");
    /* Unless the write ended first, and the HUD itself showed the failure. */
    cr_assert_eq(status, hud_count(hud, "levi: the conversation is not being kept"));
}

static void fail_to_write(void *begun)
{
    *(atomic_bool *)begun = true;
    db_run("INSERT INTO state VALUES('log', 'twice')");
}

Test(backlog, a_flush_tells_of_the_failure_of_a_write_on_its_errand)
{
    AUTO_BOX struct sandbox *box = open_listening();
    static atomic_bool begun;
    bool served = false;
    struct timer after = {0};
    backlog_post(fail_to_write, NULL, &begun, LARGE);
    timer_start(&after, 0, set, &served);
    loop_run(&served);
    backlog_flush();
    cr_assert(begun);
    expect_contains(db_trouble(), "UNIQUE");
    expect_rows(box, "SELECT length(value) FROM state WHERE key = 'log'", "0");
    db_close();
}
