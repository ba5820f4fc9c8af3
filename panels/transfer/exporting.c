/* Exporting from the HUD: choosing a format and a file, and agreeing to the diff. */
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/chat/attach.h"
#include "core/docs/diff.h"
#include "core/formats/export.h"
#include "core/formats/origins.h"
#include "core/formats/yaml.h"
#include "core/loop/worker.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/transfer/transfer.h"
#include "tui/shell/dialog.h"

enum { LONGEST_DIFF = 96 << 10 };
/* Past either of these, a worker writes the text and compares it. */
enum { SMALL_FILE = 64 << 10, FEW_RULES = 300 };

struct shipment {
    struct doc *doc;
    const struct format *format;
    char *path;
    long revision;
    bool slow;
    struct export_job *job;
    struct rendering rendering;
    struct buf diff;
    struct buf old; /* what the file held when it was shown */
    cJSON *changes; /* to the files beside it, as they were shown */
};

void transfer_put_warning(struct styled *out, enum style style, const char *text)
{
    styled_put(out, style, "! ");
    styled_hang(out);
    styled_format(out, style, "%s\n", text);
}

void transfer_put_diff(struct styled *out, const char *diff, bool all_new)
{
    /* Its one heading would name only its first line. */
    if (all_new && strchr(diff, '\n'))
        diff = strchr(diff, '\n') + 1;
    AUTO_FREE char *shown = xstrndup(diff, text_fit(diff, LONGEST_DIFF));
    const char *rest = diff + strlen(shown);
    char *last = *rest ? strrchr(shown, '\n') : NULL;
    if (last) {
        last[1] = '\0';
        rest = diff + strlen(shown);
    }
    marks_diff(out, shown);
    if (*rest)
        styled_format(out, STYLE_WARNING, "! %zu KiB more of this change is not shown.\n",
                      (strlen(rest) >> 10) + 1);
}

static void shipment_free(struct shipment *shipment)
{
    free(shipment->path);
    rendering_free(&shipment->rendering);
    buf_free(&shipment->old);
    buf_free(&shipment->diff);
    cJSON_Delete(shipment->changes);
    free(shipment);
}

static void write_if_sure(void *context, int option)
{
    struct shipment *shipment = context;
    AUTO_BUF struct buf now = {0};
    struct error err = {"the file changed while you were deciding"};
    if (option == 1 && shipment->revision != shipment->doc->revision) {
        shell_toast(TOAST_ERROR, "Not written: \"%s\" changed while you were deciding",
                    shipment->doc->name);
    } else if (option == 1) {
        export_target(shipment->doc, shipment->path, &shipment->rendering, &now);
        AUTO_JSON cJSON *changes =
            export_changes(shipment->doc, shipment->path, &shipment->rendering);
        if (json_equal(changes, shipment->changes) && now.length == shipment->old.length &&
            !memcmp(buf_text(&now), buf_text(&shipment->old), now.length) &&
            export_write(shipment->doc, shipment->format, shipment->path, &shipment->rendering,
                         &err))
            shell_toast(TOAST_OK, "Wrote %s", filepath_name(shipment->path));
        else
            shell_toast(TOAST_ERROR, "Not written: %s", err.text);
    }
    shipment_free(shipment);
}

static void put_warnings(struct styled *out, const struct shipment *shipment,
                         enum target_state target)
{
    if (target == TARGET_FOREIGN)
        transfer_put_warning(out, STYLE_DANGER,
                             "This file holds changes that we have not read. They will be lost.");
    if (shipment->rendering.drops_restriction)
        transfer_put_warning(
            out, STYLE_DANGER,
            "This format cannot hold its tool restrictions, so they will not apply there.");
    if (draft_changed(shipment->doc))
        transfer_put_warning(out, STYLE_WARNING, "This is what is saved, without your draft.");
    JSON_EACH (note, shipment->rendering.notes)
        transfer_put_warning(out, STYLE_WARNING, note->valuestring);
    JSON_EACH (change, shipment->changes)
        styled_format(out, STYLE_TEXT, "%s\n", change->valuestring);
}

/* The file keeps its line ends, so they are no part of the difference. */
static void add_lines(struct buf *out, const struct buf *file)
{
    AUTO_BUF struct buf bytes = {0};
    for (size_t i = 0; i < file->length; i++)
        if (file->data[i] != '\r' || file->data[i + 1] != '\n')
            buf_char(&bytes, file->data[i]);
    text_adopt(out, buf_text(&bytes), bytes.length);
}

static void compare_with_file(void *context)
{
    struct shipment *shipment = context;
    struct stat status;
    export_work(shipment->job, &shipment->rendering);
    if (!shipment->format->sensitive && stat(shipment->path, &status) == 0 &&
        S_ISREG(status.st_mode))
        file_read(shipment->path, YAML_LIMIT, &shipment->old, NULL);
    export_fit(&shipment->rendering, &shipment->old);
    AUTO_BUF struct buf before = {0};
    add_lines(&before, &shipment->old);
    diff_texts(&shipment->diff, buf_text(&before), buf_text(&shipment->rendering.over));
}

/* Takes the shipment. */
static void ask_to_write(void *context)
{
    struct shipment *shipment = context;
    struct error err;
    shell_redraw_now();
    bool rendered = export_end(shipment->job, &shipment->rendering, &err);
    enum target_state target =
        export_target(shipment->doc, shipment->path, &shipment->rendering, NULL);
    shipment->changes = export_changes(shipment->doc, shipment->path, &shipment->rendering);
    if (!rendered || target == TARGET_CURRENT || target == TARGET_UNFIT) {
        if (!rendered)
            shell_toast(TOAST_ERROR, "%s", err.text);
        else if (target == TARGET_UNFIT && shipment->changes->child)
            shell_toast(TOAST_ERROR, "%s", shipment->changes->child->valuestring);
        else if (target == TARGET_UNFIT)
            shell_toast(TOAST_ERROR, "Not a text file that can be replaced: %s", shipment->path);
        else
            shell_toast(TOAST_INFO, "%s already matches what is saved%s",
                        filepath_name(shipment->path),
                        draft_changed(shipment->doc) ? "; save your draft first" : "");
        shipment_free(shipment);
        return;
    }
    AUTO_STYLED struct styled detail = {0};
    put_warnings(&detail, shipment, target);
    transfer_put_diff(&detail, buf_text(&shipment->diff), !shipment->old.length);
    bool risky = target == TARGET_FOREIGN || shipment->rendering.drops_restriction;
    AUTO_FREE char *title = xformat("Write %s as %s?", shipment->doc->name, shipment->format->name);
    dialog_choose(
        &(struct choice_dialog){title,
                                shipment->path,
                                &detail,
                                {{"n", "Not now"}, {"y", risky ? "Write it anyway" : "Write it"}},
                                write_if_sure,
                                shipment,
                                .guarded = risky || shipment->slow});
}

/* Takes the shipment. */
static void show_diff(struct shipment *shipment)
{
    struct stat status;
    shipment->revision = shipment->doc->revision;
    shipment->slow = json_count(json_get(doc_saved(shipment->doc), "rules")) > FEW_RULES ||
                     (stat(shipment->path, &status) == 0 && status.st_size > SMALL_FILE);
    shipment->job = export_begin(shipment->doc, shipment->format, shipment->path);
    if (shipment->slow) {
        worker_run(compare_with_file, ask_to_write, shipment);
    } else {
        compare_with_file(shipment);
        ask_to_write(shipment);
    }
}

static bool path_given(void *context, const char *answer, struct error *err)
{
    struct shipment *shipment = context;
    if (answer && text_blank(answer))
        return fail(err, "give it a name");
    if (!answer) {
        shipment_free(shipment);
        return true;
    }
    AUTO_FREE char *typed = text_trimmed(answer);
    AUTO_FREE char *path = attach_expand(typed);
    shipment->path = export_place(shipment->doc, shipment->format, path);
    show_diff(shipment);
    return true;
}

static void format_picked(void *doc, const struct pick *pick)
{
    if (!pick)
        return;
    struct shipment *shipment = xmalloc(sizeof *shipment);
    *shipment = (struct shipment){doc, formats[pick->value]};
    AUTO_FREE char *usual = export_file_name(doc, shipment->format);
    dialog_prompt(&(struct prompt_dialog){"Export to", "You see the diff before it is written.",
                                          usual, "file", path_given, shipment});
}

void transfer_export(struct panel *panel, int unused)
{
    struct doc *doc = stage_document();
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Export as", .done = format_picked, .context = doc});
    const struct doc any = {.name = (char[]){"NAME"}};
    for (const struct format *const *format = formats; *format; format++) {
        AUTO_FREE char *usual =
            format_writes(*format, doc->type) ? export_file_name(&any, *format) : NULL;
        if (usual)
            picker_add(picker, &(struct pick){(*format)->name, usual, .value = format - formats});
    }
}

void transfer_write_back(struct panel *panel, int unused)
{
    struct shipment *shipment = xmalloc(sizeof *shipment);
    *shipment = (struct shipment){stage_document()};
    shipment->path = origin_latest(shipment->doc, &shipment->format);
    /* A card that came inside a picture goes beside it. */
    if (shipment->path && format_has_suffix(shipment->path, ".png")) {
        AUTO_FREE char *picture = shipment->path;
        shipment->path = xformat("%.*s.json", (int)(strlen(picture) - strlen(".png")), picture);
    }
    if (shipment->path) {
        show_diff(shipment);
    } else {
        shipment_free(shipment);
        transfer_export(panel, 0);
    }
}
