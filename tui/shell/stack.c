#include "tui/shell/stack.h"

static const struct shell_app *app;
static struct slot *slots;
static VEC(struct slot *) closed;
static unsigned long moment;
static size_t current_tab;

bool panel_is(const struct panel *panel, unsigned places)
{
    return panel && (places >> panel->ops->placement & 1);
}

bool panel_closed(const struct panel *panel)
{
    return ((const struct slot *)panel)->closed;
}

const char *panel_title(const struct panel *panel)
{
    return panel->ops->title ? panel->ops->title : panel->ops->name;
}

struct editor *panel_editor(struct panel *panel)
{
    return panel && panel->ops->editor ? panel->ops->editor(panel) : NULL;
}

void panel_report_edit(struct panel *panel, const struct editor *editor, unsigned long before)
{
    if (editor->changes != before && panel->ops->edited)
        panel->ops->edited(panel);
}

const struct shell_app *stack_app(void)
{
    return app;
}

struct slot *stack_first(void)
{
    return slots;
}

struct slot *stack_top(unsigned places)
{
    struct slot *top = NULL;
    EACH_SLOT (slot)
        if (panel_is(&slot->panel, places) && (!top || slot->raised_at > top->raised_at))
            top = slot;
    return top;
}

/* Among panels that never had focus, the stage comes first. */
static unsigned long recency(const struct slot *slot)
{
    return slot->focused_at * 2 + panel_is(&slot->panel, STAGES);
}

static struct slot *recent_but(unsigned places, const struct panel *excluded)
{
    struct slot *best = NULL;
    EACH_SLOT (slot) {
        bool eligible = panel_is(&slot->panel, places) && &slot->panel != excluded;
        if (eligible && (!best || recency(slot) > recency(best)))
            best = slot;
    }
    return best;
}

struct slot *stack_recent(unsigned places)
{
    return recent_but(places, NULL);
}

static struct panel *focus_without(const struct panel *excluded)
{
    struct slot *modal = recent_but(MODALS, excluded);
    return (struct panel *)(modal ? modal : recent_but(ANY_PLACE, excluded));
}

struct panel *shell_focused(void)
{
    return focus_without(NULL);
}

struct panel *shell_focused_before(void)
{
    return focus_without(shell_focused());
}

static void changed(void)
{
    const struct panel *focused = shell_focused();
    EACH_SLOT (slot)
        slot->panel.focused = &slot->panel == focused;
    shell_redraw_soon();
}

void shell_focus(struct panel *panel)
{
    if (!panel || panel_closed(panel))
        return;
    /* Focus must never fall back on an alert, where typing could answer it. */
    EACH_SLOT (slot)
        if (panel_is(&slot->panel, ALERTS) && !panel_is(panel, MODALS))
            slot->focused_at = 0;
    struct slot *slot = (struct slot *)panel;
    slot->focused_at = slot->raised_at = ++moment;
    changed();
}

void stack_cycle(int step)
{
    /* An alert follows the dock, so that one Tab reaches it from the input. */
    static const unsigned order[] = {STAGES, FLOATS, DOCKS, ALERTS};
    VEC(struct panel *) ring = {0};
    size_t at = 0;
    for (size_t i = 0; i < COUNT(order); i++) {
        EACH_SLOT (slot) {
            if (!panel_is(&slot->panel, order[i]))
                continue;
            at = slot->panel.focused ? ring.count : at;
            VEC_PUSH(ring, &slot->panel);
        }
    }
    if (ring.count)
        shell_focus(ring.at[(step > 0 ? at + 1 : at + ring.count - 1) % ring.count]);
    VEC_FREE(ring);
}

struct panel *shell_find(const struct panel_ops *ops)
{
    EACH_SLOT (slot)
        if (slot->panel.ops == ops)
            return &slot->panel;
    return NULL;
}

static void report_scope(const char *scope, void (*hook)(const char *scope))
{
    EACH_SLOT (slot)
        if (text_same(slot->panel.ops->scope, scope))
            return;
    if (scope && hook)
        hook(scope);
}

static void close_slot(struct slot *slot)
{
    if (!slot || slot->closed)
        return;
    for (struct slot **link = &slots; *link; link = &(*link)->next) {
        if (*link == slot) {
            *link = slot->next;
            break;
        }
    }
    slot->closed = true;
    slot->panel.focused = false;
    VEC_PUSH(closed, slot);
    changed();
    if (slot->panel.ops->close)
        slot->panel.ops->close(&slot->panel);
    report_scope(slot->panel.ops->scope, app->scope_closed);
}

static void close_every(unsigned places)
{
    for (struct slot *slot; (slot = stack_top(places));)
        close_slot(slot);
}

void shell_close(struct panel *panel)
{
    if (!panel_is(panel, STAGES))
        close_slot((struct slot *)panel);
}

static struct panel *add_slot(const struct panel_ops *ops)
{
    if (ops->placement == PLACE_DOCK)
        close_every(DOCKS);
    report_scope(ops->scope, app->scope_opened);
    struct slot **link = &slots;
    while (*link)
        link = &(*link)->next;
    *link = xcalloc(1, sizeof **link);
    (*link)->panel = (struct panel){ops, xcalloc(1, MAX(ops->state_size, 1))};
    return &(*link)->panel;
}

struct panel *shell_open(const struct panel_ops *ops, const void *argument, bool focus)
{
    bool modal = ops->placement == PLACE_MODAL;
    struct panel *panel = modal ? NULL : shell_find(ops);
    void (*greet)(struct panel *, const void *) = panel ? ops->reopen : ops->open;
    bool fresh = !panel;
    if (fresh)
        panel = add_slot(ops);
    ((struct slot *)panel)->raised_at = ++moment;
    if (focus || modal)
        shell_focus(panel);
    changed();
    if (greet)
        greet(panel, argument);
    if (fresh && !panel_closed(panel) && app->panel_opened)
        app->panel_opened(ops);
    return panel_closed(panel) ? NULL : panel;
}

size_t shell_tab(void)
{
    return current_tab;
}

void shell_show_tab(size_t tab, bool focus)
{
    struct slot *stage = stack_top(STAGES);
    if (stage && tab == current_tab) {
        shell_focus(focus ? &stage->panel : NULL);
        return;
    }
    focus |=
        panel_is((struct panel *)stack_recent(STAGES | FLOATS | DOCKS | ALERTS), STAGES | FLOATS);
    close_every(FLOATS);
    close_every(STAGES | FLOATS);
    current_tab = tab;
    shell_open(app->tabs[tab].stage, NULL, focus);
}

void stack_start(const struct shell_app *started, size_t tab)
{
    app = started;
    shell_show_tab(tab, true);
}

void stack_sweep(void)
{
    VEC_EACH (slot, closed) {
        frame_free(&(*slot)->panel.frame);
        free((*slot)->panel.state);
        free(*slot);
    }
    VEC_FREE(closed);
}

void stack_close_all(void)
{
    close_every(ANY_PLACE & ~STAGES);
    close_every(ANY_PLACE);
    stack_sweep();
}

size_t stack_tab_count(void)
{
    size_t count = 0;
    while (stack_app()->tabs[count].id)
        count++;
    return count;
}
