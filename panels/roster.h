/* Every panel of the HUD. A new one is a file and a row here. */
#pragma once

#include "tui/shell/shell.h"

/*
 * TAB(ops, name, title, rail)     a tab, in the rail's order
 * LIST(catalogue, name, title)    a tab that is a struct catalogue
 * VIEW(ops, id, keys, title...)   opens over any tab by a global command, and closes other views
 * PART(ops, is_view)              is opened by another panel
 * KEYS(heading, commands)         commands that several panels share
 */
/* clang-format off */
#define ROSTER(TAB, LIST, VIEW, PART, KEYS) \
    PART(composer_panel, false) \
    VIEW(capabilities_panel, "hud.capabilities", "f5", "Show capabilities") \
    VIEW(inspector_panel, "hud.inspector", "f6 alt+i", "Inspect the next request") \
    VIEW(conversations_panel, "hud.conversations", "f8 alt+h", "List and search conversations") \
    VIEW(trials_panel, "hud.trials", "f9 alt+l", "Show the trials") \
    PART(transcripts_panel, true) \
    VIEW(compare_panel, "hud.compare", "f10 alt+v", "Compare answers side by side") \
    VIEW(history_panel, "hud.history", "H", "Show the history", .why_not = stage_empty) \
    VIEW(review_panel, "hud.review", "=", "Review the draft", .why_not = nothing_to_save) \
    PART(import_panel, false) \
    TAB(deck_panel, "personas", "Personas", RAIL_FULL) \
    TAB(map_editor_panel, "maps", "Maps", RAIL_NARROW) \
    KEYS("Lists of rules", floats_list_commands) \
    PART(warnings_panel, false) \
    KEYS("Catalogues", catalogue_commands) \
    LIST(tools_tab, "tools", "Tools") \
    PART(tester_panel, false) \
    LIST(skills_tab, "skills", "Skills") \
    PART(bundle_panel, false) \
    LIST(services_tab, "services", "Services") \
    LIST(toolbanks_tab, "toolbanks", "Toolbanks") \
    LIST(providers_tab, "providers", "Providers") \
    LIST(projects_tab, "projects", "Projects") \
    PART(project_runs_panel, true) \
    TAB(runs_tab, "runs", "Runs", RAIL_FULL) \
    PART(timeline_panel, true) \
    PART(spending_panel, true) \
    LIST(automation_tab, "automation", "Automation") \
    PART(firings_panel, true) \
    LIST(watches_tab, "watches", "Watches") \
    VIEW(monitor_panel, "hud.monitor", NULL, "Open the monitor") \
    LIST(apps_tab, "apps", "Apps") \
    TAB(chats_panel, "chats", "Local chats", RAIL_FULL) \
    PART(chats_reader_panel, true) \
    KEYS("Forms", deck_dials[DIAL_IDENTITY]->commands) \
    KEYS("Checklists", deck_dials[DIAL_POLICY]->commands) \
    PART(interlock_panel, false)
/* clang-format on */

#define ROSTER_SKIP(...)
/* What automations call a view: its command's id, after "hud.". */
#define ROSTER_VIEW_NAME(id) (&(id)[sizeof "hud." - 1])
#define ROSTER_PLACE(ops, ...) ops##_view,
enum roster_view { ROSTER(ROSTER_SKIP, ROSTER_SKIP, ROSTER_PLACE, ROSTER_SKIP, ROSTER_SKIP) };

enum { TAB_PERSONAS, TAB_MAPS };
/* Ended by an empty row. */
extern const struct tab roster_tabs[];

/* What automations call a panel: the name in its row, such as "runs", or else its own. */
const char *roster_name(const struct panel_ops *ops);
/* Opens a tab or a view by that name, and leaves the focus where it is if it can. */
void roster_show(const char *name);
/* A command's `run`: opens and focuses that view, or closes it if it has focus. */
void roster_toggle(struct panel *panel, int view);
/* Visits the panels' commands. Needs no terminal. */
void roster_each_command(command_visit_fn *visit, void *context);
/* Whether one of those groups of commands is a catalogue's own, and the other is every catalogue's.
 */
bool roster_includes(const char *group, const char *shared);
