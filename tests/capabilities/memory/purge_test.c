#include <signal.h>
#include <sqlite3.h>

#include "core/chat/run.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "tests/capabilities/memory/remember.h"
#include "tests/support/dice.h"
#include "tests/support/guest.h"
#include "tests/support/locks.h"
#include "tests/support/served.h"

#define BOX AUTO_BOX struct sandbox *box = remember_open()
#define SECRET                                                                                     \
    "Quokka says \"zebra\\7731\" in Köln,\nthen hums wombat tunes/ditties all through the night."
#define PLAIN "The quokka code is zebra-7731"

static void expect_gone(struct sandbox *box)
{
    for (const char *const *word = WORDS("quokka", "zebra", "wombat", "ditties"); *word; word++)
        expect_no_trace(box, *word);
    expect_sound(box);
}

static void ask_with(struct sandbox *box, const char *said, const char *tool, const char *arguments,
                     const char *reply)
{
    mock_call(box->mock, tool, arguments);
    mock_say(box->mock, reply);
    levi_ok(box, "ask", "-p", "ada", "--yes", said);
}

static void purge_everywhere(struct sandbox *box)
{
    ask_with(box, "Please do be so very kind as to remember all of this for me: " SECRET, "acquire",
             remember_arguments(box, "k", SECRET), "I have " SECRET);
    ask_with(box, "Again.", "acquire",
             "{\"key\": \"k\", \"text\": \"\\u0051uokka, second edition\"}", "Done.");
    ask_with(box, "What was it?", "recall", "{}", "It said: hums wombat tunes/ditties.");
    mock_say(box->mock, "Odd.");
    levi_ok(box, "ask", "-p", "bob", "Unrelated, but QUOKKA, SECOND EDITION it is.");
    cr_assert(remember_has_trace(box, "wombat"));

    const char *answer = expect_ok(on_key(box, "purge-memory", "k"));

    expect_contains(answer, "Erased 2 versions");
    expect_contains(answer, "cannot reach: backups");
    expect_gone(box);
    expect_contains(levi_ok(box, "export", "conversation", "4"), "Unrelated, but [purged] it is.");
    expect_contains(levi_ok(box, "export", "conversation", "1"), "for me: [purged]");
}

Test(purge, leaves_no_byte_of_any_version_or_copy)
{
    BOX;
    purge_everywhere(box);
}

Test(purge, does_the_same_in_a_shared_folder)
{
    BOX;
    expect_ok(sandbox_shell(box, "touch $LEVI_HOME/shared"));
    purge_everywhere(box);
}

Test(purge, leaves_a_tombstone_of_hashes)
{
#define ABC "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
#define FOX "d7a8fbb307d7809469ca9abcb0082e4f8d5651e46d3cdb762d02d0bf37c9e592"
    BOX;
    acquire(box, "abc", "4711");
    acquire(box, "abc", "The quick brown fox jumps over the lazy dog");
    expect_contains(expect_ok(on_key(box, "purge-memory", "abc")), FOX);
    expect_rows(box, "SELECT key, author, hashes FROM tombstones", ABC "|ada|[null,\"" FOX "\"]");
    expect_failure(on_key(box, "recall", "abc"), 1, FOX);
    expect_failure(on_key(box, "purge-memory", "abc"), 1, "was purged");
    expect_contains(acquire(box, "abc", "Anew."), "version 1");
    expect_ok(on_key(box, "purge-memory", "abc"));
    expect_failure(on_key(box, "recall", "abc"), 1, "too short to keep a hash of");
}

Test(purge, a_restore_says_that_it_undoes_one)
{
    BOX;
    acquire(box, "k", PLAIN);
    levi_ok(box, "backup", "before.db");
    expect_ok(on_key(box, "purge-memory", "k"));
    levi_ok(box, "backup", "after.db");
    expect_lacks(levi(box, "restore", "after.db")->err, "purge");
    expect_failure(levi(box, "restore", "before.db"), 0, "older than 1 purge of");
}

Test(purge, by_the_persona_itself_is_not_sent_again)
{
    BOX;
    mock_call(box->mock, "acquire", remember_arguments(box, "k", PLAIN));
    mock_call(box->mock, "recall", "{}", "purge-memory", "{\"key\": \"k\"}");
    mock_say(box->mock, "Forgotten.");
    expect_contains(levi_ok(box, "ask", "-p", "ada", "--yes", PLAIN), "Forgotten.");
    expect_contains(tool_result(box, 3), "Erased 1 version");
    expect_lacks(sent(box, 3), "zebra");
    expect_gone(box);
}

Test(purge, takes_what_a_paraphrase_shares_with_the_text)
{
    BOX;
    ask_with(box, "Remember that my door code is 918273, thanks.", "acquire",
             remember_arguments(box, "door", "The user's door code is 918273"), "Kept.");
    expect_ok(on_key(box, "purge-memory", "door"));
    expect_no_trace(box, "918273");
}

Test(purge, of_a_short_text_spares_what_only_looks_like_it)
{
    BOX;
    ask_with(box, "Keep cat, in the category of pets.", "acquire",
             remember_arguments(box, "pet", "cat"), "Kept.");
    mock_say(box->mock, "Nice.");
    levi_ok(box, "ask", "-p", "ada", "I saw a cat.");
    expect_contains(expect_ok(on_key(box, "purge-memory", "pet")), "So short a text");
    expect_rows(box, "SELECT title FROM conversations ORDER BY id",
                "Keep [purged], in the category of pets.\nI saw a cat.");
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, '\\\"cat')", "0");
}

Test(purge, never_breaks_json_whatever_the_text)
{
    BOX;
    struct dice dice = {11};
    const char *const awkward[] = {"\"",
                                   "\\",
                                   "{",
                                   "text",
                                   "user",
                                   "n",
                                   "1",
                                   "call",
                                   "\",\"text\":\"Mark",
                                   "{\"key\":\"k\"}",
                                   "\"role\":\"assistant\""};
    for (size_t i = 0; i < COUNT(awkward) + 8; i++) {
        AUTO_FREE char *rolled = dice_text(&dice, 10);
        const char *text =
            i < COUNT(awkward) ? awkward[i] : sandbox_format(box, "zebra%squokka tail", rolled);
        mock_call(box->mock, "acquire", remember_arguments(box, "k", text), "recall", "{}");
        mock_say(box->mock, sandbox_format(box, "Mark\n%s", text));
        levi_ok(box, "ask", "-p", "ada", "Go.");
        expect_ok(on_key(box, "purge-memory", "k"));
    }
    expect_gone(box);
    expect_rows(box, "SELECT DISTINCT json_extract(body, '$.role') FROM messages ORDER BY 1",
                "assistant\ntool\nuser");
}

Test(purge, counts_the_documents_and_records_that_it_leaves)
{
    BOX;
    desk_import(box, "{type: persona, name: bob, prompt: " PLAIN "}");
    mock_say(box->mock, "Hello.");
    levi_ok(box, "ask", "-p", "bob", "Hi.");
    acquire(box, "k", PLAIN);
    acquire(box, "other", "Also: " PLAIN);
    expect_contains(expect_ok(on_key(box, "purge-memory", "k")),
                    "1 saved document revision, 1 other record version");
    expect_contains(saved(box, "persona", "bob"), PLAIN);
    expect_same(recalled(box, "{}", "text"), "Also: " PLAIN);
    expect_rows(box, "SELECT count(*) FROM blobs WHERE instr(data, 'zebra')", "0");
}

Test(purge, reaches_a_reply_that_a_crash_left_in_pieces)
{
    BOX;
    acquire(box, "k", PLAIN);
    mock_say_paused(box->mock, "So: The quokka co", "never");
    struct program *program = levi_start(box, NULL, "ask", "-p", "ada", "Well?");
    expect_rows(box, "SELECT count(*) FROM chunks", "1");
    program_signal(program, SIGKILL);
    program_wait(program);
    sandbox_query(box, "INSERT INTO chunks SELECT message, kind, 'de is zebra-7731.' FROM chunks");
    expect_ok(on_key(box, "purge-memory", "k"));
    expect_gone(box);
    expect_contains(levi_ok(box, "export", "conversation", "1"), "So: [purged].");
}

Test(purge, reaches_a_call_that_was_refused)
{
    BOX;
    expect_failure(as_ada(box, "acquire", "{\"key\": \"k\", \"txt\": \"zebra77\"}"), 1, "txt");
    acquire(box, "k", "zebra77");
    expect_ok(on_key(box, "purge-memory", "k"));
    expect_gone(box);
}

Test(purge, that_was_cut_short_is_finished_by_another)
{
    BOX;
    acquire(box, "k", PLAIN);
    expect_ok(on_key(box, "purge-memory", "k"));
    sandbox_query(box, "INSERT INTO state VALUES('unswept', 1), ('stray', 'zebra')");
    sandbox_query(box, "DELETE FROM state WHERE key = 'stray'");
    expect_contains(expect_ok(on_key(box, "purge-memory", "k")), "only cleared");
    expect_gone(box);
    expect_failure(on_key(box, "purge-memory", "k"), 1, "was purged");
}

#define PURGE_K                                                                                    \
    "{\"name\": \"purge-memory\", \"arguments\": {\"key\": \"k\"}, \"_meta\": "                    \
    "{\"progressToken\": 1}}"

Test(purge, cancelled_once_the_record_is_gone_says_so)
{
    BOX;
    acquire(box, "k", PLAIN);
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--persona ada --yes");
    /* A reader keeps the rebuild from ending. */
    sqlite3 *db = NULL;
    sqlite3_open(sandbox_format(box, "%s/levi.db", box->levi_home), &db);
    cr_assert_eq(sqlite3_exec(db, "BEGIN; SELECT * FROM state", NULL, NULL, NULL), SQLITE_OK);
    int purge = guest_send(guest, "tools/call", PURGE_K);
    guest_notified(guest, "notifications/progress", 2);
    guest_cancel(guest, purge);
    guest_ask(guest, "ping", "{}");
    sqlite3_close(db);
    cr_assert_null(guest_peek(guest, purge));
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, 'Erased 1 version')", "1");
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'unswept'", "0");
    expect_gone(box);
}

Test(purge, cancelled_at_any_moment_is_whole_or_nothing_and_says_which)
{
    BOX;
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--persona ada --yes");
    const char *text = sandbox_format(box, PLAIN "%*s.", 100000, "");
    for (int pings = 0; pings < 6; pings++) {
        guest_call(guest, "acquire", remember_arguments(box, "k", text));
        int purge = guest_send(guest, "tools/call", PURGE_K);
        for (int i = 0; i < pings * pings; i++)
            guest_ask(guest, "ping", "{}");
        guest_cancel(guest, purge);
        guest_ask(guest, "ping", "{}");
    }
    expect_idle(box);
    expect_rows(box,
                "SELECT count(*) - (SELECT count(*) FROM tombstones) FROM events"
                " WHERE instr(data, 'leaving hashes')",
                "0");
}

static void tell_in_hud(struct sandbox *box, struct hud *hud)
{
    mock_call(box->mock, "acquire", remember_arguments(box, "k", PLAIN));
    mock_say(box->mock, "I have it.");
    submit(hud, "Note: " PLAIN);
    expect_text(hud, "I have it.");
    expect_idle(box);
}

Test(purge, from_outside_is_not_undone_by_an_open_hud)
{
    BOX;
    AUTO_HUD struct hud *hud = desk_hud(box);
    tell_in_hud(box, hud);
    press(hud, "up");
    type(hud, " again");
    expect_journalled(box, "7731 again");

    expect_ok(on_key(box, "purge-memory", "k"));

    expect_gone(box);
    expect_text(hud, "Note: [purged] again");
    expect_no_text(hud, "zebra");
    exchange(box, hud, "?", "Nothing.");
    expect_lacks(sent(box, 3), "zebra");
    press(hud, "up up ctrl+q");
    expect_exit(hud, 0);
    expect_gone(box);
}

Test(purge, withholds_a_reply_that_was_under_way)
{
    BOX;
    AUTO_HUD struct hud *hud = desk_hud(box);
    tell_in_hud(box, hud);
    int chat = mock_say_paused(box->mock, "You said ", PLAIN);
    submit(hud, "Repeat it.");
    expect_text(hud, "You said");
    expect_ok(on_key(box, "purge-memory", "k"));
    mock_release(box->mock, chat);
    expect_idle(box);
    expect_no_text(hud, "zebra");
    exchange(box, hud, "And now?", "Nothing.");
    expect_text(hud, "Nothing.");
    expect_lacks(sent(box, chat + 1), "zebra");
    expect_gone(box);
}

Test(purge, is_not_undone_by_unsent_text_that_waited_for_it)
{
    BOX;
    acquire(box, "k", PLAIN);
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "Note: " PLAIN);
    expect_journalled(box, "7731");
    sqlite3 *other = sandbox_lock_store(box);
    type(hud, " again");
    expect_text(hud, "7731 again");
    hud_signal(hud, SIGSTOP);
    expect_suspended(hud);
    sqlite3_close(other);
    expect_ok(on_key(box, "purge-memory", "k"));
    hud_signal(hud, SIGCONT);
    expect_text(hud, "Note: [purged]");
    type(hud, " and on");
    expect_journalled(box, "[purged] and on");
    expect_gone(box);
}

static void ignore(void *context)
{
}

Test(purge, withholds_the_events_and_holds_that_waited_for_it)
{
    BOX;
    acquire(box, "k", PLAIN);
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
    peers_listen(ignore, NULL);
    int64_t run = run_begin_call("ada", NULL, NULL, NULL, "recall");
    int64_t apart = run_begin_call("bob", NULL, NULL, NULL, "time_now");
    db_run("INSERT INTO recalls SELECT id, ?, 0 FROM memories", DB_INT(run));
    const char *arguments = remember_arguments(box, "k", PLAIN);
    sqlite3 *other = sandbox_lock_store(box);
    run_result(run, "recall", sandbox_format(box, PLAIN "%*s", 600 << 10, ""), false, 1, 0);
    run_call(run, "acquire", arguments);
    run_result(apart, "time_now", "Noon", false, 1, 0);
    sqlite3_close(other);
    expect_ok(on_key(box, "purge-memory", "k"));

    cJSON *shown = json_object();
    json_set(shown, "arguments", json_parse(arguments, NULL));
    json_set_text(shown, "summary", PLAIN);
    run_hold(run, "acquire", shown, "--yes");
    run_event_now(run, "request", json_object());
    run_result(run, "time_now", "Later", false, 1, 0);
    db_close();
    expect_gone(box);
    expect_rows(box,
                "SELECT data ->> 'answer' FROM events WHERE run IN (2, 3) AND data ->> 'answer' "
                "NOT NULL ORDER BY id",
                "[purged]\nNoon\n--yes\nLater");
}

Test(purge, withholds_a_large_reply_that_was_under_way_unheard)
{
    BOX;
    AUTO_HUD struct hud *hud = desk_hud(box);
    tell_in_hud(box, hud);
    int chat = mock_say_paused(box->mock, "", sandbox_format(box, PLAIN "%*s", 600 << 10, ""));
    /* The reply has no row until it ends, and no poke tells of the purge. */
    sandbox_query(box, "CREATE TRIGGER late BEFORE INSERT ON messages WHEN new.position = 5 AND"
                       " (SELECT purges FROM conversations) = 0"
                       " BEGIN SELECT raise(ABORT, 'not yet'); END");
    sandbox_query(box, "CREATE TRIGGER seen AFTER UPDATE ON messages WHEN instr(new.body, 'zebra')"
                       " BEGIN INSERT INTO state VALUES('seen', 1); END");
    submit(hud, "Repeat it.");
    expect_wrapped(hud, "not yet");
    sandbox_query(box, "UPDATE conversations SET purges = 1");
    mock_release(box->mock, chat);
    expect_idle(box);
    expect_rows(box, "SELECT text FROM words WHERE message = 6", "[purged]");
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'seen'", "0");
}

Test(purge, by_hand_in_the_hud_reaches_the_lines_that_were_typed)
{
    BOX;
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "/acquire {\"key\": \"pin\", \"text\": \"zebra77\"}");
    expect_rows(box, "SELECT count(*) FROM memories JOIN documents d ON d.id = space", "1");
    submit(hud, "/recall {}");
    expect_rows(box, "SELECT count(*) FROM recalls", "1");
    submit(hud, "/purge-memory {\"key\": \"pin\"}");
    expect_question(hud);
    press(hud, "n");
    expect_no_text(hud, "y yes");
    submit(hud, "/purge-memory {\"key\": \"pin\"}");
    expect_question(hud);
    press(hud, "y");
    expect_rows(box, "SELECT count(*) FROM tombstones", "1");
    expect_idle(box);
    expect_text(hud, "Cleared by a purge");
    expect_no_text(hud, "zebra");
    expect_gone(box);
}

Test(purge, clears_what_was_deleted_earlier_and_left_in_free_pages)
{
    BOX;
    acquire(box, "k", PLAIN);
    sqlite3 *db = NULL;
    sqlite3_open(sandbox_format(box, "%s/levi.db", box->levi_home), &db);
    int status = sqlite3_exec(db,
                              "PRAGMA secure_delete=OFF; INSERT INTO state"
                              " VALUES('stray', replace(hex(zeroblob(2000)), '00', '" PLAIN "'));"
                              "DELETE FROM state WHERE key = 'stray'",
                              NULL, NULL, NULL);
    sqlite3_close(db);
    cr_assert_eq(status, SQLITE_OK);
    expect_ok(on_key(box, "purge-memory", "k"));
    expect_gone(box);
}

Test(purge, deleting_a_conversation_leaves_none_of_its_words)
{
    BOX;
    AUTO_HUD struct hud *hud = desk_hud(box);
    for (int i = 0; i < 12; i++) {
        mock_call(box->mock, "recall", "{\"words\": \"ditties\"}");
        exchange(box, hud, sandbox_format(box, "A quokka, %d?", i),
                 sandbox_format(box, "A wombat %*s zebra.", i * i * 20, "and"));
    }
    press(hud, "f8 x");
    choose(hud, "y", "Delete it");
    expect_rows(box,
                "SELECT (SELECT count(*) FROM conversations) + count(*) FROM state"
                " WHERE key = 'unswept'",
                "0");
    expect_gone(box);
}

Test(purge, reaches_titles_output_and_edits)
{
    BOX;
    acquire(box, "k", "The zebra lives at number nine.");
    mock_say(box->mock, "Noted.");
    levi_ok(box, "ask", "-p", "ada", "The zebra lives at number nine.");
    sandbox_query(box,
                  "INSERT INTO events VALUES(NULL, 1, 0, 'output', '{\"text\":\"The zebra li\"}'),"
                  " (NULL, 1, 0, 'output', '{\"text\":\"ves at number nine.\"}')");
    sandbox_query(box, "INSERT INTO edits VALUES(NULL, 1, '/', 'kept', 0, NULL, NULL, 'x'),"
                       " (NULL, 1, '/', 'a', 0, NULL, 'The zebra lives at number nine.', 'x')");

    expect_contains(expect_ok(on_key(box, "purge-memory", "k")), "Runs wrote 1 file with");

    expect_lacks(sandbox_query(box, "SELECT title FROM runs UNION SELECT data FROM events"),
                 "zebra");
    expect_rows(box, "SELECT path FROM edits", "kept");
}

static struct guest *with_long_record(struct sandbox *box)
{
    struct guest *guest = guest_join(box, LEGACY, "--persona ada --yes");
    for (int version = 0; version < 12; version++)
        guest_call(guest, "acquire",
                   remember_arguments(box, "k", sandbox_format(box, PLAIN "%*d", 150000, version)));
    return guest;
}

static void expect_long_record_gone(struct sandbox *box)
{
    expect_rows(box, "SELECT json_array_length(hashes) FROM tombstones", "12");
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'unswept'", "0");
    expect_gone(box);
}

Test(purge, of_a_long_record_leaves_nothing)
{
    BOX;
    AUTO_GUEST struct guest *guest = with_long_record(box);
    expect_contains(expect_ok(on_key(box, "purge-memory", "k")),
                    "12 versions of \\\"k\\\" and 13 ");
    expect_long_record_gone(box);
    guest_leave(guest);
}

Test(purge, cancelled_while_it_erases_is_finished_even_if_the_process_ends)
{
    for (int leaves = 0; leaves < 2; leaves++) {
        BOX;
        AUTO_GUEST struct guest *guest = with_long_record(box);
        int purge = guest_send(guest, "tools/call", PURGE_K);
        guest_notified(guest, "notifications/progress", 1);
        guest_cancel(guest, purge);
        if (leaves)
            guest_leave(guest);
        expect_long_record_gone(box);
    }
}

Test(purge, that_fails_at_its_last_step_has_changed_nothing)
{
    BOX;
    AUTO_GUEST struct guest *guest = with_long_record(box);
    sandbox_query(box, "CREATE TRIGGER snag BEFORE INSERT ON tombstones"
                       " BEGIN SELECT raise(ABORT, 'snagged'); END");
    expect_contains(guest_answer(guest, guest_send(guest, "tools/call", PURGE_K)), "Not done:");
    expect_rows(box, "SELECT count(*) FROM memories", "12");
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, '[purged]')", "0");
}

Test(purge, by_an_app_reaches_the_requests_that_only_it_made)
{
    BOX;
    expect_ok(levi_piped(box, "{type: persona, name: own, prompt: " PLAIN "}", "import", "-"));
    mock_say(box->mock, "Mine.");
    levi_ok(box, "ask", "-p", "own", "Hi");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:bob, adapters:acquire, adapters:purge-memory");
    mock_say(box->mock, "Theirs.");
    expect_status(
        served_post(served, "/v1/chat/completions",
                    "{\"model\":\"bob\",\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}],"
                    "\"tools\":[{\"type\":\"function\",\"function\":{\"name\":\"lent\","
                    "\"description\":\"" PLAIN "\"}}]}"),
        200);
    expect_status(served_post(served, "/api/adapters/acquire", remember_arguments(box, "k", PLAIN)),
                  200);
    const char *holders = "SELECT instr(data, 'lent') > 0 FROM blobs WHERE instr(data, 'quokka')";
    expect_rows(box, holders, "0\n1");
    struct answer *answer =
        served_open(served, .path = "/api/adapters/purge-memory", .body = "{\"key\": \"k\"}");
    expect_rows(box, "SELECT id FROM holds WHERE answer IS NULL", "1");
    levi_ok(box, "holds", "1", "yes");
    expect_status(answer_wait(answer), 200);
    expect_rows(box, holders, "0");
}
