#include "panels/hud.h"

#include "capabilities/holds/waiting.h"
#include "capabilities/mcp/live.h"
#include "capabilities/notice.h"
#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "capabilities/tools.h"
#include "core/chat/route.h"
#include "core/loop/worker.h"
#include "core/skills/local.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "core/store/peers.h"
#include "core/store/settings.h"
#include "panels/appearance.h"
#include "panels/automation/hosting.h"
#include "panels/catalogue/tester.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"
#include "panels/composer/composer.h"
#include "panels/composer/input.h"
#include "panels/deck/deck.h"
#include "panels/global.h"
#include "panels/header.h"
#include "panels/interlock.h"
#include "panels/map/editor.h"
#include "panels/projects/coding.h"
#include "panels/purged.h"
#include "panels/restored.h"
#include "panels/roster.h"
#include "panels/trials/trials.h"
#include "tui/shell/dialog.h"
#include "tui/shell/remap.h"

enum { SETTLE_MS = 100 };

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

static const struct shell_app app = {
    .name = "levi",
    .tabs = roster_tabs,
    .commands = global_commands,
    .breadcrumb = header_breadcrumb,
    .status = header_status,
    .scope_opened = scope_open,
    .scope_closed = scope_close,
    .before_input = peers_catch_up,
    .panel_opened = hosting_panel_opened,
    .spare_key = hosting_spare_key,
    .leave = leave,
    .environment = route_environment_without_keys,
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
    remap_apply(&(struct remap_app){hud_each_command, "hud.quit", "interlock.yes", roster_includes},
                &settings);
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
    local_skills_read_ahead();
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
    stage_use_tabs(roster_tabs);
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
    shell_each_command(&app, visit, context);
    roster_each_command(visit, context);
    dialog_each_command(visit, context);
}
