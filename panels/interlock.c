#include "panels/interlock.h"

#include "capabilities/gate.h"
#include "capabilities/holds/shown.h"
#include "capabilities/holds/waiting.h"
#include "panels/composer/composer.h"
#include "panels/composer/input.h"
#include "panels/interlock_words.h"
#include "tui/shell/shell.h"
#include "tui/widgets/pager.h"

#define WHERE "in the HUD"

enum {
    /* After an answer that may be the first letter of a message, how long to wait for a second. */
    SECOND_LETTER_MS = 300,
    /* Someone who pressed a key this recently is in the middle of something. */
    BUSY_MS = 1500,
};

enum answer { NO, YES, FOR_CONVERSATION };
/* What the one line of text at the foot is taking. */
enum entry { NOTHING, REASON, CODE };

struct interlock {
    struct call *call; /* NULL for a hold of another process */
    cJSON *hold;       /* as from stored_read; for a call, only {shown} */
    struct pager pager;
    const char *unread; /* the part of its diff that the pager does not have yet */
    struct timer reading;
    bool drawn, armed;
    bool cut_short; /* the last hold went while its answer was being typed */
    struct timer arming;
    bool took_focus; /* by itself, so keys may be meant for the panel that had it */
    int pending;     /* an answer key, while it is not yet known to stand alone */
    int meant;       /* what that key answers */
    struct timer deciding;
    struct editor line;
    enum entry entry;
};

static const cJSON *shown_in(const struct interlock *interlock)
{
    return json_get(interlock->hold, "shown");
}

static bool may_take_focus(void)
{
    struct panel *panel = shell_focused();
    if (!panel || panel->ops->placement == PLACE_MODAL)
        return false;
    if (panel->ops == &composer_panel)
        return composer_is_idle();
    return !(panel->ops->editor && panel->ops->editor(panel)) &&
           loop_now() - shell_last_key() > BUSY_MS;
}

/* This HUD's own calls come first, since its operator is waiting for them. */
static bool shows_the_first(const struct interlock *interlock)
{
    const struct stored_holds *stored = holds_elsewhere();
    if (gate_holds().count)
        return interlock->call == gate_holds().at[0];
    return stored->count && json_long(interlock->hold, "id", 0) == stored->at[0].id;
}

/* NULL if none waits, or the first is still being read. */
static cJSON *read_the_first(void)
{
    cJSON *hold = gate_holds().count ? json_object() : NULL;
    if (hold)
        json_set(hold, "shown", gate_shown(gate_holds().at[0]));
    bool pending = false;
    VEC_EACH (stored, *holds_elsewhere())
        if (!hold && !pending)
            hold = stored_read_soon(stored->id, &pending, interlock_sync);
    return hold;
}

static void read_on(void *context)
{
    struct interlock *interlock = context;
    interlock->unread = interlock_put_diff(&interlock->pager.content, interlock->unread);
    if (*interlock->unread)
        timer_start(&interlock->reading, 0, read_on, interlock);
    else
        timer_stop(&interlock->reading);
    /* Now, or all that is added between two frames would be wrapped in one. */
    if (interlock->drawn)
        pager_height(&interlock->pager, interlock->pager.width);
    shell_redraw_soon();
}

void interlock_sync(void *unused)
{
    struct panel *panel = shell_find(&interlock_panel);
    shell_redraw_soon();
    struct holds holds = gate_holds();
    VEC_EACH (call, holds)
        chat_changed(chat_of(*call));
    if (panel && shows_the_first(panel->state))
        return;
    cJSON *hold = read_the_first();
    if (!hold) {
        shell_close(panel);
        return;
    }
    if (!panel) {
        bool focus = may_take_focus();
        panel = shell_open(&interlock_panel, NULL, focus);
        ((struct interlock *)panel->state)->took_focus = focus;
    }
    struct interlock *interlock = panel->state;
    interlock->cut_short = interlock->entry != NOTHING;
    interlock->entry = NOTHING;
    interlock->call = holds.count ? holds.at[0] : NULL;
    cJSON_Delete(interlock->hold);
    interlock->hold = hold;
    interlock->drawn = interlock->armed = false;
    timer_stop(&interlock->arming);
    timer_stop(&interlock->deciding);
    pager_free(&interlock->pager);
    interlock_describe(&interlock->pager.content, shown_in(interlock));
    interlock->unread = json_text_or(shown_in(interlock), "diff", "");
    read_on(interlock);
}

void interlock_follow_store(void)
{
    holds_observe(interlock_sync, NULL);
    if (holds_elsewhere()->count)
        interlock_sync(NULL);
}

/* May close the panel. */
static void give_answer(struct interlock *interlock, bool yes, const char *reason)
{
    interlock->entry = NOTHING;
    if (interlock->call) {
        gate_answer(interlock->call, yes, reason);
        return;
    }
    struct error err;
    if (!stored_answer(interlock->hold, yes, reason, WHERE, &err)) {
        shell_toast(TOAST_ERROR, "%s", err.text);
        json_set(interlock->hold, "id", NULL);
    }
    holds_collect();
    interlock_sync(NULL);
}

bool interlock_refuse_stored(void)
{
    struct panel *panel = shell_find(&interlock_panel);
    struct interlock *interlock = panel ? panel->state : NULL;
    if (!interlock || interlock->call)
        return false;
    /* Unless it is unseen, and the key was meant for something else. */
    if (interlock->armed)
        give_answer(interlock, false, NULL);
    return true;
}

void interlock_focus(void)
{
    struct panel *panel = shell_find(&interlock_panel);
    if (!panel)
        return;
    ((struct interlock *)panel->state)->took_focus = false;
    shell_focus(panel);
}

static bool entering(struct panel *panel)
{
    return ((struct interlock *)panel->state)->entry != NOTHING;
}

static bool asking(struct panel *panel)
{
    const struct interlock *interlock = panel->state;
    return interlock->armed && !interlock->reading.armed && !interlock->deciding.armed &&
           !entering(panel);
}

static bool lasts(const struct interlock *interlock, bool for_run)
{
    const struct call *call = interlock->call;
    return call && gate_may_allow(call) && !!call->caller->view.project == for_run;
}

static bool may_allow(struct panel *panel)
{
    return asking(panel) && lasts(panel->state, false);
}

static bool may_allow_in_run(struct panel *panel)
{
    return asking(panel) && lasts(panel->state, true);
}

static void enter(struct panel *panel, int entry)
{
    struct interlock *interlock = panel->state;
    interlock->entry = (enum entry)entry;
    editor_load(&interlock->line, "");
    interlock->line.placeholder = entry == CODE ? "six digits" : "why not? The model reads this.";
    shell_redraw_soon();
}

static void decided(void *context)
{
    struct panel *panel = context;
    struct interlock *interlock = panel->state;
    interlock->took_focus = false;
    if (interlock->meant == FOR_CONVERSATION)
        gate_allow(interlock->call);
    else if (interlock->meant == YES && shown_is_grave(shown_in(interlock)))
        enter(panel, CODE);
    else
        give_answer(interlock, interlock->meant == YES, NULL);
}

/* Someone who never looked up may be starting a message with "you" or "now". */
static void answer_key(struct panel *panel, int meant)
{
    struct interlock *interlock = panel->state;
    interlock->pending = panel->key;
    interlock->meant = meant;
    if (interlock->took_focus)
        timer_start(&interlock->deciding, SECOND_LETTER_MS, decided, panel);
    else
        decided(panel);
}

static void submit(struct panel *panel, int unused)
{
    struct interlock *interlock = panel->state;
    AUTO_FREE char *text = xstrdup(editor_text(&interlock->line));
    struct error err;
    interlock->took_focus = false;
    if (interlock->entry == REASON) {
        give_answer(interlock, false, text);
    } else if (interlock->call ? gate_vouch(interlock->call, text, &err)
                               : stored_vouch(interlock->hold, text, &err)) {
        give_answer(interlock, true, NULL);
    } else {
        shell_toast(TOAST_ERROR, "%s", err.text);
        enter(panel, CODE);
    }
}

static const char *scroll_hint(struct panel *panel)
{
    const struct pager *pager = &((struct interlock *)panel->state)->pager;
    return (int)pager->rows.count > pager->height ? "read on" : NULL;
}

static const struct command commands[] = {
    {"interlock.scroll", "down up", "Scroll what it shows", .label = "↑↓", .hint_now = scroll_hint,
     .unlisted = true},
    {"interlock.yes", "y", "Yes, allow it", answer_key, "yes", YES, .when = asking,
     .unlisted = true},
    {"interlock.no", "n", "No", answer_key, "no", NO, .when = asking, .unlisted = true},
    {"interlock.reason", "r", "No, with a reason", enter, "no, with a reason", REASON,
     .when = asking, .unlisted = true},
    {"interlock.allow", "A", "Allow this tool for this conversation", answer_key,
     "allow for this conversation", FOR_CONVERSATION, .when = may_allow, .unlisted = true},
    {"interlock.allow-run", "A", "Allow this tool, or all writes, for this run", answer_key,
     "allow for this run", FOR_CONVERSATION, .when = may_allow_in_run, .unlisted = true},
    {"interlock.refuse", "enter", "Send the reason or the code", submit, "send", .when = entering,
     .unlisted = true},
    {"interlock.back", "esc", "Drop the reason or the code", enter, "back", NOTHING,
     .when = entering, .unlisted = true},
    {0},
};

/* Gives focus back, if it was taken unasked. */
static struct panel *step_aside(struct panel *panel)
{
    struct interlock *interlock = panel->state;
    struct panel *before = interlock->took_focus ? shell_focused_before() : NULL;
    interlock->took_focus = false;
    shell_focus(before);
    return before;
}

static void arm(void *context)
{
    ((struct interlock *)context)->armed = true;
    shell_redraw_soon();
}

static bool interlock_key(struct panel *panel, int key)
{
    struct interlock *interlock = panel->state;
    /* The rest of what was being typed for the last hold must not answer this one. */
    if (interlock->cut_short && interlock->arming.armed)
        timer_start(&interlock->arming, BUSY_MS, arm, interlock);
    bool second_letter = interlock->deciding.armed && key_printable(key);
    if (!second_letter && (interlock->armed || !key_printable(key)) &&
        pager_key(&interlock->pager, key))
        return true;
    struct panel *before = key_printable(key) ? step_aside(panel) : NULL;
    if (second_letter) {
        timer_stop(&interlock->deciding);
        if (before)
            shell_pass_key(before, interlock->pending);
    }
    return before ? shell_pass_key(before, key) : key_printable(key) && !interlock->armed;
}

static bool interlock_paste(struct panel *panel, const char *text)
{
    const struct panel *before = entering(panel) ? NULL : step_aside(panel);
    if (before && before->ops == &composer_panel)
        input_append(text);
    return before;
}

static struct editor *interlock_editor(struct panel *panel)
{
    return entering(panel) ? &((struct interlock *)panel->state)->line : NULL;
}

static int interlock_height(struct panel *panel, int width)
{
    return pager_height(&((struct interlock *)panel->state)->pager, width) + 2;
}

static void draw_choices(const struct panel *panel, struct canvas canvas)
{
    struct interlock *interlock = panel->state;
    struct pen pen = pen_at(canvas, 0, 0);
    if (interlock->entry != NOTHING) {
        const char *label = interlock->entry == CODE ? "code:" : "no:";
        pen_put(&pen, STYLE_DANGER, label);
        canvas_take_left(&canvas, (int)strlen(label) + 1);
        editor_draw(&interlock->line, canvas, panel->focused);
    } else if (!panel->focused) {
        pen_put(&pen, STYLE_KEY, keys_in("{^hud.hold}"));
        pen_put(&pen, STYLE_MUTED, " to answer; your keys still go where they were");
    } else if (!interlock->armed || interlock->reading.armed) {
        pen_put(&pen, STYLE_MUTED, "…");
    } else {
        const struct call *call = interlock->call;
        for (const struct command *command = commands; command->when != entering; command++) {
            /* Untranslated, as the keys of a hold are. */
            int key = command_keys(command)->at[0];
            bool in_run = command->when == may_allow_in_run;
            if (!key || !command->run || (command->when != asking && !lasts(interlock, in_run)))
                continue;
            AUTO_BUF struct buf label = {0};
            key_label(&label, key);
            pen_put(&pen, STYLE_KEY, label.data);
            if (in_run && call->tool->executor->allowance)
                pen_format(&pen, STYLE_TEXT, " allow %s for this run",
                           call->tool->executor->allowance);
            else
                pen_format(&pen, STYLE_TEXT, " %s    ", command->hint);
        }
    }
}

static void interlock_draw(struct panel *panel, struct canvas canvas)
{
    struct interlock *interlock = panel->state;
    if (!interlock->drawn)
        timer_start(&interlock->arming, interlock->cut_short ? BUSY_MS : SHELL_UNSEEN_MS, arm,
                    interlock);
    interlock->drawn = true;
    interlock_label(&panel->frame, interlock->hold, interlock->call);
    draw_choices(panel, canvas_take_bottom(&canvas, 1));
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);
    panel->frame.scroll = pager_draw(&interlock->pager, canvas);
}

static void interlock_close(struct panel *panel)
{
    struct interlock *interlock = panel->state;
    timer_stop(&interlock->arming);
    timer_stop(&interlock->deciding);
    timer_stop(&interlock->reading);
    cJSON_Delete(interlock->hold);
    pager_free(&interlock->pager);
    editor_free(&interlock->line);
}

const struct panel_ops interlock_panel = {
    .name = "interlock",
    .title = "Interlock",
    .placement = PLACE_ALERT,
    .state_size = sizeof(struct interlock),
    .commands = commands,
    .height_for = interlock_height,
    .draw = interlock_draw,
    .close = interlock_close,
    .editor = interlock_editor,
    .key = interlock_key,
    .paste = interlock_paste,
};
