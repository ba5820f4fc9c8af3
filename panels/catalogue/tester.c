#include "panels/catalogue/tester.h"

#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "core/chat/route.h"
#include "core/formats/yaml.h"
#include "panels/catalogue/arguments.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/interlock.h"
#include "tui/shell/shell.h"
#include "tui/text/wrap.h"
#include "tui/widgets/pager.h"

#define REQUIRED "Required. "

/* Laying out more of a result than this would take longer than a frame. */
enum { SHOWN_BYTES = 128 << 10 };
enum { TICK_MS = 1000, ROOMY_ROWS = 14, DESCRIPTION_ROWS = 2 };

struct tester {
    char *tool, *description;
    struct arguments_form form;
    struct caller caller;
    struct call *call;
    bool held;
    int64_t since, spent; /* when it last began to run, and how long it ran before that */
    struct timer tick;
    struct styled outcome;
    struct pager result;
};

/* What was typed, by tool. Arguments may be private, so they last only as long as the HUD. */
static cJSON *remembered;

static struct tester *state_of(struct panel *panel)
{
    return panel->state;
}

static void put_result(struct styled *out, const char *answer)
{
    size_t length = strlen(answer);
    AUTO_JSON cJSON *result = length <= 4 * (size_t)SHOWN_BYTES ? json_parse(answer, NULL) : NULL;
    AUTO_BUF struct buf yaml = {0};
    json_set(result, "ok", NULL);
    if (json_text(result, "message")) {
        buf_format(&yaml, "%s\n", json_text(result, "message"));
        json_set(result, "message", NULL);
    }
    if (json_first(result))
        yaml_write(&yaml, result);
    const char *text = result ? buf_text(&yaml) : answer;
    size_t shown = text_fit(text, SHOWN_BYTES);
    if (text[shown])
        styled_format(out, STYLE_WARNING, "! Only the start of %s bytes; `levi call` prints all.\n",
                      marks_count((long)length));
    styled_add(out, STYLE_TEXT, text, shown);
}

static void start_outcome(struct tester *tester)
{
    styled_cut(&tester->outcome, 0);
    pager_free(&tester->result);
}

/* Waiting for the operator does not count. */
static int64_t time_running(const struct tester *tester)
{
    return tester->spent + (tester->held ? 0 : loop_now() - tester->since);
}

static void answered(void *context, const char *answer, bool refused)
{
    struct tester *tester = context;
    tester->call = NULL;
    timer_stop(&tester->tick);
    start_outcome(tester);
    bool cancelled = refused && marks_cancelled(answer);
    enum style style = cancelled ? STYLE_MUTED : refused ? STYLE_DANGER : STYLE_OK;
    styled_put(&tester->outcome, style,
               !refused                        ? "✓ done · "
               : cancelled                     ? "✗ cancelled · "
               : text_starts(answer, NOT_DONE) ? "✗ not done · "
                                               : "✗ failed · ");
    marks_duration(&tester->outcome, style, time_running(tester));
    if (refused)
        styled_put(&tester->result.content, style, answer);
    else
        put_result(&tester->result.content, answer);
    shell_redraw_soon();
}

static void tick(void *context)
{
    struct tester *tester = context;
    timer_start(&tester->tick, TICK_MS, tick, tester);
    shell_redraw_soon();
}

static void progressed(const struct call *call)
{
    shell_redraw_soon();
}

static const char *why_not_run(struct panel *panel)
{
    if (state_of(panel)->call)
        return keys_in("It is still running; {hud.cancel} cancels it");
    const struct tool *tool = tools_find_in(VIEW_DRAFTS, state_of(panel)->tool, NULL);
    const struct tool *target = tool ? tool_target(tool, NULL) : NULL;
    const char *why = tool ? stage_unconfirmed(tool->doc) : NULL;
    return why || !target ? why : stage_unconfirmed(target->doc);
}

static void run(struct panel *panel, int unused)
{
    struct tester *tester = state_of(panel);
    struct error err;
    AUTO_JSON cJSON *arguments = arguments_read(&tester->form, &err);
    start_outcome(tester);
    if (!arguments) {
        styled_put(&tester->outcome, STYLE_DANGER, "✗ not sent");
        styled_put(&tester->result.content, STYLE_DANGER, err.text);
        return;
    }
    AUTO_FREE char *text = json_print(arguments);
    route_name_keys();
    tester->since = loop_now();
    tester->spent = 0;
    tester->held = false;
    tester->call = gate_call(&tester->caller, 0, tester->tool, text, answered, tester);
    tick(tester);
}

void tester_follow_holds(void)
{
    struct panel *panel = shell_find(&tester_panel);
    struct tester *tester = panel ? state_of(panel) : NULL;
    if (!tester || !tester->call || tester->held == gate_is_held(tester->call))
        return;
    tester->spent = time_running(tester);
    tester->held = !tester->held;
    if (!tester->held) {
        tester->since = loop_now();
        tick(tester);
        return;
    }
    timer_stop(&tester->tick);
    /* A hold that comes at once answers the operator's own key. A later one may interrupt. */
    if (panel->focused && gate_holds().at[0] == tester->call && tester->spent < SHELL_UNSEEN_MS)
        interlock_focus();
}

bool tester_cancel(void)
{
    struct panel *panel = shell_find(&tester_panel);
    if (!panel || !state_of(panel)->call)
        return false;
    gate_cancel(state_of(panel)->call);
    return true;
}

static struct argument *current(struct panel *panel)
{
    return arguments_current(&state_of(panel)->form);
}

static bool choosing(struct panel *panel)
{
    return current(panel) && current(panel)->choices;
}

static void turn(struct panel *panel, int step)
{
    argument_turn(current(panel), step);
}

static void scroll(struct panel *panel, int key)
{
    pager_key(&state_of(panel)->result, key);
}

static const char *run_hint(struct panel *panel)
{
    return state_of(panel)->call ? NULL : "call";
}

static const char *scroll_hint(struct panel *panel)
{
    const struct pager *result = &state_of(panel)->result;
    return (int)result->rows.count > result->height ? "scroll" : NULL;
}

static const struct command commands[] = {
    {"tester.run", "enter", "Call the tool", run, .hint_now = run_hint, .why_not = why_not_run},
    {"tester.move", "down up", "Next or previous argument", .hint = "argument", .label = "↑↓",
     .unlisted = true},
    {"tester.right", "right space", "Next choice", turn, "choose", 1, "←→", .when = choosing,
     .unlisted = true},
    {"tester.left", "left", "Previous choice", turn, .value = -1, .when = choosing,
     .unlisted = true},
    {"tester.further", "pagedown", "Scroll the result down", scroll, .value = KEY_PAGE_DOWN,
     .hint_now = scroll_hint, .unlisted = true},
    {"tester.back", "pageup", "Scroll the result up", scroll, .value = KEY_PAGE_UP,
     .unlisted = true},
    {0},
};

/* Letters stop here, since someone filling in a form does not mean them as commands. */
static bool tester_key(struct panel *panel, int key)
{
    if (key == KEY_UP || key == KEY_DOWN)
        arguments_move(&state_of(panel)->form, key == KEY_UP ? -1 : 1);
    return key == KEY_UP || key == KEY_DOWN || (key_printable(key) && key != '?');
}

static struct editor *tester_editor(struct panel *panel)
{
    return current(panel) && !choosing(panel) ? &current(panel)->editor : NULL;
}

static void put_status(struct styled *out, const struct tester *tester)
{
    if (!tester->call)
        styled_append(out, &tester->outcome);
    else if (tester->held)
        styled_put(out, STYLE_WARNING, "! waits for you at the interlock");
    else
        styled_format(out, STYLE_ACCENT, "running for %d s", (int)(time_running(tester) / 1000));
}

static const char *description_of(const struct argument *row)
{
    return row ? json_text_or(row->schema, "description", "") : "";
}

/* Until there is a result, its place has room for a description that one row cuts short. */
static void draw_advice(struct panel *panel, struct canvas canvas)
{
    const char *description = description_of(current(panel));
    pen_paragraph(canvas_take_top(&canvas, 2), STYLE_MUTED,
                  keys_in("{tester.run} calls it for real, as you."));
    if (wrap_height(description, canvas.width - (int)strlen(REQUIRED)) > 1)
        pen_paragraph(canvas, STYLE_TEXT, description);
}

static void draw_answer(struct panel *panel, struct canvas canvas)
{
    struct tester *tester = state_of(panel);
    if (tester->call && tester->call->progress)
        canvas_take_top(&canvas, pen_paragraph(canvas, STYLE_TEXT, tester->call->progress));
    if (tester->call)
        pen_line(canvas, 0, STYLE_MUTED, "%s", keys_in("{hud.cancel} cancels it."));
    else if (!tester->outcome.text.length)
        draw_advice(panel, canvas);
    struct scroll shown = pager_draw(&tester->result, canvas);
    if (shown.shown < shown.total)
        panel->frame.scroll = shown;
}

static void tester_draw(struct panel *panel, struct canvas canvas)
{
    struct tester *tester = state_of(panel);
    int height = canvas.height;
    styled_put(&panel->frame.title, STYLE_STRONG, "Test");
    styled_format(&panel->frame.title, STYLE_MUTED, " · %s", tester->tool);
    put_status(&panel->frame.status, tester);
    if (height >= ROOMY_ROWS || !current(panel)) {
        struct canvas rows =
            canvas_part(canvas, (struct rect){0, 0, canvas.width, DESCRIPTION_ROWS});
        canvas_take_top(&canvas, pen_paragraph(rows, STYLE_TEXT, tester->description));
    }
    if (current(panel) && canvas.height < height) {
        frame_divide(&panel->frame, height - canvas.height);
        canvas_take_top(&canvas, 1);
    }
    if (current(panel)) {
        int wanted = arguments_height(&tester->form, canvas.width);
        struct canvas rows = canvas_take_top(&canvas, CLAMP(wanted, 1, (canvas.height - 1) / 2));
        panel->frame.scroll = arguments_draw(&tester->form, rows, panel->focused);
        pen_line(canvas_take_top(&canvas, 1), 0, STYLE_MUTED, "%s%s",
                 current(panel)->required ? REQUIRED : "", description_of(current(panel)));
    }
    frame_divide(&panel->frame, height - canvas.height);
    canvas_take_top(&canvas, 1);
    draw_answer(panel, canvas);
}

static void tester_open(struct panel *panel, const void *name)
{
    struct tester *tester = state_of(panel);
    const struct tool *tool = tools_find_in(VIEW_DRAFTS, name, NULL);
    tester->tool = xstrdup(name);
    tester->description = xstrdup(tool ? tool_description(tool) : "");
    tester->caller = (struct caller){
        .view = VIEW_DRAFTS, .sees_pages = true, .consent = CONSENT_ASK, .progressed = progressed};
    arguments_open(&tester->form, tool ? tool_parameters(tool) : json_object(),
                   json_get(remembered, name));
}

static void tester_close(struct panel *panel)
{
    struct tester *tester = state_of(panel);
    if (tester->call)
        gate_cancel(tester->call);
    remembered = remembered ? remembered : json_object();
    json_set(remembered, tester->tool, arguments_texts(&tester->form));
    arguments_close(&tester->form);
    caller_forget(&tester->caller);
    styled_free(&tester->outcome);
    pager_free(&tester->result);
    free(tester->tool);
    free(tester->description);
}

const struct panel_ops tester_panel = {
    .name = "tester",
    .title = "Testing a tool",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct tester),
    .commands = commands,
    .open = tester_open,
    .close = tester_close,
    .draw = tester_draw,
    .editor = tester_editor,
    .key = tester_key,
};
