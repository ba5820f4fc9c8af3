#include "panels/common/stage.h"

#include "capabilities/selection.h"
#include "core/docs/save.h"
#include "panels/common/marks.h"
#include "tui/shell/dialog.h"

static const struct tab *all_tabs;
static const char *withheld;

void stage_use_tabs(const struct tab *tabs)
{
    all_tabs = tabs;
}

static const struct doctype *type_of(const struct tab *tab)
{
    const struct doctype *const *type = tab->stage->data;
    return type ? *type : NULL;
}

const struct doctype *stage_type(void)
{
    return type_of(&all_tabs[shell_tab()]);
}

struct doc *stage_document(void)
{
    return withheld || !stage_type() ? NULL : selection_get(stage_type());
}

void stage_withhold(const char *why)
{
    withheld = why;
}

void stage_show(struct doc *doc, bool focus)
{
    withheld = NULL;
    selection_set(doc);
    for (size_t tab = 0; all_tabs[tab].id; tab++)
        if (type_of(&all_tabs[tab]) == doc->type)
            shell_show_tab(tab, focus);
}

bool stage_take_key(struct panel *from, int key)
{
    struct panel *stage = shell_find(all_tabs[shell_tab()].stage);
    if (!key_printable(key) || !shell_pass_key(stage, key))
        return false;
    if (stage->ops->editor && stage->ops->editor(stage))
        shell_focus(stage);
    return true;
}

const char *stage_empty(struct panel *panel)
{
    if (!stage_type())
        return "This tab has no documents";
    return stage_document() ? NULL
           : withheld       ? withheld
                            : keys_in(stage_type() == persona_type
                                          ? "There is nothing here yet; {deck.new} makes one"
                                      : stage_type() == map_type
                                          ? "There is nothing here yet; {map.new} makes one"
                                          : "There is nothing here yet; {catalogue.new} makes one");
}

const char *stage_unconfirmed(struct doc *doc)
{
    return doc && draft_unconfirmed(doc, NULL)
               ? keys_in("An agent changed it; review that first, with {hud.review}")
               : NULL;
}

const char *stage_untrusted(struct doc *doc)
{
    return doc && !doc->approved
               ? keys_in("It is inert, and is not contacted until you approve it with "
                         "{catalogue.approve}")
               : stage_unconfirmed(doc);
}

/* What a new document starts as: a copy of another, or these fields. */
struct origin {
    struct doc *original;
    cJSON *model;
};

static bool create(void *context, const char *answer, struct error *err)
{
    struct origin *origin = context;
    if (answer) {
        AUTO_FREE char *name = text_trimmed(answer);
        struct doc *doc = origin->original ? draft_duplicate(origin->original, name, err)
                                           : draft_create(stage_type(), name, origin->model, err);
        if (!doc)
            return false;
        stage_show(doc, false);
    }
    cJSON_Delete(origin->model);
    free(origin);
    return true;
}

static void ask_name(struct doc *original, const cJSON *model, const char *initial)
{
    struct origin *origin = xmalloc(sizeof *origin);
    *origin = (struct origin){original, json_copy(model)};
    AUTO_FREE char *title = original ? xformat("Duplicate %s", marks_name(original))
                                     : xformat("New %s", stage_type()->name);
    dialog_prompt(&(struct prompt_dialog){
        title, keys_in("Its name. It is a draft until {hud.save} saves it."), initial, "name",
        create, origin});
}

void stage_create(struct panel *panel, int as_copy)
{
    struct doc *original = as_copy ? stage_document() : NULL;
    AUTO_FREE char *initial = original ? xformat("%s-copy", marks_name(original)) : NULL;
    ask_name(original, NULL, initial);
}

void stage_create_from(const cJSON *model, const char *initial)
{
    ask_name(NULL, model, initial);
}

static bool rename_to(void *doc, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    AUTO_FREE char *name = text_trimmed(answer);
    return draft_set(doc, "name", json_string(name), BY_OPERATOR, err);
}

void stage_rename(struct panel *panel, int unused)
{
    struct doc *doc = stage_document();
    AUTO_FREE char *title = xformat("Rename %s", doc->name);
    dialog_prompt(&(struct prompt_dialog){title, "When you save, everything that uses it follows.",
                                          marks_name(doc), "name", rename_to, doc});
}

static void delete_if_sure(void *context, int option)
{
    struct doc *doc = context;
    struct error err;
    if (option != 1)
        return;
    if (save_deletion(doc, &err))
        shell_toast(TOAST_OK, "Deleted %s \"%s\"", doc->type->name, doc->name);
    else
        shell_toast(TOAST_ERROR, "Not deleted: %s", err.text);
}

void stage_delete(struct panel *panel, int unused)
{
    struct doc *doc = stage_document();
    AUTO_FREE char *title = xformat("Delete %s \"%s\"?", doc->type->name, doc->name);
    AUTO_FREE char *text = xformat("This takes effect at once, and cannot be undone.%s",
                                   doc->type == project_type ? " Its folder stays as it is." : "");
    dialog_choose(&(struct choice_dialog){title, text,
                                          .options = {{"n", "Keep it"}, {"y", "Delete it"}},
                                          .done = delete_if_sure, .context = doc});
}

void stage_undo(struct panel *panel, int step)
{
    struct doc *doc = stage_document();
    if (!(step < 0 ? draft_undo(doc) : draft_redo(doc)))
        shell_toast(TOAST_INFO, "Nothing to %s in \"%s\"", step < 0 ? "undo" : "redo", doc->name);
}

void stage_discard(struct panel *panel, int unused)
{
    struct doc *doc = stage_document();
    if (!doc->revision) {
        stage_delete(panel, 0);
        return;
    }
    draft_discard(doc);
    shell_toast(TOAST_INFO, "\"%s\" is as it was saved; %s brings the draft back", doc->name,
                keys_in("{hud.undo}"));
}

static void picked(void *context, const struct pick *pick)
{
    struct doc *doc = pick ? doc_find(stage_type(), pick->label, NULL) : NULL;
    if (doc)
        selection_set(doc);
}

void stage_pick(struct panel *panel, int unused)
{
    AUTO_FREE char *title = xformat("Open a %s", stage_type()->name);
    struct panel *picker = dialog_pick(&(struct picker_dialog){title, .done = picked});
    struct docs docs = docs_of(stage_type());
    VEC_EACH (doc, docs)
        picker_add(picker, &(struct pick){(*doc)->name, json_text(draft_body(*doc), "description"),
                                          draft_changed(*doc) ? "● draft" : NULL});
    picker_select(picker, stage_document()->name);
}
