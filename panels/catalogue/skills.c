/* The Skills tab: the user's skills, which are documents, then the project's and the built-in. */
#include "capabilities/skills/skills.h"
#include "core/base/text.h"
#include "core/docs/save.h"
#include "core/skills/local.h"
#include "core/skills/skill.h"
#include "panels/catalogue/skill_file.h"
#include "panels/catalogue/tabs.h"
#include "panels/common/marks.h"
#include "tui/shell/dialog.h"

/* A given row is {name, description}, and a project's has its `path`, and perhaps a `problem`. */
static cJSON *add_row(cJSON *rows, const char *name, const cJSON *body)
{
    cJSON *row = json_push(rows, json_object());
    json_set_text(row, "name", name);
    json_set_text(row, "description", json_text(body, "description"));
    return row;
}

static cJSON *given(void)
{
    const struct local_skills *project = local_skills_of(NULL);
    cJSON *rows = json_array();
    VEC_EACH (skill, project->skills) {
        if (skill > project->skills.at && text_same(skill->name, skill[-1].name))
            continue;
        cJSON *row = add_row(rows, skill->name, skill->body);
        json_set_text(row, "path", skill->path);
        json_set_text(row, "problem", skill->problem);
    }
    JSON_EACH (body, skills_built_in()) {
        struct skill skill;
        if (skills_find(VIEW_DRAFTS, json_text(body, "name"), &skill, NULL) &&
            skill.layer == LAYER_BUILT_IN && !skill.doc)
            add_row(rows, skill.name, skill.body);
    }
    return rows;
}

static unsigned long given_version(void)
{
    local_skills_freshen(local_skills_of(NULL));
    return local_skills_version() + docs_version_of(skill_type);
}

/* The row's own skill, whether or not it is the one that counts. A broken one has no body. */
static struct skill skill_of(struct entry entry)
{
    const char *name = entry.doc ? entry.doc->name : json_text(entry.body, "name");
    const char *path = entry.doc ? NULL : json_text(entry.body, "path");
    struct skill skill = {name};
    skills_find(VIEW_DRAFTS, name, &skill, NULL);
    const struct local_skill *local = local_skills_find(local_skills_of(NULL), name);
    if (path)
        return (struct skill){name,
                              LAYER_PROJECT,
                              local ? local->body : NULL,
                              skill.doc,
                              path,
                              skill.off,
                              skill.layer == LAYER_PROJECT && skill.overrides};
    if (entry.doc && skill.layer == LAYER_PROJECT && !skill_is_bare(entry.body))
        return (struct skill){name, LAYER_USER, entry.body, entry.doc, .off = skill.off};
    return skill;
}

static bool is_hidden(const struct skill *skill)
{
    const struct local_skills *project = local_skills_of(NULL);
    return skill->layer == LAYER_USER && project->trusted &&
           local_skills_find(project, skill->name);
}

static bool is_untrusted(const struct skill *skill)
{
    return skill->path && !local_skills_of(NULL)->trusted;
}

static void status(struct styled *out, struct entry entry)
{
    struct skill skill = skill_of(entry);
    if (!skill.body)
        styled_put(out, STYLE_DANGER, "✗ broken");
    else if (is_untrusted(&skill))
        styled_put(out, STYLE_WARNING, "! trust");
    else if (skill.off || is_hidden(&skill))
        styled_put(out, STYLE_WARNING, skill.off ? "off" : "hidden");
    else
        styled_put(out, STYLE_MUTED,
                   skill.layer == LAYER_USER && skill.overrides ? "override"
                                                                : layer_names[skill.layer]);
}

static void put_standing(struct styled *out, const struct skill *skill)
{
    if (is_untrusted(skill))
        styled_put(out, STYLE_WARNING,
                   keys_in("! It loads once you trust this folder, with {skills.trust}.\n"));
    else if (skill->off)
        styled_put(out, STYLE_WARNING, keys_in("Switched off; {skills.switch} switches it on.\n"));
    else if (is_hidden(skill))
        styled_put(out, STYLE_WARNING, "Hidden here by this folder's own skill of this name.\n");
    else if (skill->layer == LAYER_USER && skill->overrides)
        styled_put(out, STYLE_TEXT,
                   keys_in("Overrides the built-in; {catalogue.delete} brings that back.\n"));
}

static long tokens_in(const cJSON *body, const char *field)
{
    const char *text = json_text_or(body, field, "");
    return text_tokens(text, strlen(text));
}

static void summary(struct styled *out, struct entry entry)
{
    struct skill skill = skill_of(entry);
    if (!skill.body) {
        styled_format(out, STYLE_DANGER, "✗ %s\n", json_text_or(entry.body, "problem", "gone"));
        return;
    }
    put_standing(out, &skill);
    styled_format(out, STYLE_MUTED, "%s tok listed, %s loaded · ",
                  marks_count(tokens_in(skill.body, "name") + tokens_in(skill.body, "description")),
                  marks_count(tokens_in(skill.body, "body")));
    catalogue_put_users(out, skill.name, "no persona has it");
}

static const char *origin(const cJSON *row)
{
    const char *path = json_text(row, "path");
    return path ? local_skills_relative(local_skills_of(NULL), path) : "levi's tools";
}

static cJSON *detail(const cJSON *row)
{
    struct skill skill = skill_of((struct entry){NULL, row});
    cJSON *shown = json_object();
    if (!skill.body)
        return shown;
    struct error err;
    AUTO_JSON cJSON *whole = skill_whole(&skill, &err);
    AUTO_BUF struct buf files = {0};
    size_t count = json_count(json_get(whole, "files"));
    buf_format(&files, "%zu", count);
    JSON_EACH (file, json_get(whole, "files"))
        buf_format(&files, "%s%s", file->prev->next ? ", " : ": ", json_text(file, "path"));
    json_set_text(shown, "description", json_text(skill.body, "description"));
    json_set_text(shown, "files", !whole ? err.text : count ? files.data : "none");
    json_set_text(shown, "body", json_text(skill.body, "body"));
    return shown;
}

/* NULL, having said why. */
static cJSON *read_whole(const struct skill *skill)
{
    struct error err = {"It is broken, so there is nothing to copy"};
    cJSON *whole = skill->body ? skill_whole(skill, &err) : NULL;
    if (!whole)
        shell_toast(TOAST_ERROR, "%s", err.text);
    return whole;
}

static cJSON *copy(const cJSON *row)
{
    struct skill skill = skill_of((struct entry){NULL, row});
    cJSON *whole = read_whole(&skill);
    AUTO_FREE char *name = xformat("%s-copy", skill.name);
    if (whole)
        json_set_text(whole, "name", name);
    return whole;
}

static void draft_own(const struct skill *skill)
{
    if (skill->doc && !skill_is_bare(draft_body(skill->doc))) {
        stage_show(skill->doc, false);
        shell_toast(TOAST_INFO, "You already have one of this name; here it is");
        return;
    }
    AUTO_JSON cJSON *whole = read_whole(skill);
    if (!whole)
        return;
    bool hidden = skill->path && local_skills_of(NULL)->trusted;
    struct error err;
    struct doc *doc = skill->doc;
    if (skill->off)
        json_set_bool(whole, "off", true);
    if (doc ? !draft_replace(doc, json_copy(whole), BY_OPERATOR, &err)
            : !(doc = draft_create(skill_type, json_text(whole, "name"), whole, &err))) {
        shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    stage_show(doc, false);
    shell_toast(TOAST_INFO, "%s",
                hidden ? keys_in("{hud.save} saves your copy, which loads in other folders")
                       : keys_in("{hud.save} saves your own version, with the same files"));
}

enum { LEAVE_IT, EDIT_IN_PLACE, COPY_IT };

static void change_chosen(void *context, int option)
{
    AUTO_JSON cJSON *row = context;
    struct skill skill = skill_of((struct entry){NULL, row});
    if (option == EDIT_IN_PLACE)
        skill_file_edit(skill.path);
    else if (option == COPY_IT)
        draft_own(&skill);
}

static void change(struct entry entry)
{
    struct skill skill = skill_of(entry);
    if (!skill.path) {
        draft_own(&skill);
        return;
    }
    AUTO_FREE char *title = xformat("\"%s\" belongs to this folder", skill.name);
    cJSON *row = json_object();
    json_set_text(row, "name", skill.name);
    json_set_text(row, "path", skill.path);
    dialog_choose(&(struct choice_dialog){
        title,
        "In a trusted folder its own skill comes first, so a change here is a change to its file. "
        "A copy of yours would load only in other folders.",
        .options = {[LEAVE_IT] = {"n", "Leave it"},
                    [EDIT_IN_PLACE] = {"e", "Edit its SKILL.md in your editor"},
                    [COPY_IT] = {"c", "Copy it to your skills"}},
        .done = change_chosen, .context = row});
}

static void edit_given(const cJSON *row)
{
    change((struct entry){NULL, row});
}

static void override(struct panel *panel, int unused)
{
    change(catalogue_entry(panel));
}

static bool is_not_own(struct panel *panel)
{
    struct entry entry = catalogue_entry(panel);
    return entry.body && skill_of(entry).layer != LAYER_USER;
}

static const char *override_hint(struct panel *panel)
{
    return skill_of(catalogue_entry(panel)).path ? NULL : "override";
}

/* Saved at once, unless that would save other edits with it. Sets `saved` if so. */
static bool turn(struct skill skill, bool *saved, struct error *err)
{
    struct doc *doc = skill.doc;
    *saved = true;
    if (doc && skill.off && skill_is_bare(draft_body(doc)) && skill_is_bare(doc_saved(doc)) &&
        skills_outlive_document(doc->name))
        return save_deletion(doc, err);
    *saved = !doc || !draft_changed(doc);
    doc = doc ? doc : draft_create(skill_type, skill.name, NULL, err);
    return doc && draft_set(doc, "off", skill.off ? NULL : cJSON_CreateTrue(), BY_OPERATOR, err) &&
           (!*saved || save_draft(doc, &(struct save){"operator"}, err));
}

static void switch_over(struct panel *panel, int unused)
{
    struct skill skill = skill_of(catalogue_entry(panel));
    AUTO_FREE char *name = xstrdup(skill.name);
    struct error err;
    bool saved;
    if (turn(skill, &saved, &err))
        shell_toast(TOAST_OK, "\"%s\" is %s%s", name, skill.off ? "on" : "off",
                    saved ? "" : " in this draft");
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
    /* A built-in's row has given way to its switch, or the reverse. */
    if (!skill.path || (skill.doc && !doc_exists(skill.doc)))
        catalogue_select(panel, name);
}

static const char *why_not_switch(struct panel *panel)
{
    if (catalogue_no_entry(panel))
        return catalogue_no_entry(panel);
    struct skill skill = skill_of(catalogue_entry(panel));
    return !skill.body || is_untrusted(&skill) ? "It does not load as it is" : NULL;
}

static const char *switch_hint(struct panel *panel)
{
    return why_not_switch(panel) ? NULL : skill_of(catalogue_entry(panel)).off ? "on" : "off";
}

static void trust_chosen(void *context, int option)
{
    struct local_skills *project = local_skills_of(NULL);
    struct error err;
    if (option != 1)
        return;
    if (local_skills_trust(project, context, &err))
        shell_toast(TOAST_OK, "This folder's skills %s", context ? "now load" : "no longer load");
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void trust(struct panel *panel, int unused)
{
    struct local_skills *project = local_skills_of(NULL);
    AUTO_BUF struct buf list = {0};
    AUTO_STYLED struct styled shown = {0};
    local_skills_refresh(project);
    local_skills_describe(project, &list);
    styled_put(&shown, STYLE_TEXT, project->trusted ? "Its skills will not load." : list.data);
    dialog_choose(&(struct choice_dialog){
        project->trusted ? "Stop trusting this folder?" : "Trust this folder?", project->folder,
        &shown, .options = {{"n", "No"}, {"y", project->trusted ? "Stop trusting it" : "Trust it"}},
        .done = trust_chosen, .context = project->trusted ? NULL : project});
}

static const char *trust_hint(struct panel *panel)
{
    const struct local_skills *project = local_skills_of(NULL);
    return !project->trusted && project->skills.count ? "trust" : NULL;
}

static const struct command commands[] = {
    {"skills.trust", "A", "Trust this folder's skills, or stop", trust, .hint_now = trust_hint},
    {"skills.override", "o", "Make your own version", override, .hint_now = override_hint,
     .when = is_not_own},
    {"skills.switch", "z", "Switch it off or on", switch_over, .hint_now = switch_hint,
     .why_not = why_not_switch},
    {0},
};

struct catalogue skills_tab = {
    CATALOGUE("skills", "Skills", &skill_type),
    .commands = commands,
    .given = given,
    .origin = origin,
    .given_version = given_version,
    .copy = copy,
    .detail = detail,
    .edit_given = edit_given,
    .status = status,
    .summary = summary,
};
