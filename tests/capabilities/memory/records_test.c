#include "tests/capabilities/memory/remember.h"
#include "tests/support/dice.h"
#include "tests/support/guest.h"

#define BOX AUTO_BOX struct sandbox *box = remember_open()

Test(memory, any_text_comes_back_exactly)
{
    BOX;
    struct dice dice = {7};
    for (int i = 0; i < 25; i++) {
        AUTO_FREE char *middle = dice_text(&dice, 12);
        const char *text = sandbox_format(box, " x%s\n", middle);
        acquire(box, "k", text);
        expect_same(recalled(box, "{\"key\": \"k\"}", "text"), text);
    }
}

Test(memory, versions_keep_their_provenance)
{
    BOX;
    mock_call(box->mock, "acquire", remember_arguments(box, "colour", "Teal."));
    mock_say(box->mock, "Kept.");
    levi_ok(box, "ask", "-p", "ada", "Remember it.");
    levi_ok(box, "call", "--persona", "ada", "acquire", remember_arguments(box, "colour", "Red."));

    expect_same(recalled(box, "{}", "text"), "Red.,Teal.");
    expect_same(recalled(box, "{}", "by"), "operator,ada");
    expect_same(recalled(box, "{}", "conversation"), "null,1");
    expect_same(recalled(box, "{}", "latest"), "null,2");
    expect_same(recalled(box, "{\"key\": \"colour\"}", "version"), "2");
    expect_same(recalled(box, "{\"key\": \"colour\", \"version\": 1}", "text"), "Teal.");
    expect_failure(as_ada(box, "recall", "{\"key\": \"colour\", \"version\": 3}"), 1,
                   "latest is 2");
    expect_failure(on_key(box, "recall", "color"), 1, "did you mean \"colour\"");
}

Test(memory, recall_finds_all_words_in_any_case_and_script)
{
    BOX;
    acquire(box, "home", "我住在北京. Große Straße, 100% sure");
    acquire(box, "work", "The STRASSE office");
    expect_same(recalled(box, "{\"words\": \"straße\"}", "key"), "work,home");
    expect_same(recalled(box, "{\"words\": \"北京 strasse\"}", "key"), "home");
    expect_same(recalled(box, "{\"words\": \"WORK\"}", "key"), "work");
    expect_same(recalled(box, "{\"words\": \"'the office', strasse?\"}", "key"), "work");
    expect_contains(expect_ok(as_ada(box, "recall", "{\"words\": \"our office\"}")), "try fewer");
    expect_same(recalled(box, "{\"words\": \"%\"}", "key"), "home");
    expect_same(recalled(box, "{\"words\": \"straße\", \"key\": \"home\"}", "key"), "home");
    expect_same(recalled(box, "{\"words\": \"' OR 1 --\"}", "key"), "");
}

Test(memory, recall_finds_by_time)
{
    BOX;
    sandbox_set(box, "TZ", "EAST-2");
    acquire(box, "old", "Then.");
    sandbox_query(box, "UPDATE memories SET time = 1000 * unixepoch('2020-03-01 23:00')");
    acquire(box, "new", "Now.");
    static const char *const cases[][2] = {
        {"{\"since\": \"1h\"}", "new"},
        {"{\"until\": \"2w\"}", "old"},
        {"{\"since\": \"2020-03-02\", \"until\": \"2020-03-02\"}", "old"},
        {"{\"until\": \"2020-03-01\"}", ""},
        {"{\"until\": \"2020-03-01T23:00Z\"}", "old"},
        {"{\"until\": \"2020-03-01T23:30:00+0100\"}", ""},
        {"{\"since\": \"2020-03-01\", \"words\": \"then\"}", "old"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_same(recalled(box, cases[i][0], "key"), cases[i][1]);
    expect_failure(as_ada(box, "recall", "{\"since\": \"lately\"}"), 1, "such as 2026");
    expect_failure(as_ada(box, "recall", "{\"since\": \"2020\"}"), 1, "such as 2026");
}

Test(memory, a_large_one_is_searched_to_its_end_and_paged)
{
    BOX;
    acquire(box, "first", sandbox_format(box, "%3000s a needle %3000s.", "", ""));
    sandbox_query(box, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20000)"
                       " INSERT INTO memories SELECT NULL, space, 'k' || i, 1, time + i, 0, author,"
                       " 0, 0, 'hay', 'Hay' FROM n, memories");
    expect_contains(recalled(box, "{\"words\": \"needle\"}", "excerpt"), " a needle ");
    AUTO_JSON cJSON *page = json_parse(expect_ok(as_ada(box, "recall", "{\"limit\": 2}")), NULL);
    const char *next =
        sandbox_format(box, "{\"limit\": 2, \"until\": \"%s\"}", json_text(page, "more_until"));
    expect_same(recalled(box, next, "key"), "k19998,k19997");
}

Test(memory, each_persona_and_the_operator_has_its_own)
{
    BOX;
    acquire(box, "k", "Ada's.");
    levi_ok(box, "call", "acquire", remember_arguments(box, "k", "Mine."));
    expect_failure(levi(box, "call", "--as", "bob", "recall", "{\"key\": \"k\"}"), 1, "no record");
    expect_failure(levi(box, "call", "--as", "bob", "recall", "{\"of\": \"ada\"}"), 1, "your own");
    expect_same(recalled(box, "{}", "text"), "Ada's.");
    expect_contains(levi_ok(box, "call", "recall", "{\"key\": \"k\"}"), "Mine.");
    expect_contains(levi_ok(box, "call", "recall", "{\"of\": \"ada\"}"), "Ada's.");
    expect_failure(levi(box, "call", "recall", "{\"of\": \"adda\"}"), 1, "ada");
}

Test(memory, outside_agents_share_one_unless_they_stand_in_for_a_persona)
{
    BOX;
    levi_ok(box, "call", "acquire", remember_arguments(box, "k", "Mine."));
    acquire(box, "k", "Ada's.");
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "memory");
    expect_contains(guest_call(guest, "recall", "{\"key\": \"k\"}"), "no record");
    expect_contains(guest_call(guest, "recall", "{\"of\": \"operator\"}"), "your own");
    guest_call(guest, "acquire", remember_arguments(box, "k", "Theirs."));
    expect_contains(levi_ok(box, "call", "recall", "{\"of\": \"guest\"}"), "mcp:tester");
    AUTO_GUEST struct guest *deputy = guest_join(box, LEGACY, "--persona ada");
    expect_contains(guest_call(deputy, "recall", "{}"), "Ada's.");
}

Test(memory, a_rename_keeps_it)
{
    BOX;
    acquire(box, "k", "Kept.");
    levi_ok(box, "call", "--persona", "ada", "set_persona_field",
            "{\"field\": \"name\", \"value\": \"eve\"}");
    levi_ok(box, "call", "--persona", "ada", "--yes", "save_persona");
    expect_contains(levi_ok(box, "call", "--as", "eve", "recall"), "Kept.");
}

Test(memory, that_of_a_deleted_persona_is_left_to_the_operator)
{
    BOX;
    acquire(box, "k", "Orphaned words.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 x y");
    expect_rows(box, "SELECT count(*) FROM documents WHERE name = 'ada'", "0");
    desk_import(box, "{type: persona, name: ada, functioncalls: [recall]}");
    expect_same(recalled(box, "{}", "text"), "");

    AUTO_JSON cJSON *listing = json_parse(levi_ok(box, "call", "recall"), NULL);
    const char *of = json_text(json_find_by(json_get(listing, "others"), "was", "ada"), "of");
    levi_ok(box, "call", "--yes", "purge-memory",
            sandbox_format(box, "{\"key\": \"k\", \"of\": \"%s\"}", of));
    expect_no_trace(box, "Orphaned");
}

Test(memory, bad_input_is_refused_and_keeps_nothing)
{
    BOX;
    sandbox_set(box, "ANTHROPIC_API_KEY", "sk-ant-0123456789abcdef");
    const char *const cases[][3] = {
        {" ", "Text.", "not blank"},
        {"a\nb", "Text.", "one line"},
        {"k", " \n", "blank"},
        {"k", "Use sk-ant-0123456789abcdef.", "API key"},
        {"sk-ant-0123456789abcdef", "Text.", "API key"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(as_ada(box, "acquire", remember_arguments(box, cases[i][0], cases[i][1])), 1,
                       cases[i][2]);
    expect_no_trace(box, "0123456789abcdef");
    sandbox_set(box, "ANTHROPIC_API_KEY", NULL);
    mock_call(box->mock, "acquire",
              remember_arguments(box, "k", sandbox_format(box, "x%*s", 1 << 20, "")));
    mock_say(box->mock, "Oh.");
    levi(box, "ask", "-p", "ada", "Go.");
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, 'limit of 1 MiB')", "1");
    expect_rows(box, "SELECT count(*) FROM memories", "0");
}

Test(memory, a_sealed_record_says_what_to_do_instead)
{
    BOX;
    acquire(box, "will", "All to the cat.");
    expect_failure(on_key(box, "erase-record", "will"), 1, "purge-memory removes it");
    expect_failure(levi(box, "call", "--as", "ada", "seal-record", "{\"key\": \"will\"}"), 1,
                   "--yes");
    expect_ok(on_key(box, "seal-record", "will"));
    expect_failure(as_ada(box, "acquire", remember_arguments(box, "will", "Dog.")), 1,
                   "another key");
    expect_failure(on_key(box, "purge-memory", "will"), 1, "erase-record");
    expect_failure(on_key(box, "seal-record", "will"), 1, "already sealed");
    expect_failure(on_key(box, "erase-record", "will"), 1, "levi enrol");
    expect_same(recalled(box, "{}", "sealed"), "true");
}

Test(memory, a_yes_covers_only_the_versions_that_were_shown)
{
    BOX;
    acquire(box, "k", "One.");
    for (const char *const *tool = WORDS("seal-record", "purge-memory"); *tool; tool++) {
        AUTO_HUD struct hud *tty =
            levi_on_tty(box, 100, 24, "call", "--as", "ada", *tool, "{\"key\": \"k\"}");
        expect_text(tty, "Allow it?");
        expect_text(tty, "It has 1 version.");
        /* The same key, text and count, but not the same record. */
        expect_ok(on_key(box, "purge-memory", "k"));
        acquire(box, "k", "One.");
        submit(tty, "y");
        expect_text(tty, "changed");
        expect_exit(tty, 1);
    }
    expect_same(recalled(box, "{}", "sealed"), "null");
}

Test(memory, a_restore_brings_back_the_records_of_its_time)
{
    BOX;
    mock_say(box->mock, "From before.");
    levi_ok(box, "ask", "-p", "ada", "Hello.");
    levi_ok(box, "backup", "first.db");

    acquire(box, "k", "From before.");
    levi_ok(box, "backup", "second.db");
    levi_ok(box, "restore", "first.db");
    expect_same(recalled(box, "{}", "text"), "");
    expect_contains(levi_ok(box, "export", "conversation", "1"), "From before.");
    acquire(box, "k", "Afresh.");
    levi_ok(box, "restore", "second.db");
    expect_same(recalled(box, "{}", "text"), "From before.");
    expect_contains(expect_ok(on_key(box, "purge-memory", "k")), "before-restore-");
    expect_lacks(levi_ok(box, "export", "conversation", "1"), "From before.");
}

Test(memory, the_calls_of_one_reply_keep_their_order_around_a_long_text)
{
    AUTO_BOX struct sandbox *box = remember_open();
    mock_call(box->mock, "acquire",
              remember_arguments(box, "k", sandbox_format(box, "first%*s", 500000, ".")), "acquire",
              remember_arguments(box, "k", "second"), "recall", remember_arguments(box, "k", NULL));
    mock_say(box->mock, "Kept.");
    levi_ok(box, "ask", "-p", "ada", "Keep these.");
    expect_rows(box, "SELECT substr(text, 1, 5) FROM memories ORDER BY version", "first\nsecon");
    expect_rows(box, "SELECT version FROM recalls JOIN memories ON id = memory", "2");
}
