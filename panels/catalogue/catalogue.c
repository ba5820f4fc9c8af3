/* What a catalogue lists, and its keys. */
#include "panels/catalogue/catalogue.h"

#include "capabilities/selection.h"
#include "panels/common/marks.h"
#include "panels/common/saving.h"
#include "tui/shell/dialog.h"
#include "tui/text/fuzzy.h"

static struct catalogue_state *state_of(struct panel *panel)
{
    return panel->state;
}

/* Negative when it is filtered out. Any match of the name beats one of the description. */
static int score(const struct catalogue_state *state, const cJSON *body)
{
    const char *filter = editor_text(&state->filter);
    int by_name = fuzzy_score(filter, json_text(body, "name"), NULL);
    if (by_name >= 0)
        return by_name + 1;
    AUTO_FREE char *wanted = text_folded(filter);
    AUTO_FREE char *description = text_folded(json_text_or(body, "description", ""));
    return strstr(description, wanted) ? 0 : -1;
}

/* A document's body is read from the store only once a filter or a draw needs it. */
static void consider(struct catalogue_state *state, struct entry entry)
{
    const char *name = entry.body                 ? json_text(entry.body, "name")
                       : draft_changed(entry.doc) ? marks_name(entry.doc)
                                                  : entry.doc->name;
    state->longest = MAX(state->longest, (int)strlen(name));
    if (!state->filter.text.length || score(state, entry_filled(entry).body) >= 0)
        VEC_PUSH(state->shown, entry);
}

/* So that the first letter of a filter does not have to read them all. */
static void read_ahead(void *context)
{
    enum { AT_ONCE = 100 };
    struct catalogue_state *state = context;
    struct docs docs = docs_of(stage_type());
    for (size_t i = 0; i < AT_ONCE && state->read < docs.count; i++)
        draft_body(docs.at[state->read++]);
    if (state->read < docs.count)
        timer_start(&state->reading, 0, read_ahead, state);
}

static void list_entries(struct catalogue_state *state)
{
    struct docs docs = docs_of(stage_type());
    unsigned long stamp = docs_version() + state->filter.changes + 1; /* 0 is never */
    if (state->shown_for == stamp)
        return;
    state->shown_for = stamp;
    state->shown.count = 0;
    state->longest = 0;
    VEC_EACH (doc, docs)
        consider(state, (struct entry){*doc});
    JSON_EACH (body, state->given)
        consider(state, (struct entry){NULL, body});
}

static void select_entry(struct catalogue_state *state, struct entry entry)
{
    state->chosen = entry.doc ? NULL : entry.body;
    cJSON_Delete(state->detail);
    state->detail = NULL;
    stage_withhold(entry.doc ? NULL
                   : entry.body
                       ? keys_in("This one is not a document; {catalogue.duplicate} makes a copy "
                                 "that you can edit")
                       : keys_in("Nothing matches; {catalogue.filter.clear} clears the filter"));
    if (entry.doc)
        selection_set(entry.doc);
}

static size_t find_selected(const struct catalogue_state *state)
{
    const struct doc *doc = stage_document();
    size_t at = 0;
    while (at < state->shown.count &&
           (doc ? state->shown.at[at].doc != doc : state->shown.at[at].body != state->chosen))
        at++;
    return at;
}

static void read_given(struct panel *panel)
{
    const struct catalogue *catalogue = catalogue_of(panel);
    struct catalogue_state *state = state_of(panel);
    unsigned long version = 1 + (catalogue->given_version ? catalogue->given_version() : 0);
    if (!catalogue->given || state->given_at == version)
        return;
    AUTO_FREE char *name = xstrdup(json_text_or(state->chosen, "name", ""));
    cJSON_Delete(state->given);
    state->given = catalogue->given();
    state->given_at = version;
    state->shown_for = 0;
    cJSON_Delete(state->detail);
    state->detail = NULL;
    if (!state->chosen)
        return;
    state->chosen = json_find_by(state->given, "name", name);
    if (!state->chosen)
        stage_withhold(NULL);
}

size_t catalogue_refresh(struct panel *panel)
{
    struct catalogue_state *state = state_of(panel);
    read_given(panel);
    list_entries(state);
    /* What commands act on is always in view, even if a rename took it out of the filter. */
    if (stage_document() && find_selected(state) == state->shown.count) {
        editor_set(&state->filter, "");
        list_entries(state);
    }
    if (state->shown.count && find_selected(state) == state->shown.count) {
        select_entry(state, state->shown.at[0]);
        list_entries(state);
    }
    state->form.idle |= !stage_document();
    return find_selected(state);
}

struct entry catalogue_entry(struct panel *panel)
{
    size_t at = catalogue_refresh(panel);
    return at < state_of(panel)->shown.count ? entry_filled(state_of(panel)->shown.at[at])
                                             : (struct entry){0};
}

const char *catalogue_no_entry(struct panel *panel)
{
    return catalogue_entry(panel).body ? NULL : stage_empty(panel);
}

const char *catalogue_untrusted(struct panel *panel)
{
    const char *none = catalogue_no_entry(panel);
    return none ? none : stage_untrusted(stage_document());
}

const char *catalogue_unconfirmed(struct panel *panel)
{
    return stage_document() ? stage_unconfirmed(stage_document()) : stage_empty(panel);
}

bool catalogue_set(struct doc *doc, const char *field, cJSON *value)
{
    struct error err;
    bool set = draft_set(doc, field, value, BY_OPERATOR, &err);
    if (!set)
        shell_toast(TOAST_ERROR, "%s", err.text);
    return set;
}

void catalogue_select(struct panel *panel, const char *name)
{
    catalogue_refresh(panel);
    VEC_EACH (entry, state_of(panel)->shown) {
        if (text_same(json_text(entry_filled(*entry).body, "name"), name)) {
            select_entry(state_of(panel), *entry);
            return;
        }
    }
}

static bool in_list(struct panel *panel)
{
    catalogue_refresh(panel);
    return state_of(panel)->form.idle;
}

static bool in_form(struct panel *panel)
{
    return !in_list(panel) && !form_editor(panel);
}

static bool filtering(struct panel *panel)
{
    return state_of(panel)->filtering;
}

static bool filtered(struct panel *panel)
{
    return in_list(panel) && (filtering(panel) || state_of(panel)->filter.text.length);
}

static bool at_rest(struct panel *panel)
{
    return !catalogue_editor(panel);
}

static bool inert(struct panel *panel)
{
    return stage_document() && !stage_document()->approved;
}

static void move(struct panel *panel, int step)
{
    struct catalogue_state *state = state_of(panel);
    long at = (long)catalogue_refresh(panel), count = (long)state->shown.count;
    if (count)
        select_entry(state, state->shown.at[CLAMP(at + step, 0, count - 1)]);
}

static void turn_page(struct panel *panel, int step)
{
    move(panel, step * MAX(state_of(panel)->list.height - 1, 1));
}

static void leave_form(struct panel *panel, int unused)
{
    form_close(panel);
    state_of(panel)->form.idle = true;
    state_of(panel)->form.list = (struct list){0};
}

static const char *why_not_edit(struct panel *panel)
{
    return catalogue_of(panel)->edit_given ? catalogue_no_entry(panel) : stage_empty(panel);
}

static void enter_form(struct panel *panel, int unused)
{
    struct entry entry = catalogue_entry(panel);
    state_of(panel)->filtering = false;
    if (entry.doc)
        state_of(panel)->form.idle = false;
    else
        catalogue_of(panel)->edit_given(entry.body);
}

static void set_filtering(struct panel *panel, int on)
{
    leave_form(panel, 0);
    state_of(panel)->filtering = on;
}

static void clear_filter(struct panel *panel, int unused)
{
    editor_set(&state_of(panel)->filter, "");
    state_of(panel)->filtering = false;
    if (!state_of(panel)->chosen)
        stage_withhold(NULL);
}

static void create(struct panel *panel, int unused)
{
    const char *blank = catalogue_of(panel)->blank;
    AUTO_JSON cJSON *model = blank ? json_parse(blank, NULL) : NULL;
    if (catalogue_of(panel)->create)
        catalogue_of(panel)->create();
    else
        stage_create_from(model, NULL);
}

static void duplicate(struct panel *panel, int unused)
{
    struct entry entry = catalogue_entry(panel);
    if (entry.doc) {
        stage_create(panel, true);
        return;
    }
    cJSON *(*copy)(const cJSON *) = catalogue_of(panel)->copy;
    AUTO_JSON cJSON *model = (copy ? copy : json_copy)(entry.body);
    if (model)
        stage_create_from(model, json_text(model, "name"));
}

static void approve(struct panel *panel, int unused)
{
    saving_approve_one(stage_document());
}

const struct command catalogue_commands[] = {
    {"catalogue.filter.keep", "enter", "Keep the filter", set_filtering, "keep", false,
     .when = filtering, .unlisted = true},
    {"catalogue.filter.clear", "esc", "Clear the filter", clear_filter, "clear", .when = filtered},
    {"catalogue.approve", "A", "Approve this import", approve, "approve", .when = inert},
    {"catalogue.back", "esc", "Back to the list", leave_form, "list", .when = in_form,
     .unlisted = true},
    {"catalogue.next", "j down", "Next in the list", move, "move", 1, "↑↓", .when = in_list,
     .unlisted = true},
    {"catalogue.previous", "k up", "Previous in the list", move, .value = -1, .when = in_list,
     .unlisted = true},
    {"catalogue.forward", "pagedown", "A page down the list", turn_page, .value = 1,
     .when = in_list, .unlisted = true},
    {"catalogue.backward", "pageup", "A page up the list", turn_page, .value = -1, .when = in_list,
     .unlisted = true},
    {"catalogue.first", "g home", "First in the list", move, .value = -INT32_MAX, .when = in_list,
     .unlisted = true},
    {"catalogue.last", "G end", "Last in the list", move, .value = INT32_MAX, .when = in_list,
     .unlisted = true},
    {"catalogue.edit", "enter e l right", "Edit its fields", enter_form, "edit", .when = in_list,
     .why_not = why_not_edit},
    {"catalogue.new", "n", "New", create, "new"},
    {"catalogue.filter", "/", "Filter the list", set_filtering, "filter", true},
    {"catalogue.duplicate", "y", "Duplicate", duplicate, .why_not = catalogue_no_entry},
    {"catalogue.rename", "r", "Rename", stage_rename, .why_not = stage_empty},
    {"catalogue.delete", "x delete", "Delete", stage_delete, .when = at_rest,
     .why_not = stage_empty},
    {0},
};

struct editor *catalogue_editor(struct panel *panel)
{
    return filtering(panel) ? &state_of(panel)->filter : form_editor(panel);
}

void catalogue_edited(struct panel *panel)
{
    struct catalogue_state *state = state_of(panel);
    if (!state->filtering) {
        form_edited(panel);
        return;
    }
    list_entries(state);
    struct entry best = {0};
    if (!state->filter.text.length) {
        if (!state->chosen)
            stage_withhold(NULL);
        return;
    }
    int most = -1;
    VEC_EACH (entry, state->shown) {
        int points = score(state, entry_filled(*entry).body);
        best = points > most ? *entry : best;
        most = MAX(most, points);
    }
    select_entry(state, best);
}

/* This and the commands are kept for the life of the process. */
static void list_fields(struct catalogue *catalogue)
{
    VEC(const char *) fields = {0};
    JSON_EACH (property, json_get(doctype_schema(*catalogue->stage.dial.type), "properties"))
        if (!text_same(property->string, "type"))
            VEC_PUSH(fields, property->string);
    VEC_PUSH(fields, NULL);
    catalogue->stage.dial.fields = fields.at;
}

static void assemble(struct catalogue *catalogue)
{
    /* The tab's own come before "new", since the footer shows the earlier rows first. */
    VEC(struct command) commands = {0};
    for (const struct command *row = form_commands; row->id; row++)
        VEC_PUSH(commands, *row);
    for (const struct command *row = catalogue_commands; row->id; row++) {
        for (const struct command *own = catalogue->commands; row->run == create && own && own->id;
             own++)
            VEC_PUSH(commands, *own);
        VEC_PUSH(commands, *row);
    }
    VEC_PUSH(commands, (struct command){0});
    catalogue->stage.ops.commands = commands.at;
}

void catalogue_open(struct panel *panel, const void *unused)
{
    struct catalogue *catalogue = (struct catalogue *)catalogue_of(panel);
    if (!catalogue->stage.dial.fields)
        list_fields(catalogue);
    if (!catalogue->stage.ops.commands)
        assemble(catalogue);
    state_of(panel)->form.idle = true;
    timer_start(&state_of(panel)->reading, 0, read_ahead, panel->state);
}

void catalogue_close(struct panel *panel)
{
    struct catalogue_state *state = state_of(panel);
    form_close(panel);
    timer_stop(&state->reading);
    editor_free(&state->filter);
    cJSON_Delete(state->given);
    cJSON_Delete(state->detail);
    VEC_FREE(state->shown);
    if (catalogue_of(panel)->closed)
        catalogue_of(panel)->closed();
    stage_withhold(NULL);
}
