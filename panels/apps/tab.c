#include "panels/apps/tab.h"

#include "capabilities/apps/keys.h"
#include "tui/shell/dialog.h"
#include "tui/terminal/clipboard.h"

enum { MOST_KEYS_NAMED = 3 };

static void status(struct styled *out, struct entry entry)
{
    size_t count = json_count(json_get(entry.body, "permissions"));
    styled_format(out, STYLE_MUTED, "%zu grant%s", count, plural(count));
}

static void summary(struct styled *out, struct entry entry)
{
    AUTO_JSON cJSON *keys = app_keys(entry.doc);
    size_t count = json_count(keys);
    if (!json_first(json_get(entry.body, "permissions")))
        styled_put(out, STYLE_WARNING, keys_in("! It is granted nothing; {apps.grant} chooses.\n"));
    if (!count) {
        styled_put(out, STYLE_MUTED,
                   keys_in(entry.doc->revision ? "It has no key; {apps.key} makes one.\n"
                                               : "Once it is saved, {apps.key} makes a key.\n"));
        return;
    }
    styled_format(out, STYLE_TEXT, "%zu key%s", count, plural(count));
    JSON_EACH (key, count <= MOST_KEYS_NAMED ? keys : NULL)
        styled_format(out, STYLE_TEXT, "%s %s", key == keys->child ? ":" : ",",
                      json_text(key, "hint"));
    styled_put(out, STYLE_TEXT, "\n");
}

static const struct dial grants_dial = {&app_type, FIELDS("permissions"), .kind = KIND_PERMISSION};
static const struct panel_ops grants_panel = CHECKLIST_DIAL("grants", "Permissions", &grants_dial);

static void grant(struct panel *panel, int unused)
{
    shell_open(&grants_panel, NULL, true);
}

static bool choose(struct doc *doc, const char *field)
{
    if (text_same(field, "permissions"))
        grant(NULL, 0);
    return text_same(field, "permissions");
}

static void remark(struct styled *out, struct doc *doc, const char *field)
{
    if (text_same(field, "actions"))
        styled_put(out, STYLE_MUTED,
                   "Its own tools, as in: - {name: find, executor: {kind: http, ref: URL}}");
}

static void copied(void *context, bool sent, const char *what_is_known)
{
    shell_toast(sent ? TOAST_OK : TOAST_ERROR, "%s", what_is_known);
}

static void show_key(char *key);

/* A terminal may drop a copy without a word, so the key stays in view until it is put away. */
static void key_seen(void *key, int option)
{
    if (option == 0) {
        clipboard_copy(key, copied, NULL);
        show_key(key);
    } else {
        free(key);
    }
}

/* Takes the key. */
static void show_key(char *key)
{
    AUTO_STYLED struct styled detail = {0};
    styled_put(&detail, STYLE_STRONG, key);
    dialog_choose(&(struct choice_dialog){
        "New key",
        "Keep it now: it cannot be shown again. The app sends it to levi serve as its API key, or "
        "as a bearer token.",
        &detail,
        {{"c", "Copy"}, {"d", "Done"}},
        key_seen,
        key});
}

static void make_key(struct panel *panel, int unused)
{
    struct error err;
    char *key = app_key_make(stage_document(), &err);
    if (key)
        show_key(key);
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static const char *why_no_key(struct panel *panel)
{
    if (!stage_document())
        return stage_empty(panel);
    return stage_document()->revision ? NULL : keys_in("Save it first, with {hud.save}");
}

struct revocation {
    struct doc *app;
    char *hint; /* NULL for all */
};

static void revoke_if_sure(void *context, int option)
{
    AUTO_FREE struct revocation *revocation = context;
    AUTO_FREE char *hint = revocation->hint;
    struct error err;
    if (option != 1)
        return;
    long count = app_key_revoke(revocation->app, hint, &err);
    if (count)
        shell_toast(TOAST_OK, "Revoked %ld key%s", count, plural((size_t)count));
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void key_picked(void *app, const struct pick *pick)
{
    if (!pick)
        return;
    struct revocation *revocation = xmalloc(sizeof *revocation);
    *revocation = (struct revocation){app, pick->value ? NULL : xstrdup(pick->label)};
    AUTO_FREE char *title = xformat("Revoke %s?", pick->label);
    dialog_choose(&(struct choice_dialog){
        title, "Whatever uses it is refused from now on. This cannot be undone.",
        .options = {{"n", "Keep"}, {"y", "Revoke"}}, revoke_if_sure, revocation});
}

static void revoke_key(struct panel *panel, int unused)
{
    AUTO_JSON cJSON *keys = app_keys(stage_document());
    if (!keys->child) {
        shell_toast(TOAST_INFO, "It has no key");
        return;
    }
    struct panel *picker = dialog_pick(
        &(struct picker_dialog){"Revoke a key", .done = key_picked, .context = stage_document()});
    JSON_EACH (key, keys)
        picker_add(picker, &(struct pick){json_text(key, "hint"), json_text(key, "made")});
    if (keys->child->next)
        picker_add(picker, &(struct pick){"every key", .value = true});
}

static const struct command commands[] = {
    {"apps.grant", "p", "Choose its permissions", grant, "permissions", .why_not = stage_empty},
    {"apps.key", "a", "Make a key", make_key, "key", .why_not = why_no_key},
    {"apps.revoke", "X", "Revoke a key", revoke_key, "revoke", .why_not = why_no_key},
    {0},
};

struct catalogue apps_tab = {
    CATALOGUE("apps", "Apps", &app_type),
    .stage.dial.choose = choose,
    .stage.dial.remark = remark,
    .commands = commands,
    .empty =
        "An app is a program that may call levi serve, with a key and permissions of its own.\n"
        "{catalogue.new} adds one.",
    .status = status,
    .summary = summary,
};
