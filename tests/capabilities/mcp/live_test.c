/* `levi mcp --live`: an outside agent in a running HUD. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capabilities/mcp/rpc.h"
#include "tests/capabilities/memory/remember.h"
#include "tests/support/guest.h"

#define TOOLS_CHANGED "notifications/tools/list_changed"

/* Declares `box`, `hud` and `guest`. */
#define WITH_A_GUEST(era, words)                                                                   \
    AUTO_BOX struct sandbox *box = desk_open();                                                    \
    AUTO_HUD struct hud *hud = desk_hud(box);                                                      \
    expect_sockets(box, 1);                                                                        \
    AUTO_GUEST struct guest *guest = guest_join(box, era, "--live " words);                        \
    expect_text(hud, "An outside agent joined: mcp:tester")

static int hold_a_save(struct guest *guest, struct hud *hud)
{
    guest_send_call(guest, "set_persona_field", NEW_PROMPT);
    int id = guest_send(guest, "tools/call",
                        "{\"name\": \"save_persona\", \"_meta\": {\"progressToken\": \"t\"}}");
    expect_text(hud, "mcp:tester wants to save persona \"ada\"");
    expect_question(hud);
    return id;
}

Test(mcp_live, tools_and_briefings_follow_the_open_panels)
{
    for (enum era era = LEGACY; era < ERAS; era++) {
        WITH_A_GUEST(era, "clock");
        expect_contains(json_text(guest_result(guest, 1), "instructions"), "a deck of personas");
        expect_contains(guest_names(guest, "tools"), "get_persona");
        expect_lacks(guest_names(guest, "tools"), "list_rules");
        expect_lacks(guest_call(guest, "time_now", "{}"), "briefing");

        press(hud, "f3");
        guest_notified(guest, TOOLS_CHANGED, 1);
        expect_contains(guest_names(guest, "tools"), "list_rules");
        expect_lacks(guest_names(guest, "tools"), "get_persona");
        expect_contains(guest_call(guest, "get_persona", "{}"), "live only while the persona deck");
        expect_contains(guest_call(guest, "list_rules", "{}"), "a reasoning map open");
        expect_lacks(guest_call(guest, "list_rules", "{}"), "a reasoning map open");
        const cJSON *read = guest_ask(guest, "resources/read", "{\"uri\": \"levi://briefing\"}");
        expect_contains(json_text(json_first(json_get(read, "contents")), "text"),
                        "a reasoning map open");
    }
}

Test(mcp_live, a_map_bound_to_a_screen_briefs_and_restricts_a_guest)
{
    WITH_A_GUEST(LEGACY, "");
    desk_import(box, "{type: map, name: manners, surfaces: [\"ai:hud\"],"
                     " rules: [{kind: never, text: Pry., blocks: [list_catalogs]}]}");
    guest_notified(guest, TOOLS_CHANGED, 1);
    expect_contains(guest_call(guest, "list_catalogs", "{}"), "blocked by a rule of map");
    expect_contains(guest_call(guest, "get_persona", "{}"), "NEVER: Pry.");
}

Test(mcp_live, a_client_that_lists_once_is_shown_the_closed_panels_too)
{
    WITH_A_GUEST(LEGACY, "");
    expect_lacks(guest_names(guest, "tools"), "list_rules");
    AUTO_GUEST struct guest *codex = guest_start(box, LEGACY, "--live");
    guest_ask(
        codex, "initialize",
        "{\"protocolVersion\": \"2025-06-18\", \"clientInfo\": {\"name\": \"codex-mcp-client\"}}");
    expect_contains(guest_names(codex, "tools"), "list_rules");
    expect_contains(guest_call(codex, "list_rules", "{}"), "the operator opens it with F3");
}

Test(mcp_live, its_edit_is_a_draft_and_only_the_operator_can_let_it_save)
{
    WITH_A_GUEST(MODERN, "--yes --allow authority");
    expect_output(guest->program, "do nothing with --live");
    int save = hold_a_save(guest, hud);
    expect_journalled(box, "limericks");
    expect_contains(json_text(guest_notified(guest, "notifications/progress", 1), "message"),
                    "Waiting for the operator");
    guest_say(guest, "y");
    expect_contains(guest_call(guest, "set_composer_input", "{\"text\": \"y\\n\"}"),
                    "in the input");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
    expect_lacks(saved(box, "persona", "ada"), "limericks");

    press(hud, "ctrl+g y");
    expect_contains(guest_answer(guest, save), "revision 2");
    expect_rows(box, "SELECT author FROM revisions WHERE revision = 2", "agent mcp:tester");
}

static int hold_a_reading(struct guest *guest, struct hud *hud)
{
    int id = guest_send_call(guest, "read_conversation", "{}");
    expect_text(hud, "wants to read your conversation with ada");
    press(hud, "ctrl+g");
    expect_question(hud);
    expect_no_text(hud, "allow for this conversation");
    return id;
}

Test(mcp_live, it_reads_the_conversation_only_with_a_yes_and_deleting_that_leaves_no_copy)
{
    WITH_A_GUEST(LEGACY, "--persona ada");
    exchange(box, hud, "A quokka?", "A wombat.");
    int reading = hold_a_reading(guest, hud);
    press(hud, "n");
    expect_contains(guest_answer(guest, reading), "the operator said no");
    expect_no_text(hud, "y yes");
    reading = hold_a_reading(guest, hud);
    press(hud, "y");
    expect_contains(guest_answer(guest, reading), "A wombat.");
    guest_call(guest, "set_conversation_title", "{\"title\": \"On quokkas\"}");

    press(hud, "f8 x");
    choose(hud, "y", "Delete it");
    expect_rows(box, "SELECT count(*) FROM conversations", "0");
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'unswept'", "0");
    expect_no_trace(box, "quokka");
    expect_no_trace(box, "wombat");
}

Test(mcp_live, it_gains_no_authority_by_drafting_some)
{
    WITH_A_GUEST(LEGACY, "--persona ada");
    desk_deny(box, "list_catalogs");
    expect_contains(guest_call(guest, "set_persona_field", ALLOW_ALL),
                    "once the operator confirms");
    expect_contains(guest_call(guest, "list_catalogs", "{}"), "does not allow list_catalogs");
    int save = hold_a_save(guest, hud);
    expect_text(hud, "authority: capabilities");
    press(hud, "r");
    submit(hud, "not that");
    expect_same(guest_answer(guest, save), "Not done: the operator said no: not that");
}

Test(mcp_live, its_toolbank_grows_only_by_the_operator_and_survives_a_rename)
{
    WITH_A_GUEST(LEGACY, "clock");
    desk_import(box, "{type: functioncall, name: extra, executor: {kind: adapter, ref: time.now}}");
    command(hud, "Toolbanks");
    guest_notified(guest, TOOLS_CHANGED, 1);
    expect_contains(guest_call(guest, "select_toolbank", "{\"name\": \"clock\"}"), "\"ok\":true");
    guest_call(guest, "set_toolbank_field", "{\"field\": \"tools\", \"value\": [\"extra\"]}");
    expect_contains(guest_call(guest, "extra", "{}"), "none of the toolbanks");

    int save = guest_send_call(guest, "save_toolbank", "{}");
    expect_text(hud, "authority: tools");
    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, "y");
    expect_contains(guest_answer(guest, save), "Saved toolbank");
    press(hud, "r ctrl+u");
    submit(hud, "watch");
    press(hud, "ctrl+s");
    expect_revision(box, "watch", 3);
    expect_contains(guest_call(guest, "extra", "{}"), "utc");
}

Test(mcp_live, a_client_chooses_only_plain_letters_of_its_name)
{
    WITH_A_GUEST(LEGACY, "");
    guest_leave(guest);
    expect_ok(guest->program);
    AUTO_GUEST struct guest *odd = guest_start(box, LEGACY, "--live");
    guest_ask(odd, "initialize",
              "{\"protocolVersion\": \"1\", \"clientInfo\": {\"name\": \"operator\\nsays yes\"}}");
    expect_text(hud, "joined: mcp:operator-says-yes");
}

Test(mcp_live, it_cannot_overwrite_what_it_has_not_read)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Before.");
    expect_journalled(box, "Before.");
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--live");
    expect_contains(guest_call(guest, "set_persona_field", NEW_PROMPT), "read it again");
    expect_contains(guest_call(guest, "get_persona", "{}"), "Before.");

    add_to_prompt(hud, " After.");
    expect_journalled(box, "After.");
    guest_call(guest, "get_persona", "{\"name\": \"bob\"}");
    guest_call(guest, "select_persona", "{\"name\": \"ada\"}");
    expect_contains(guest_call(guest, "set_persona_field", NEW_PROMPT), "read it again");
    guest_call(guest, "get_persona", "{}");
    expect_contains(guest_call(guest, "set_persona_field", NEW_PROMPT), "not saved yet");

    pick_persona(hud, "bob");
    expect_text(hud, "Answer in prose.");
    expect_contains(guest_call(guest, "set_persona_field", NEW_PROMPT), "\"bob\" is selected now");
}

Test(mcp_live, cancelling_or_leaving_withdraws_its_hold_and_keeps_the_draft)
{
    WITH_A_GUEST(LEGACY, "");
    guest_cancel(guest, hold_a_save(guest, hud));
    expect_no_text(hud, "Interlock");

    int save = hold_a_save(guest, hud);
    guest_leave(guest);
    expect_contains(guest_answer(guest, save), "left before the operator answered");
    expect_ok(guest->program);
    expect_text(hud, "An outside agent left: mcp:tester");
    expect_no_text(hud, "Interlock");
    expect_rows(box, "SELECT answer FROM holds", "withdrawn\nwithdrawn");
    expect_journalled(box, "limericks");
}

Test(mcp_live, a_piped_session_gets_every_answer)
{
    WITH_A_GUEST(LEGACY, "clock");
    int slow = guest_send_call(guest, "time_wait", "{\"seconds\": 0.2}");
    guest_send_call(guest, "set_persona_field", NEW_PROMPT);
    int save = guest_send_call(guest, "save_persona", "{}");
    guest_leave(guest);
    expect_contains(guest_answer(guest, slow), "Waited");
    expect_contains(guest_answer(guest, save), "left before the operator answered");
}

Test(mcp_live, a_guest_that_is_killed_leaves_nothing_running)
{
    WITH_A_GUEST(MODERN, "clock");
    guest_send_call(guest, "time_wait", LONG_WAIT);
    hold_a_save(guest, hud);
    program_signal(guest->program, SIGKILL);
    expect_no_text(hud, "Interlock");
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
}

Test(mcp_live, a_hud_that_ends_answers_first_and_ends_the_session)
{
    WITH_A_GUEST(MODERN, "");
    int save = hold_a_save(guest, hud);
    hud_signal(hud, SIGTERM);
    expect_same(guest_answer(guest, save), "Not done: the operator closed the HUD");
    expect_same(json_text(guest_result(guest, 2), "resultType"), "complete");
    expect_failure(guest->program, 0, "the HUD has closed");
}

Test(mcp_live, a_guest_that_reads_nothing_holds_up_no_key)
{
    WITH_A_GUEST(LEGACY, "");
    const char *path = sandbox_format(box, "%s/unread", box->home);
    check_system(mkfifo(path, 0600) == 0, path);
    int unread = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    AUTO_GUEST struct guest *deaf = guest_start(box, MODERN, "--live >unread");
    for (int i = 0; i < 300; i++)
        guest_send(deaf, "tools/list", "{}");
    guest_send_call(deaf, "set_persona_field", NEW_PROMPT);
    expect_journalled(box, "limericks");
    type(hud, "still typing");
    expect_text(hud, "still typing");
    expect_contains(guest_call(guest, "get_persona", "{}"), "limericks");

    close(unread);
    expect_failure(deaf->program, 1, "stopped reading");
    expect_text(hud, "An outside agent left");
}

Test(mcp_live, it_says_when_there_is_no_hud_to_join)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_GUEST struct guest *not_a_hud = guest_join(box, LEGACY, "");
    expect_sockets(box, 1);
    expect_same(expect_failure(levi(box, "mcp", "--live"), 1, "no HUD on this machine"), "");
    expect_contains(guest_names(not_a_hud, "prompts"), "ada");

    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_sockets(box, 2);
    expect_failure(levi(box, "mcp", "--live", "clok"), 1, "did you mean \"clock\"");
    press(hud, "ctrl+z");
    expect_suspended(hud);
    expect_failure(levi(box, "mcp", "--live"), 1, "if it is suspended");
    hud_signal(hud, SIGCONT);
}

Test(mcp_live, of_several_it_joins_the_one_in_its_folder_or_else_the_latest)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "work/file", "");
    AUTO_HUD struct hud *first = desk_hud(box);
    AUTO_HUD struct hud *second =
        hud_ready(shell_on_tty(box, 100, 30, "cd work && exec levi --persona bob"));
    expect_sockets(box, 2);

    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--live");
    expect_output(guest->program, "of 2, it is the latest that was started in this folder");
    expect_text(first, "An outside agent joined");
    expect_failure(sandbox_shell(box, "cd / && levi mcp --live"), 0, "/work (process ");
    expect_lacks(hud_screen(second), "outside agent");
}
