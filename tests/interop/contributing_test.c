/* The recipes of docs/contributing.md, applied to a copy of the tree that has this build's objects.
 */
#include "core/base/file.h"
#include "tests/support/hud.h"
#include "tests/support/served.h"

/* The `+` lines go before the one line that starts as the last line does. */
static void insert(struct sandbox *box, const char *path, const char *diff)
{
    AUTO_BUF struct buf added = {0};
    for (; *diff == '+'; diff = strchr(diff, '\n') + 1)
        buf_add(&added, diff + 1, strcspn(diff, "\n"));
    const char *anchor = sandbox_format(box, "\n%.*s", (int)strcspn(diff + 1, "\n"), diff + 1);
    const char *text = sandbox_read(box, path), *at = text ? strstr(text, anchor) : NULL;
    cr_assert(at && !strstr(at + 1, anchor), "%s has not just one line like%s", path, anchor);
    sandbox_write(box, path,
                  sandbox_format(box, "%.*s\n%s%s", (int)(at - text), text, added.data, at + 1));
}

/* Each block of code follows a line that is only "`PATH`:". */
static void apply_page(struct sandbox *box)
{
    AUTO_BUF struct buf page = {0};
    cr_assert(file_read("docs/contributing.md", 1 << 20, &page, NULL));
    for (const char *at = page.data; (at = strstr(at, "`:\n\n```"));) {
        const char *name = at, *fence = strstr(at, "```"), *start = strchr(fence, '\n') + 1;
        while (name[-1] != '`')
            name--;
        const char *path = sandbox_format(box, "tree/%.*s", (int)(at - name), name);
        at = strstr(start, "\n```\n") + 1;
        const char *code = sandbox_format(box, "%.*s", (int)(at - start), start);
        if (text_starts(fence, "```diff"))
            insert(box, path, code);
        else
            sandbox_write(box, path, code);
    }
}

/* With -o, make keeps the objects, though the sandbox may lack the flags that made them. */
static void build_with_the_recipes(struct sandbox *box)
{
    AUTO_FREE char *tree = realpath(".", NULL);
    AUTO_FREE char *build = realpath(LEVI_FOLDER, NULL);
    sandbox_set(box, "TREE", tree);
    sandbox_set(box, "OBJECTS", build);
    expect_ok(sandbox_shell(
        box, "set -e; mkdir -p tree/" LEVI_FOLDER "; cd tree\n"
             "for part in cli panels tui capabilities core scripts; do\n"
             "    cp -pR \"$TREE/$part\" .; cp -pR \"$OBJECTS/$part\" " LEVI_FOLDER "\n"
             "done\n"
             "cp -pR \"$TREE/Makefile\" \"$TREE/seeds\" \"$TREE/themes\" ."));
    apply_page(box);
    struct program *make =
        program_start(box, NULL, "/bin/sh",
                      WORDS("-c", "cd tree && make -s -j2 -o packages -o " LEVI_FOLDER
                                  "/flags BUILD=" LEVI_FOLDER " CFLAGS=-Werror"));
    /* A build may outlast the usual patience. */
    for (int64_t since = 0; !program_poll(make);)
        since = check_patient(&since) ? since : 0;
    expect_ok(make);
    box->levi = sandbox_format(box, "%s/tree/" LEVI_FOLDER "/levi", box->home);
}

static void use_the_panels(struct sandbox *box)
{
    AUTO_HUD struct hud *hud = hud_start(box, 120, 40);
    press(hud, "f12");
    expect_text(hud, "The tally is 0");
    press(hud, "+");
    expect_text(hud, "The tally is 1");
    press(hud, "ctrl+p");
    type(hud, "Notes");
    press(hud, "enter");
    expect_text(hud, "Too kind.");
    expect_contains(levi_ok(box, "help", "keys"), "tally.more");
}

static void open_the_panels_by_automation(struct sandbox *box)
{
    expect_ok(levi_piped(box,
                         "{type: automation, name: show, runtime: client, trigger: {type: key, "
                         "props: {key: f11}}, actions: [{type: open-panel, props: {panel: notes}}, "
                         "{type: open-panel, props: {panel: tally}}]}",
                         "import", "--trust", "-"));
    AUTO_HUD struct hud *hud = hud_start(box, 120, 40);
    press(hud, "alt+0");
    expect_text(hud, "✓ armed");
    press(hud, "f11");
    expect_text(hud, "levi  Notes");
    expect_text(hud, "The tally is 0");
}

static void use_the_provider(struct sandbox *box)
{
    sandbox_set(box, "OUR_KEY", "a-key-of-ours");
    expect_ok(levi_piped(
        box,
        sandbox_format(box,
                       "{type: provider, name: acme, kind: acme, model: m, key_env: OUR_KEY, "
                       "base_url: '%s'}\n---\n{type: persona, name: buyer, provider: acme}",
                       mock_url(box->mock)),
        "import", "--trust", "-"));
    mock_say(box->mock, "Anvils.");
    expect_same(levi_ok(box, "ask", "-p", "buyer", "What?"), "Anvils.\n");
    expect_same(json_text(mock_chat(box->mock, 1)->headers, "x-acme-key"), "a-key-of-ours");
}

static void register_by_tool(struct sandbox *box, const char *tool, const char *more)
{
    const char *json =
        sandbox_format(box, "{%s\"name\": \"%s\", \"provider\": \"acme\", \"base\": \"%s\"}", more,
                       tool, mock_url(box->mock));
    AUTO_HUD struct hud *tty = levi_on_tty(box, 120, 50, "call", tool, json);
    expect_text(tty, "Allow it?");
    type(tty, "y\r");
    expect_exit(tty, 0);
    expect_contains(levi_ok(box, "show", "provider", tool), "kind: acme");
}

static void use_the_trigger_the_action_and_the_route(struct sandbox *box)
{
    expect_ok(levi_piped(box,
                         "{type: automation, name: hello, runtime: server, trigger: {type: start}, "
                         "actions: [{type: log, props: {text: '{automation} is up'}}]}",
                         "import", "--trust", "-"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "hello is up");
    served_app(served, "shop", "db:maps, db:notes");
    cr_assert(cJSON_IsNumber(expect_status(served_get(served, "/api/map-count"), 200)));
    expect_contains(served_get(served, "/db/notes/first")->text, "Too kind.");
}

Test(contributing, every_recipe_works_as_written)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    build_with_the_recipes(box);

    expect_contains(levi_ok(box, "call", "shout.text", "{\"text\": \"Hello\"}"), "Hello!");

    levi_ok(box, "import", sandbox_write(box, "pilot.prompt", "Mind the rocks."));
    expect_same(levi_ok(box, "export", "persona", "pilot", "--as", "plain-prompt"),
                "Mind the rocks.\n");

    expect_ok(levi_piped(box, "{type: note, name: first, persona: pilot}", "import", "-"));
    expect_failure(levi_piped(box, "{type: note, name: b, persona: x}", "import", "-"), 1,
                   "no persona");
    levi_ok(box, "call", "--page", "note/first", "set_note_field",
            "{\"field\": \"description\", \"value\": \"Too kind.\"}");
    levi_ok(box, "call", "--page", "note/first", "--yes", "save_note");
    expect_contains(levi_ok(box, "list", "notes"), "Too kind.");

    use_the_panels(box);
    open_the_panels_by_automation(box);
    use_the_provider(box);
    register_by_tool(box, "minds", "\"action\": \"register\", ");
    register_by_tool(box, "mind.register", "");
    use_the_trigger_the_action_and_the_route(box);
}
