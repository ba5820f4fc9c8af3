#include "panels/roster.h"

#include "core/base/text.h"
#include "panels/catalogue/catalogue.h"
#include "panels/common/stage.h"
#include "panels/deck/deck.h"
#include "panels/map/floats.h"
#include "panels/projects/coding.h"

#define SKIP ROSTER_SKIP
#define DECLARE_PANEL(ops, ...) extern const struct panel_ops ops;
#define DECLARE_LIST(catalogue_, ...) extern struct catalogue catalogue_;
/* NOLINTNEXTLINE(readability-redundant-declaration): the row may be its only declaration */
ROSTER(DECLARE_PANEL, DECLARE_LIST, DECLARE_PANEL, DECLARE_PANEL, SKIP)

#define TAB(ops, name, title, most) {"tab." name, title, &(ops), .rail = (most)},
#define LIST(catalogue, name, title) TAB((catalogue).stage.ops, name, title, RAIL_FULL)
const struct tab roster_tabs[] = {ROSTER(TAB, LIST, SKIP, SKIP, SKIP){0}};

#define ADDRESS(ops, ...) &(ops),
static const struct panel_ops *const views[] = {ROSTER(SKIP, SKIP, ADDRESS, SKIP, SKIP)};

#define VIEW_NAME(ops, id, ...) ROSTER_VIEW_NAME(id),
static const char *const view_names[] = {ROSTER(SKIP, SKIP, VIEW_NAME, SKIP, SKIP)};

static void close_views(void)
{
#define IF_VIEW(ops, is_view) (is_view) ? &(ops) : NULL,
    const struct panel_ops *const all[] = {ROSTER(SKIP, SKIP, ADDRESS, IF_VIEW, SKIP)};
    for (size_t i = 0; i < COUNT(all); i++)
        if (all[i])
            shell_close(shell_find(all[i]));
}

const char *roster_name(const struct panel_ops *ops)
{
    for (const struct tab *tab = roster_tabs; tab->id; tab++)
        if (tab->stage == ops)
            return tab->id + strlen("tab.");
    for (size_t view = 0; view < COUNT(views); view++)
        if (views[view] == ops)
            return view_names[view];
    return ops->name;
}

void roster_show(const char *name)
{
    for (size_t tab = 0; roster_tabs[tab].id; tab++)
        if (text_same(roster_name(roster_tabs[tab].stage), name))
            shell_show_tab(tab, false);
    for (size_t view = 0; view < COUNT(views); view++) {
        if (!text_same(view_names[view], name))
            continue;
        if (!shell_find(views[view])) {
            close_views();
            shell_open(views[view], &(size_t){SIZE_MAX}, false);
        }
        /* A stage that has focus would hide it. */
        if (shell_focused()->ops->placement == PLACE_STAGE)
            shell_focus(shell_find(views[view]));
    }
}

void roster_toggle(struct panel *panel, int view)
{
    const struct panel_ops *focused = shell_focused() ? shell_focused()->ops : NULL;
    if (view == inspector_panel_view && focused == &projects_tab.stage.ops && stage_document() &&
        stage_document()->revision)
        coding_prepare(stage_document());
    close_views();
    if (focused != views[view])
        shell_open(views[view], &(size_t){SIZE_MAX}, true);
}

void roster_each_command(command_visit_fn *visit, void *context)
{
#define GROUP(heading, commands) {heading, commands},
#define PANEL_GROUP(ops, ...) GROUP((ops).title, (ops).commands)
#define LIST_GROUP(catalogue, name, title) GROUP(title, (catalogue).commands)
    const struct {
        const char *heading;
        const struct command *commands;
    } groups[] = {ROSTER(PANEL_GROUP, LIST_GROUP, PANEL_GROUP, PANEL_GROUP, GROUP)};
    for (size_t i = 0; i < COUNT(groups); i++) {
        if (i && groups[i].commands == groups[i - 1].commands)
            continue;
        for (const struct command *command = groups[i].commands; command && command->id; command++)
            visit(context, groups[i].heading, command);
    }
}

bool roster_includes(const char *group, const char *shared)
{
#define IS_LIST(catalogue, name, title) text_same(group, title) ||
    return text_same(shared, "Catalogues") &&
           (ROSTER(ROSTER_SKIP, IS_LIST, ROSTER_SKIP, ROSTER_SKIP, ROSTER_SKIP) false);
}
