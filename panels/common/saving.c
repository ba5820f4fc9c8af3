#include "panels/common/saving.h"

#include "core/docs/diff.h"
#include "core/docs/path.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/formats/yaml.h"
#include "core/store/journal.h"
#include "panels/common/marks.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

/* An answer counts only for the document as it was when the question was put. */
struct question {
    struct doc *doc;
    unsigned long version;
    void (*saved)(void);
};

static void ask(struct choice_dialog *dialog, const char *diff, struct doc *doc,
                void (*saved)(void))
{
    struct question *question = xmalloc(sizeof *question);
    *question = (struct question){doc, doc->version, saved};
    AUTO_STYLED struct styled detail = {0};
    marks_diff(&detail, diff);
    dialog->detail = &detail;
    dialog->context = question;
    dialog->guarded = dialog->options[1].label;
    dialog_choose(dialog);
}

static bool stands(const struct question *question, int option)
{
    if (option <= 0)
        return false;
    docs_refresh();
    if (question->doc->version == question->version)
        return true;
    shell_toast(TOAST_ERROR, "\"%s\" changed while you were deciding, so nothing was done",
                question->doc->name);
    return false;
}

static void write_now(struct doc *doc, struct save how, void (*saved)(void));

static void conflict_answered(void *context, int option)
{
    AUTO_FREE struct question *question = context;
    if (stands(question, option))
        write_now(question->doc,
                  (struct save){.pinned = true,
                                .revision = question->doc->revision,
                                .settle = true,
                                .winner = option == 1 ? SIDE_OURS : SIDE_THEIRS},
                  question->saved);
}

static void ask_about_conflicts(struct doc *doc, void (*saved)(void))
{
    AUTO_JSON cJSON *theirs = draft_merged(doc, SIDE_THEIRS, NULL);
    AUTO_JSON cJSON *ours = draft_merged(doc, SIDE_OURS, NULL);
    AUTO_BUF struct buf diff = {0};
    diff_documents(&diff, theirs, ours);
    ask(
        &(struct choice_dialog){
            "Someone else saved this meanwhile",
            "The rest merges. Here you both changed the same thing: "
            "- is theirs, + is yours.",
            .options = {{"c", "Cancel"}, {"m", "Keep mine"}, {"t", "Take theirs"}},
            .done = conflict_answered},
        buf_text(&diff), doc, saved);
}

static void write_now(struct doc *doc, struct save how, void (*saved)(void))
{
    AUTO_JSON cJSON *conflicts = json_array();
    how.author = "operator";
    how.conflicts = conflicts;
    struct error err;
    if (!save_draft(doc, &how, &err)) {
        if (json_first(conflicts) && !how.settle)
            ask_about_conflicts(doc, saved);
        else
            shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    AUTO_JSON cJSON *warnings = json_array();
    AUTO_BUF struct buf text = {0};
    refs_warn(doc->type, doc_saved(doc), warnings);
    json_join(&text, warnings, "; ");
    shell_toast(text.length ? TOAST_ERROR : TOAST_OK, "Saved %s \"%s\" as revision %ld%s%s",
                doc->type->name, doc->name, doc->revision, text.length ? ", but check " : "",
                buf_text(&text));
    if (saved)
        saved();
}

static void authority_answered(void *context, int option)
{
    AUTO_FREE struct question *question = context;
    if (stands(question, option))
        write_now(question->doc, (struct save){0}, question->saved);
}

void saving_start(struct doc *doc, void (*saved)(void))
{
    AUTO_BUF struct buf diff = {0};
    if (!draft_unconfirmed(doc, &diff)) {
        write_now(doc, (struct save){0}, saved);
        return;
    }
    AUTO_FREE char *text = xformat(
        "An agent changed what %s \"%s\" may do. Saving grants this:", doc->type->name, doc->name);
    ask(&(struct choice_dialog){"Change of authority", text,
                                .options = {{"n", "Not now"}, {"y", "Save it"}},
                                .done = authority_answered},
        diff.data, doc, saved);
}

static void review_answered(void *context, int option)
{
    AUTO_FREE struct question *question = context;
    if (stands(question, option))
        draft_confirm(question->doc);
}

void saving_confirm(struct doc *doc)
{
    AUTO_BUF struct buf diff = {0};
    draft_unconfirmed(doc, &diff);
    ask(
        &(struct choice_dialog){
            "Change of authority",
            "An agent drafted this. It has no effect until you confirm or save it:",
            .options = {{"n", "Not now"}, {"y", "Confirm, without saving"}},
            .done = review_answered},
        buf_text(&diff), doc, NULL);
}

/* Types in table order, so that a new map is saved before the persona that names it. */
static void save_next_then_quit(void)
{
    struct docs drafts = drafts_all();
    struct doc *first = NULL;
    VEC_EACH (doc, drafts)
        if (!first || (*doc)->type < first->type)
            first = *doc;
    if (first)
        saving_start(first, save_next_then_quit);
    else
        shell_quit();
}

static void quit_answered(void *context, int option)
{
    enum { KEEP, SAVE, DISCARD };
    struct error err;
    if (option == SAVE) {
        save_next_then_quit();
        return;
    }
    while (option == DISCARD && drafts_all().count)
        draft_discard(drafts_all().at[0]);
    /* Another host may have taken them up while this process was suspended. */
    journal_renew();
    if (option == KEEP && !journal_flush(&err))
        shell_toast(TOAST_ERROR, "%s", err.text);
    else if (option != DIALOG_CANCELLED)
        shell_quit();
}

void saving_quit(void)
{
    struct docs drafts = drafts_all();
    if (!drafts.count) {
        shell_quit();
        return;
    }
    AUTO_STYLED struct styled names = {0};
    VEC_EACH (doc, drafts) {
        styled_put(&names, STYLE_DRAFT, "● ");
        styled_format(&names, STYLE_TEXT, "%s %s\n", (*doc)->type->name, (*doc)->name);
    }
    dialog_choose(&(struct choice_dialog){
        "Quit",
        "These have unsaved changes. Kept drafts come back at the next start.",
        &names,
        {{"k", "Keep as drafts"}, {"s", "Save"}, {"d", "Discard"}},
        quit_answered});
}

static void approval_answered(void *context, int option)
{
    AUTO_FREE struct question *question = context;
    struct error err;
    if (!stands(question, option))
        return;
    if (save_approval(question->doc, question->doc->revision, &err))
        shell_toast(TOAST_OK, "Approved \"%s\"", question->doc->name);
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

void saving_approve_one(struct doc *doc)
{
    AUTO_JSON cJSON *fields = save_inert_fields(doc);
    if (!fields)
        return;
    AUTO_BUF struct buf diff = {0};
    diff_documents(&diff, NULL, fields);
    AUTO_FREE char *title = xformat("Approve %s \"%s\"?", doc->type->name, doc->name);
    ask(&(struct choice_dialog){title, "It was imported. This part is inert until you approve it:",
                                .options = {{"n", "Not now"}, {"y", "Approve"}},
                                .done = approval_answered},
        buf_text(&diff), doc, NULL);
}

static void inert_picked(void *context, const struct pick *pick)
{
    struct doc *doc = pick ? doc_find(&doctypes[pick->value], pick->label, NULL) : NULL;
    if (doc)
        saving_approve_one(doc);
}

void saving_approve(void)
{
    struct panel *picker = dialog_pick(&(struct picker_dialog){"Approve", .done = inert_picked});
    picker_note(picker, STYLE_MUTED, "Imported documents that wait for approval are listed here.");
    for (const struct doctype *type = doctypes; type->name; type++) {
        struct docs docs = docs_of(type);
        VEC_EACH (doc, docs)
            if (!(*doc)->approved)
                picker_add(picker,
                           &(struct pick){(*doc)->name, type->name, .value = type - doctypes});
    }
}
