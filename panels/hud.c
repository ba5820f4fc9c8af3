#include "panels/hud.h"

#include <stdio.h>

#include "capabilities/holds/waiting.h"
#include "capabilities/mcp/live.h"
#include "capabilities/notice.h"
#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "capabilities/tools.h"
#include "core/chat/route.h"
#include "core/loop/worker.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "core/store/peers.h"
#include "core/store/settings.h"
#include "panels/appearance.h"
#include "panels/apps/tab.h"
#include "panels/automation/automation.h"
#include "panels/automation/hosting.h"
#include "panels/capabilities.h"
#include "panels/catalogue/tabs.h"
#include "panels/catalogue/tester.h"
#include "panels/chats/chats.h"
#include "panels/common/bundle.h"
#include "panels/common/marks.h"
#include "panels/common/saving.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"
#include "panels/composer/composer.h"
#include "panels/composer/conversations.h"
#include "panels/composer/input.h"
#include "panels/composer/inspector.h"
#include "panels/composer/try.h"
#include "panels/deck/deck.h"
#include "panels/header.h"
#include "panels/history/history.h"
#include "panels/interlock.h"
#include "panels/map/editor.h"
#include "panels/map/floats.h"
#include "panels/projects/coding.h"
#include "panels/projects/past.h"
#include "panels/purged.h"
#include "panels/restored.h"
#include "panels/runs/tab.h"
#include "panels/transfer/transfer.h"
#include "panels/trials/trials.h"
#include "panels/watches/watches.h"
#include "tui/shell/dialog.h"
#include "tui/shell/remap.h"

enum { SETTLE_MS = 100 };
enum { TAB_PERSONAS, TAB_MAPS };

static const struct tab tabs[] = {
    [TAB_PERSONAS] = {"tab.personas", "Personas", &deck_panel},
    [TAB_MAPS] = {"tab.maps", "Maps", &map_editor_panel, .rail = RAIL_NARROW},
    {"tab.tools", "Tools", &tools_tab.stage.ops},
    {"tab.skills", "Skills", &skills_tab.stage.ops},
    {"tab.services", "Services", &services_tab.stage.ops},
    {"tab.toolbanks", "Toolbanks", &toolbanks_tab.stage.ops},
    {"tab.providers", "Providers", &providers_tab.stage.ops},
    {"tab.projects", "Projects", &projects_tab.stage.ops},
    {"tab.runs", "Runs", &runs_tab},
    {"tab.automation", "Automation", &automation_tab.stage.ops},
    {"tab.watches", "Watches", &watches_tab.stage.ops},
    {"tab.apps", "Apps", &apps_tab.stage.ops},
    {"tab.chats", "Local chats", &chats_panel},
    {0},
};

static void show_tab(struct panel *panel, int tab)
{
    shell_show_tab((size_t)tab, true);
}

static void show_composer(struct panel *panel, int unused)
{
    bool again = shell_focused() && shell_focused()->ops == &composer_panel;
    shell_size_dock(again && shell_dock_size() == DOCK_NORMAL ? DOCK_ZOOMED : DOCK_NORMAL);
    shell_open(&composer_panel, NULL, true);
}

enum { CAPABILITIES, INSPECTOR, CONVERSATIONS, TRIALS, COMPARE, HISTORY, REVIEW, MONITOR };
static const struct panel_ops *const views[] = {
    &capabilities_panel, &inspector_panel, &conversations_panel, &trials_panel,
    &compare_panel,      &history_panel,   &review_panel,        &monitor_panel};

static void close_views(void)
{
    shell_close(shell_find(&past_panel));
    for (size_t i = 0; i < COUNT(views); i++)
        shell_close(shell_find(views[i]));
    shell_close(shell_find(&runs_panel));
    shell_close(shell_find(&timeline_panel));
    shell_close(shell_find(&spending_panel));
    shell_close(shell_find(&chats_reader_panel));
    shell_close(shell_find(&firings_panel));
}

const char *hud_panel_name(const struct panel_ops *ops)
{
    for (const struct tab *tab = tabs; tab->id; tab++)
        if (tab->stage == ops)
            return tab->id + strlen("tab.");
    return ops->name;
}

void hud_show(const char *name)
{
    for (size_t tab = 0; tabs[tab].id; tab++)
        if (text_same(hud_panel_name(tabs[tab].stage), name))
            shell_show_tab(tab, false);
    for (size_t view = 0; view < COUNT(views); view++) {
        if (text_same(views[view]->name, name) && !shell_find(views[view])) {
            close_views();
            shell_open(views[view], &(size_t){SIZE_MAX}, false);
        }
    }
}

static void toggle_view(struct panel *panel, int view)
{
    bool was_focused = shell_focused() && shell_focused()->ops == views[view];
    bool on_project = shell_focused() && shell_focused()->ops == &projects_tab.stage.ops;
    if (view == INSPECTOR && on_project && stage_document() && stage_document()->revision)
        coding_prepare(stage_document());
    close_views();
    if (!was_focused)
        shell_open(views[view], &(size_t){SIZE_MAX}, true);
}

static const char *nothing_to_save(struct panel *panel)
{
    static char reason[256];
    struct doc *doc = stage_document();
    if (!doc || draft_changed(doc))
        return stage_empty(panel);
    snprintf(reason, sizeof reason, "No unsaved changes in this %s%s", doc->type->name,
             drafts_all().count ? "; \"Go to the next draft\" in the palette finds the others"
                                : "");
    return reason;
}

static const char *save_hint(struct panel *panel)
{
    static char hint[64];
    struct doc *doc = stage_document();
    const char *name = doc ? marks_name(doc) : "";
    size_t length = text_fit(name, 20);
    snprintf(hint, sizeof hint, "save %.*s%s", (int)length, name, name[length] ? "…" : "");
    return doc ? hint : NULL;
}

static const char *try_hint(struct panel *panel)
{
    return stage_document() && draft_changed(stage_document()) ? "try" : NULL;
}

static void save(struct panel *panel, int unused)
{
    saving_start(stage_document(), NULL);
}

static const char *no_drafts(struct panel *panel)
{
    return drafts_all().count ? NULL : "There are no drafts";
}

static void next_draft(struct panel *panel, int unused)
{
    const struct doc *now = stage_document();
    struct docs drafts = drafts_all();
    size_t next = 0;
    for (size_t i = 0; i + 1 < drafts.count; i++)
        next = drafts.at[i] == now ? i + 1 : next;
    stage_show(drafts.at[next], true);
}

static void approve(struct panel *panel, int unused)
{
    saving_approve();
}

static bool holding(struct panel *panel)
{
    return holds_tally().count;
}

static void go_to_hold(struct panel *panel, int unused)
{
    interlock_focus();
}

static void cancel_caller(struct call *call)
{
    const struct conversation *conversation = call->caller->conversation;
    if (!conversation || !coding_cancel(conversation->id))
        gate_cancel(call);
}

static void cancel(struct panel *panel, int unused)
{
    bool at_hold = shell_focused() && shell_focused()->ops == &interlock_panel;
    if (at_hold && interlock_refuse_stored())
        return;
    struct chat *chat = at_hold ? chat_of(gate_holds().at[0]) : chat_current();
    bool in_composer = shell_focused() && shell_focused()->ops == &composer_panel;
    if (!at_hold && (compare_cancel() || (!in_composer && tester_cancel())))
        return;
    if (at_hold && !chat)
        cancel_caller(gate_holds().at[0]);
    else if (chat && chat_busy(chat))
        chat_cancel(chat);
    else if (chat && coding_resumed_in(chat))
        coding_cancel(chat->conversation->id);
    else if (in_composer && !input_is_empty())
        input_clear();
    else if (!trials_cancel() && !tester_cancel())
        shell_toast(TOAST_INFO, "Nothing to cancel; %s quits", keys_in("{hud.quit}"));
}

static void quit_answered(void *context, int option)
{
    if (option == 1)
        saving_quit();
}

static void quit(struct panel *panel, int unused)
{
    size_t count = coding_count(NULL);
    AUTO_FREE char *title = xformat("Quit, with %zu run%s under way?", count, plural(count));
    if (!count)
        saving_quit();
    else
        dialog_choose(&(struct choice_dialog){
            title,
            "Quitting cancels runs and ends their commands. Edits stay, and can be undone later.",
            .options = {{"n", "Stay"}, {"y", "Cancel and quit"}}, .done = quit_answered});
}

static const struct command commands[] = {
    {"hud.save", "ctrl+s", "Save the document on stage", save, .hint_now = save_hint,
     .why_not = nothing_to_save},
    {"hud.hold", "ctrl+g", "Go to the held call", go_to_hold, .when = holding},
    {"hud.deck", "f2", "Open the persona deck", show_tab, .value = TAB_PERSONAS},
    {"hud.maps", "f3", "Open the map editor", show_tab, .value = TAB_MAPS},
    {"hud.composer", "f4", "Open the composer, or zoom it", show_composer},
    {"hud.capabilities", "f5", "Show capabilities", toggle_view, .value = CAPABILITIES},
    {"hud.inspector", "f6 alt+i", "Inspect the next request", toggle_view, .value = INSPECTOR},
    {"hud.try", "f7 alt+t", "Try the last message on the draft", try_again, .hint_now = try_hint},
    {"hud.conversations", "f8 alt+h", "List and search conversations", toggle_view,
     .value = CONVERSATIONS},
    {"hud.trials", "f9 alt+l", "Show the trials", toggle_view, .value = TRIALS},
    {"hud.compare", "f10 alt+v", "Compare answers side by side", toggle_view, .value = COMPARE},
    {"hud.undo", "u", "Undo", stage_undo, .value = -1, .why_not = stage_empty},
    {"hud.redo", "U", "Redo", stage_undo, .value = 1, .why_not = stage_empty},
    {"hud.review", "=", "Review the draft", toggle_view, .value = REVIEW,
     .why_not = nothing_to_save},
    {"hud.history", "H", "Show the history", toggle_view, .value = HISTORY, .why_not = stage_empty},
    {"hud.import", "<", "Import files or a repository", transfer_import},
    {"hud.back", ">", "Write it back to its file, or export it", transfer_write_back,
     .why_not = stage_empty},
    {"hud.export", "alt+>", "Export as…", transfer_export, .why_not = stage_empty},
    {"hud.discard", NULL, "Discard the draft", stage_discard, .why_not = nothing_to_save},
    {"hud.drafts", NULL, "Go to the next draft", next_draft, .why_not = no_drafts},
    {"hud.approve", NULL, "Approve an import", approve},
    {"hud.monitor", NULL, "Open the monitor", toggle_view, .value = MONITOR},
    {"hud.theme", NULL, "Choose a theme", appearance_pick},
    {"hud.cancel", "ctrl+c", "Cancel the reply, or clear the input", cancel},
    {"hud.quit", "ctrl+q", "Quit", quit},
    {0},
};

static void leave(void)
{
    hosting_stop();
    chats_cancel_all();
    coding_cancel_jobs();
    tester_cancel();
    trials_cancel();
    live_dismiss();
    notice_with(NULL);
    db_on_trouble(NULL);
    struct error err;
    journal_renew();
    if (!journal_flush(&err))
        db_note_trouble(err.text);
}

static char **environment_without_keys(void)
{
    route_name_keys();
    return secrets_clean_environment();
}

static const struct shell_app app = {
    .name = "levi",
    .tabs = tabs,
    .commands = commands,
    .breadcrumb = header_breadcrumb,
    .status = header_status,
    .scope_opened = scope_open,
    .scope_closed = scope_close,
    .before_input = peers_catch_up,
    .panel_opened = hosting_panel_opened,
    .spare_key = hosting_spare_key,
    .leave = leave,
    .environment = environment_without_keys,
};

static void show_panel(const char *scope, const char *name)
{
    if (!name)
        stage_withhold(NULL);
    else if (text_same(scope, SCOPE_MAP_EDITOR))
        map_editor_show(name);
    for (unsigned dial = 0; text_same(scope, SCOPE_DECK) && dial < DIAL_COUNT; dial++)
        if (text_same(deck_dials[dial]->name, name))
            dials_open(dial, false);
    shell_redraw_soon();
}

static bool typing_in(const struct doctype *type)
{
    struct panel *panel = shell_focused();
    if (!panel || stage_type() != type || panel->ops == &composer_panel ||
        panel->ops == &interlock_panel)
        return false;
    /* A dial that is only being browsed would also send the next key to the wrong document. */
    return panel->ops->placement != PLACE_STAGE ||
           (panel->ops->editor && panel->ops->editor(panel));
}

static struct conversation *current_conversation(void)
{
    return chat_current()->conversation;
}

static void page_changed(struct doc *recovered)
{
    if (recovered)
        shell_toast(TOAST_INFO, "Recovered an unsaved draft of \"%s\"", recovered->name);
    shell_redraw_soon();
}

static const struct page_host host = {show_panel, typing_in, input_append, current_conversation,
                                      page_changed};

static void redraw(void *context)
{
    shell_redraw_soon();
}

static void holds_changed(void *context)
{
    interlock_sync(NULL);
    tester_follow_holds();
}

static void poked(void *context)
{
    if (db_replaced())
        restored_follow();
    else
        docs_refresh();
    purged_follow();
    holds_collect();
    hosting_poked();
}

static void show_trouble(void *context)
{
    const char *trouble = db_trouble();
    if (trouble)
        shell_toast(TOAST_ERROR, "%s", trouble);
}

static void show_notice(const char *text)
{
    shell_toast(TOAST_INFO, "%s", text);
}

static void troubled(void)
{
    static struct timer soon;
    timer_start(&soon, 0, show_trouble, NULL);
}

/* A note rather than a question, which keys typed ahead could answer. */
static void offer_recovered_drafts(bool may_move)
{
    struct docs drafts = drafts_all();
    struct doc *last = NULL;
    AUTO_BUF struct buf names = {0};
    VEC_EACH (doc, drafts) {
        buf_format(&names, "%s%s \"%s\"", last ? ", " : "", (*doc)->type->name, (*doc)->name);
        last = *doc;
    }
    if (last && chat_current())
        chat_note(chat_current(), false, "Recovered the unsaved draft%s of %s. %s",
                  plural(drafts.count), names.data,
                  keys_in("{^hud.save} saves; {^shell.palette} can review or discard."));
    if (last && may_move)
        stage_show(last, false);
}

static bool select_named(const struct doctype *type, const char *name, struct error *err)
{
    struct doc *doc = name ? doc_find(type, name, err) : NULL;
    if (doc)
        selection_set(doc);
    return doc || !name;
}

void hud_configure(cJSON *problems)
{
    AUTO_SETTINGS struct settings settings = settings_read(problems);
    editor_use_vi(settings.vi);
    appearance_apply(&settings);
    remap_apply(&(struct remap_app){hud_each_command, "hud.quit", "interlock.yes"}, &settings);
}

static void show_problems(const cJSON *problems)
{
    size_t count = json_count(problems);
    if (count == 1)
        shell_toast(TOAST_ERROR, "%s", problems->child->valuestring);
    else if (count)
        shell_toast(TOAST_ERROR, "%s (and %zu more, which `levi doctor` lists)",
                    problems->child->valuestring, count - 1);
}

/* Most of what a start reads is not read again. */
static void settle(void *unused)
{
    interlock_follow_store();
    hosting_start();
    db_release();
    mem_trim();
}

bool hud_run(const char *persona, const char *map, struct error *err)
{
    peers_listen(poked, NULL);
    journal_own(peers_name());
    drafts_recover();
    stage_use_tabs(tabs);
    AUTO_JSON cJSON *problems = json_array();
    hud_configure(problems);
    if (!select_named(persona_type, persona, err) || !select_named(map_type, map, err) ||
        !shell_start(&app, map ? TAB_MAPS : TAB_PERSONAS, err))
        return false;
    selection_host_with(&host);
    docs_observe(redraw, NULL);
    gate_observe(holds_changed, NULL);
    db_on_trouble(troubled);
    worker_spare_a_core();
    notice_with(show_notice);
    tools_observe(redraw, NULL);
    jobs_observe(redraw, NULL);
    live_welcome();
    input_recover();
    chat_current();
    offer_recovered_drafts(!persona && !map);
    shell_open(&composer_panel, NULL, true);
    show_problems(problems);
    static struct timer settling;
    timer_start(&settling, SETTLE_MS, settle, NULL);
    shell_run();
    return true;
}

void hud_each_command(command_visit_fn *visit, void *context)
{
    const struct {
        const char *group;
        const struct command *commands;
    } tables[] = {
        {composer_panel.title, composer_panel.commands},
        {inspector_panel.title, inspector_panel.commands},
        {conversations_panel.title, conversations_panel.commands},
        {trials_panel.title, trials_panel.commands},
        {runs_panel.title, runs_panel.commands},
        {compare_panel.title, compare_panel.commands},
        {history_panel.title, history_panel.commands},
        {review_panel.title, review_panel.commands},
        {import_panel.title, import_panel.commands},
        {deck_panel.title, deck_panel.commands},
        {map_editor_panel.title, map_editor_panel.commands},
        {"Lists of rules", floats_list_commands},
        {"Warnings", warnings_panel.commands},
        {capabilities_panel.title, capabilities_panel.commands},
        {"Catalogues", catalogue_commands},
        {"Catalogues", providers_tab.commands},
        {tools_tab.stage.ops.title, tools_tab.commands},
        {tester_panel.title, tester_panel.commands},
        {skills_tab.stage.ops.title, skills_tab.commands},
        {services_tab.stage.ops.title, services_tab.commands},
        {projects_tab.stage.ops.title, projects_tab.commands},
        {past_panel.title, past_panel.commands},
        {runs_tab.title, runs_tab.commands},
        {timeline_panel.title, timeline_panel.commands},
        {spending_panel.title, spending_panel.commands},
        {automation_tab.stage.ops.title, automation_tab.commands},
        {firings_panel.title, firings_panel.commands},
        {watches_tab.stage.ops.title, watches_tab.commands},
        {monitor_panel.title, monitor_panel.commands},
        {apps_tab.stage.ops.title, apps_tab.commands},
        {chats_panel.title, chats_panel.commands},
        {chats_reader_panel.title, chats_reader_panel.commands},
        {bundle_panel.title, bundle_panel.commands},
        {"Forms", deck_dials[DIAL_IDENTITY]->commands},
        {"Checklists", deck_dials[DIAL_POLICY]->commands},
        {interlock_panel.title, interlock_panel.commands},
    };
    shell_each_command(&app, visit, context);
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const struct command *command = tables[i].commands; command && command->id; command++)
            visit(context, tables[i].group, command);
    dialog_each_command(visit, context);
}
