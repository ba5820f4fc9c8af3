/* The draft's changes, one by one, before a save. */
#include "core/docs/changes.h"
#include "panels/common/marks.h"
#include "panels/common/saving.h"
#include "panels/common/stage.h"
#include "panels/history/history.h"
#include "panels/history/words.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

struct review {
    struct doc *doc;
    unsigned long version;
    struct changes changes;
    VEC(size_t) starts; /* of each change, in the text */
    struct list list;
    struct pager pager;
    bool moved;
};

static struct review *review_of(struct panel *panel)
{
    struct review *review = panel->state;
    struct doc *doc = stage_document();
    if (review->doc == doc && (!doc || review->version == doc->version))
        return review;
    changes_free(&review->changes);
    review->doc = doc;
    review->version = doc ? doc->version : 0;
    review->changes = doc ? changes_of(doc) : (struct changes){0};
    review->starts.count = 0;
    review->moved = true;
    styled_cut(&review->pager.content, 0);
    VEC_EACH (change, review->changes) {
        VEC_PUSH(review->starts, review->pager.content.text.length);
        words_put_change(&review->pager.content, change, changes_by_agent(doc, change));
    }
    VEC_PUSH(review->starts, review->pager.content.text.length);
    list_scroll(&review->list, review->changes.count, 1);
    return review;
}

static const char *no_change(struct panel *panel)
{
    return review_of(panel)->changes.count ? NULL : "There are no changes";
}

static void revert(struct panel *panel, int unused)
{
    struct review *review = review_of(panel);
    struct error err;
    if (changes_revert(review->doc, &review->changes.at[review->list.cursor], &err))
        shell_toast(TOAST_OK, "Reverted; %s undoes", keys_in("{hud.undo}"));
    else
        shell_toast(TOAST_ERROR, "Not reverted: %s", err.text);
}

static bool unconfirmed(struct panel *panel)
{
    return stage_document() && draft_unconfirmed(stage_document(), NULL);
}

static void confirm(struct panel *panel, int unused)
{
    saving_confirm(stage_document());
}

static const struct command commands[] = {
    {"review.move", "j k down up", "Choose a change", .hint = "change", .label = "↑↓",
     .unlisted = true},
    {"review.revert", "x", "Revert this change", revert, "revert", .why_not = no_change},
    {"review.confirm", "A", "Confirm an agent's authority, without saving", confirm,
     "confirm authority", .when = unconfirmed},
    {"review.scroll", "pagedown pageup", "Scroll a long change", .unlisted = true},
    {0},
};

static bool review_key(struct panel *panel, int key)
{
    struct review *review = review_of(panel);
    if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        return pager_key(&review->pager, key);
    bool moved = list_key(&review->list, review->changes.count, key);
    review->moved = review->moved || moved;
    return moved;
}

static const char *why_empty(struct panel *panel)
{
    const struct doc *doc = review_of(panel)->doc;
    return !doc ? "There is no document on stage."
           : unconfirmed(panel)
               ? keys_in(
                     "An agent took back your changes to authority; {review.confirm} shows them.")
           : doc->revision ? "The draft is as it was saved."
                           : "It is new, and has only its name so far.";
}

static void review_draw(struct panel *panel, struct canvas canvas)
{
    struct review *review = review_of(panel);
    styled_put(&panel->frame.title, STYLE_STRONG, "Unsaved changes");
    if (review->doc)
        styled_format(&panel->frame.title, STYLE_MUTED, " · %s", marks_name(review->doc));
    if (unconfirmed(panel))
        styled_put(&panel->frame.note, STYLE_WARNING,
                   "! An agent's changes to authority wait for you");
    if (!review->changes.count) {
        pen_paragraph(canvas, STYLE_MUTED, why_empty(panel));
        return;
    }
    styled_format(&panel->frame.status, STYLE_MUTED, "%zu of %zu", review->list.cursor + 1,
                  review->changes.count);
    struct pager *pager = &review->pager;
    struct canvas gutter = canvas_take_left(&canvas, 2);
    size_t start = review->starts.at[review->list.cursor],
           end = review->starts.at[review->list.cursor + 1] - 1;
    size_t rows = (size_t)pager_height(pager, canvas.width),
           below = pager->top + (size_t)canvas.height;
    if (review->moved && (pager->top >= rows || start < pager->rows.at[pager->top].start ||
                          (below < rows && end > pager->rows.at[below].start)))
        pager_show(pager, start);
    review->moved = false;
    panel->frame.scroll = pager_draw(pager, canvas);
    for (size_t row = pager->top; row < pager->top + panel->frame.scroll.shown; row++)
        if (pager->rows.at[row].start >= start && pager->rows.at[row].start < end)
            canvas_put(gutter, 0, (int)(row - pager->top), STYLE_FOCUS, U'▌');
}

static void review_close(struct panel *panel)
{
    struct review *review = panel->state;
    changes_free(&review->changes);
    VEC_FREE(review->starts);
    pager_free(&review->pager);
}

const struct panel_ops review_panel = {
    .name = "review",
    .title = "Review",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct review),
    .commands = commands,
    .draw = review_draw,
    .key = review_key,
    .close = review_close,
};
