#include "panels/global.h"

#include <stdio.h>

#include "capabilities/holds/waiting.h"
#include "panels/appearance.h"
#include "panels/catalogue/tester.h"
#include "panels/common/marks.h"
#include "panels/common/saving.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"
#include "panels/composer/composer.h"
#include "panels/composer/input.h"
#include "panels/composer/try.h"
#include "panels/interlock.h"
#include "panels/projects/coding.h"
#include "panels/roster.h"
#include "panels/transfer/transfer.h"
#include "panels/trials/trials.h"
#include "tui/shell/dialog.h"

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

static const char *undo_hint(struct panel *panel)
{
    return try_hint(panel) ? "undo" : NULL;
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

#define VIEW(ops, ...) {__VA_ARGS__, .run = roster_toggle, .value = ops##_view},

const struct command global_commands[] = {
    {"hud.save", "ctrl+s", "Save the document on stage", save, .hint_now = save_hint,
     .why_not = nothing_to_save},
    {"hud.hold", "ctrl+g", "Go to the held call", go_to_hold, .when = holding},
    {"hud.deck", "f2", "Open the persona deck", show_tab, .value = TAB_PERSONAS},
    {"hud.maps", "f3", "Open the map editor", show_tab, .value = TAB_MAPS},
    {"hud.composer", "f4", "Open the composer, or zoom it", show_composer},
    /* clang-format off */
    ROSTER(ROSTER_SKIP, ROSTER_SKIP, VIEW, ROSTER_SKIP, ROSTER_SKIP)
    {"hud.try", "f7 alt+t", "Try the last message on the draft", try_again, .hint_now = try_hint},
    /* clang-format on */
    {"hud.undo", "u", "Undo", stage_undo, .value = -1, .hint_now = undo_hint,
     .why_not = stage_empty},
    {"hud.redo", "U", "Redo", stage_undo, .value = 1, .why_not = stage_empty},
    {"hud.import", "<", "Import files or a repository", transfer_import},
    {"hud.back", ">", "Write back to its file", transfer_write_back, .why_not = stage_empty},
    {"hud.export", "|", "Export as…", transfer_export, .why_not = stage_empty},
    {"hud.discard", NULL, "Discard the draft", stage_discard, .why_not = nothing_to_save},
    {"hud.drafts", NULL, "Go to the next draft", next_draft, .why_not = no_drafts},
    {"hud.approve", NULL, "Approve an import", approve},
    {"hud.theme", NULL, "Choose a theme", appearance_pick},
    {"hud.cancel", "ctrl+c", "Cancel the reply, or clear the input", cancel},
    {"hud.quit", "ctrl+q", "Quit", quit},
    {0},
};
