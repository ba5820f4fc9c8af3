/* One key means one thing in every tab, as docs/hud.md says. Read from the command tables. */
#include <stdio.h>

#include "tests/support/sandbox.h"

/* The commands that may have each key, by how their ids end. Those must have it, too. */
static const struct meaning {
    const char *key, *endings;
} meanings[] = {
    {"n", ".new browse.trial"},
    {"a", ".add tools.argument apps.key"},
    {"e", ".edit deck.prompt browse.rewrite"},
    {"y", ".duplicate browse.copy"},
    {"r", ".rename"},
    {"x", ".remove deck.delete catalogue.delete conversations.delete review.revert"},
    {"/", ".filter .search"},
    {"t", ".test .check .fire trials.run"},
    {"R", ".regenerate .refresh .fetch .rearm record.resume timeline.resume"},
    {"z", ".off .switch .retire"},
    {"Z", "projects.undo past.undo record.undo timeline.undo"},
    {"A", ".approve .trust .confirm"},
    {"T", ".policy services.tools"},
    {"i", ".inspect .explain chats.context"},
    {"v", ".view .raw .measure .scale .side trials.back"},
    {"J", "map.later automation.later"},
    {"K", "map.earlier automation.earlier"},
    {"+", ".more .closer"},
    {"-", ".fewer map.further"},
    {"}", "timeline.next chats.next"},
    {"{", "timeline.previous chats.previous"},
    {"*", ".all checklist.mode"},
    {">", "hud.back browse.save conversations.export"},
    {"u", "hud.undo"},
    {"U", "hud.redo"},
    {"=", "hud.review"},
    {"H", "hud.history"},
    {"<", "hud.import"},
    {"]", "tab.next"},
    {"[", "tab.previous"},
};

static bool ends_in_one_of(const char *id, const char *endings)
{
    AUTO_FREE char *padded = xformat(" %s ", endings);
    AUTO_FREE char *whole = xformat(" %s ", id);
    AUTO_FREE char *last = xformat(" %s ", strrchr(id, '.'));
    return strstr(padded, whole) || strstr(padded, last);
}

/* Chords, such as those that work in text, are not held to a letter. */
static bool has_plain_key(const char *keys)
{
    for (const char *at = keys; (at = strchr(at, '`')); at = strchr(at + 1, '`') + 1)
        if (at[2] == '`')
            return true;
    return false;
}

Test(convention, a_key_means_one_thing_and_an_act_has_one_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *manual = xstrdup(levi_ok(box, "help", "keys"));
    AUTO_BUF struct buf wrong = {0};
    size_t held = 0;
    char *rest = NULL;
    for (char *row = strtok_r(manual, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
        char keys[128], id[64];
        if (sscanf(row, "| %127[^|]|%*[^|]| `%63[^`]", keys, id) != 2 ||
            text_starts(id, "interlock."))
            continue;
        for (const struct meaning *meaning = meanings; meaning < meanings + COUNT(meanings);
             meaning++) {
            AUTO_FREE char *quoted = xformat("`%s`", meaning->key);
            bool has = strstr(keys, quoted), means = ends_in_one_of(id, meaning->endings);
            held += has;
            if (has != means && has_plain_key(keys))
                buf_format(&wrong, "\n%s should %shave %s", id, has ? "not " : "", quoted);
        }
    }
    expect_same(buf_text(&wrong), "");
    cr_assert_geq(held, COUNT(meanings));
}
