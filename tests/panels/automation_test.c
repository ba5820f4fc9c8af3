#include "tests/support/hud.h"
#include "tests/support/served.h"

static struct program *import_rule(struct sandbox *box, const char *name, const char *trigger,
                                   const char *action)
{
    const char *yaml = sandbox_format(
        box, "type: automation\nname: %s\nruntime: client\ntrigger: %s\nactions: [%s]\n", name,
        trigger, action);
    return levi(box, "import", "--trust", sandbox_write(box, "rule.yaml", yaml));
}

/* Automations arm a moment after the first frame. */
static struct hud *start_armed(struct sandbox *box)
{
    struct hud *hud = hud_start(box, 80, 24);
    press(hud, "alt+0");
    expect_text(hud, "✓ armed");
    press(hud, "alt+1 f4");
    return hud;
}

static void pick(struct hud *hud, const char *title, const char *name)
{
    expect_text(hud, title);
    type(hud, name);
    press(hud, "enter");
}

Test(automation_tab, a_rule_is_built_by_keys_saved_fired_and_traced)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    press(hud, "alt+0");
    expect_text(hud, "interval");
    press(hud, "n");
    pick(hud, "When", "cron");
    pick(hud, "Do", "ask");
    pick(hud, "New automation", "morning");
    expect_text(hud, "Saving arms it");
    press(hud, "enter down down enter ctrl+u");
    type(hud, "@daily");
    press(hud, "enter down down enter");
    pick(hud, "Which persona", "critic");
    press(hud, "a");
    pick(hud, "Then", "notify");
    press(hud, "down enter ctrl+u");
    type(hud, "Said: {result.text}");
    press(hud, "enter K");
    expect_text(hud, "{result.text} has no value");
    press(hud, "a");
    pick(hud, "Then", "http");
    expect_text(hud, "example.com");
    press(hud, "x");
    expect_no_text(hud, "example.com");
    press(hud, "t");
    expect_text(hud, "Only what is saved fires");
    press(hud, "ctrl+s esc");
    expect_wrapped(hud, "Waiting for levi serve");
    const char *saved = levi_ok(box, "show", "automation", "morning");
    expect_contains(saved, "@daily");
    expect_contains(saved, "persona: critic");

    mock_say(box->mock, "Good morning.");
    press(hud, "t");
    expect_text(hud, "Said: Good morning.");
    press(hud, "f");
    expect_text(hud, "Firings of morning");
    expect_text(hud, "by hand, done");
    expect_text(hud, "It had no event.");
    mock_say(box->mock, "Again.");
    levi_ok(box, "call", "--yes", "automation.fire",
            "{\"name\": \"morning\", \"event\": {\"n\": 7}}");
    expect_text(hud, "{\"n\":7}");
    press(hud, "enter");
    expect_text(hud, "action.ask");
    press(hud, "alt+1 alt+0");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_text(hud, "Armed in levi serve");
    served_close(&served);
    expect_wrapped(hud, "Waiting for levi serve");
}

Test(automation_tab, every_trigger_makes_a_valid_draft_whose_props_can_be_set)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 120, 40);
    press(hud, "alt+0 n");
    pick(hud, "When", "webhook");
    expect_text(hud, "There is no app yet");
    sandbox_app(box, "deploys", "");
    for (const char *const *name = WORDS("interval", "cron", "file", "webhook", "watch", "marker",
                                         "panel", "key", "phrase", "run");
         *name; name++) {
        press(hud, "n");
        pick(hud, "When", *name);
        pick(hud, "Do", "notify");
        pick(hud, "New automation", sandbox_format(box, "on-%s", *name));
        expect_text(hud, sandbox_format(box, "on-%s ●", *name));
    }
    press(hud, "enter down down backspace down down enter");
    pick(hud, "Which persona", "critic");
    press(hud, "ctrl+s");
    expect_text(hud, "revision 1");
    expect_contains(levi_ok(box, "show", "automation", "on-run"), "persona: critic");
}

Test(automation_tab, firing_by_hand_asks_for_the_event)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "echo", "{type: marker, props: {kind: go}}",
                          "{type: notify, props: {text: 'Got {event.body.title}'}}"));
    AUTO_HUD struct hud *hud = start_armed(box);
    press(hud, "alt+0 t");
    expect_text(hud, "{\"body\":{\"title\":\"sample\"}}");
    press(hud, "enter");
    expect_text(hud, "Got sample");
}

Test(automation_tab, keys_phrases_and_panels_fire)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "a", "{type: key, props: {key: F12}}",
                          "{type: open-panel, props: {panel: skills}}"));
    expect_ok(import_rule(box, "b", "{type: phrase, props: {phrase: ship it}}",
                          "{type: notify, props: {text: 'Heard {event.text}'}}"));
    expect_ok(import_rule(box, "c", "{type: panel, props: {panel: skills}}",
                          "{type: pick-persona, props: {persona: critic}}"));
    AUTO_HUD struct hud *hud = start_armed(box);
    press(hud, "f12");
    expect_text(hud, "levi  Skills");
    mock_say(box->mock, "Shipped.");
    type(hud, "Now SHIP it\r");
    expect_text(hud, "Heard Now SHIP it");
    type(hud, "more");
    expect_text(hud, "› more");
    expect_text(hud, "Heard Now SHIP it");
    press(hud, "ctrl+u");
    expect_same(levi_ok(box, "call", "automation.history", "{\"name\": \"c\"}"),
                "{\n  \"ok\": true,\n  \"firings\": []\n}\n");
    press(hud, "alt+1 alt+4");
    expect_text(hud, "turned the composer to critic");
}

Test(automation_tab, an_alt_key_fires_from_the_composer)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "a", "{type: key, props: {key: alt+g}}",
                          "{type: notify, props: {text: Fired}}"));
    AUTO_HUD struct hud *hud = start_armed(box);
    press(hud, "alt+g");
    expect_text(hud, "Fired");
    type(hud, "still here");
    expect_text(hud, "› still here");
}

Test(automation_tab, directives_leave_typing_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "a", "{type: key, props: {key: f11}}",
                          "{type: open-panel, props: {panel: skills}}"));
    expect_ok(import_rule(box, "b", "{type: key, props: {key: f12}}",
                          "{type: pick-persona, props: {persona: critic}}"));
    AUTO_HUD struct hud *hud = start_armed(box);
    type(hud, "half a thought");
    press(hud, "f12");
    expect_text(hud, "did not turn to critic");
    press(hud, "alt+0 enter enter f11");
    expect_text(hud, "did not open skills");
    expect_text(hud, "levi  Automation");
}

Test(automation_tab, a_restore_cancels_firings_and_arms_what_it_brings)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(
        box, "{type: functioncall, name: stamp, executor: {kind: command, argv: [touch, stamped]}}",
        "import", "--trust", "-"));
    expect_ok(import_rule(box, "a", "{type: key, props: {key: f12}}",
                          "{type: tool, props: {tool: stamp}}"));
    levi_ok(box, "backup", "old.db");
    AUTO_HUD struct hud *hud = start_armed(box);
    press(hud, "f12");
    expect_text(hud, "touch");
    levi_ok(box, "restore", "old.db");
    expect_text(hud, "The store was replaced");
    expect_no_text(hud, "touch");
    expect_contains(levi_ok(box, "call", "automation.list"), "\"armed\"");
    press(hud, "f12");
    expect_text(hud, "touch");
    expect_rows(box, "SELECT status FROM firings", "running");
}

Test(automation_tab, a_key_that_types_or_is_bound_is_refused)
{
    static const char *const cases[][2] = {
        {"g", "it types"},      {"space", "it types"}, {"ctrl+s", "Save the document"},
        {"ctrl+w", "is bound"}, {"enter", "is bound"}, {"hyper+q", "no such key"}};
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(
            import_rule(box, "a", sandbox_format(box, "{type: key, props: {key: %s}}", cases[i][0]),
                        "{type: notify, props: {text: hi}}"),
            1, cases[i][1]);
}

Test(automation_tab, the_rail_reaches_every_tab_on_small_screens)
{
    static const char *const titles[] = {"Watches", "Apps", "Local chats", "Personas"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    for (int narrow = 0; narrow < 2; narrow++) {
        press(hud, "alt+0");
        expect_text(hud, "▌0");
        for (size_t i = 0; i < COUNT(titles); i++) {
            press(hud, "alt+pagedown");
            expect_text(hud, sandbox_format(box, "levi  %s", titles[i]));
            if (i < 3)
                expect_text(hud, narrow ? "▌·" : sandbox_format(box, "▌  %s", titles[i]));
        }
        press(hud, "[");
        expect_text(hud, "levi  Local chats");
        resize(hud, 60, 16);
    }
}
