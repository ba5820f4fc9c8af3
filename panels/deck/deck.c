#include "panels/deck/deck.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/common/vacant.h"
#include "panels/composer/composer.h"
#include "tui/text/fuzzy.h"

enum { WIDEST_CARD = 34 };

struct deck {
    struct editor filter;
    bool filtering;
    VEC(struct doc *) shown;
    unsigned long shown_for; /* the documents' version, plus the filter's */
    size_t first;            /* the leftmost card */
    struct details details;
};

static bool matches(const struct deck *deck, struct doc *persona)
{
    const char *filter = editor_text(&deck->filter);
    if (!*filter || fuzzy_score(filter, marks_name(persona), NULL) >= 0)
        return true;
    AUTO_FREE char *wanted = text_folded(filter);
    AUTO_FREE char *description = text_folded(json_text_or(draft_body(persona), "description", ""));
    return strstr(description, wanted);
}

static void list_cards(struct deck *deck)
{
    struct docs personas = docs_of(persona_type);
    if (deck->shown_for == docs_version() + deck->filter.changes)
        return;
    deck->shown_for = docs_version() + deck->filter.changes;
    deck->shown.count = 0;
    VEC_EACH (persona, personas)
        if (matches(deck, *persona))
            VEC_PUSH(deck->shown, *persona);
}

/* The count when the selected persona is filtered out. */
static size_t selected_card(struct deck *deck)
{
    list_cards(deck);
    const struct doc *selected = selection_get(persona_type);
    size_t at = 0;
    while (at < deck->shown.count && deck->shown.at[at] != selected)
        at++;
    return at;
}

static void move(struct panel *panel, int step)
{
    struct deck *deck = panel->state;
    long at = (long)selected_card(deck), count = (long)deck->shown.count;
    if (count)
        selection_set(deck->shown.at[at == count ? 0 : CLAMP(at + step, 0, count - 1)]);
}

static void talk(struct panel *panel, int unused)
{
    composer_talk_to(stage_document());
}

static void open_dial(struct panel *panel, int dial)
{
    dials_open((enum dial_id)dial, true);
}

static bool filtering(struct panel *panel)
{
    return ((struct deck *)panel->state)->filtering;
}

/* While the filter is typed, Delete and the keys that move along a line belong to it. */
static bool browsing(struct panel *panel)
{
    return !filtering(panel);
}

static bool filtered(struct panel *panel)
{
    return filtering(panel) || ((struct deck *)panel->state)->filter.text.length;
}

static void set_filtering(struct panel *panel, int on)
{
    ((struct deck *)panel->state)->filtering = on;
}

static void clear_filter(struct panel *panel, int unused)
{
    editor_set(&((struct deck *)panel->state)->filter, "");
    set_filtering(panel, false);
}

static void create(struct panel *panel, int as_copy)
{
    clear_filter(panel, 0);
    stage_create(panel, as_copy);
}

static const char *no_card(struct panel *panel)
{
    struct deck *deck = panel->state;
    return stage_empty(panel) ? stage_empty(panel)
           : selected_card(deck) == deck->shown.count
               ? keys_in("No card is selected; {deck.filter.clear} clears the filter")
               : NULL;
}

#define WHILE(test) .when = (test), .unlisted = true

static const struct command commands[] = {
    {"deck.filter.keep", "enter", "Keep the filter", set_filtering, "keep", false,
     WHILE(filtering)},
    {"deck.filter.clear", "esc", "Clear the filter", clear_filter, "clear", .when = filtered},
    {"deck.filter.next", "down", "Next match", move, .value = 1, WHILE(filtering)},
    {"deck.filter.previous", "up", "Previous match", move, .value = -1, WHILE(filtering)},
    {"deck.next", "l j right down", "Next persona", move, "move", 1, "←→", WHILE(browsing)},
    {"deck.previous", "h k left up", "Previous persona", move, .value = -1, WHILE(browsing)},
    {"deck.first", "g home", "First persona", move, .value = -INT32_MAX, WHILE(browsing)},
    {"deck.last", "G end", "Last persona", move, .value = INT32_MAX, WHILE(browsing)},
    {"deck.talk", "enter", "Talk to this persona", talk, "talk", .why_not = no_card},
    {"deck.prompt", "e", "Edit the prompt", open_dial, "edit", DIAL_PROMPT, .why_not = no_card},
    {"deck.outside", "E", "Edit the prompt in $EDITOR", prompt_edit_outside, .why_not = no_card},
    {"deck.identity", "I", "Edit name and description", open_dial, .value = DIAL_IDENTITY,
     .why_not = no_card},
    {"deck.provider", "p", "Choose provider and model", open_dial, .value = DIAL_PROVIDER,
     .why_not = no_card},
    {"deck.sampling", "s", "Set sampling and limits", open_dial, .value = DIAL_SAMPLING,
     .why_not = no_card},
    {"deck.maps", "m", "Bind maps", open_dial, .value = DIAL_MAPS, .why_not = no_card},
    {"deck.toolbanks", "b", "Bind toolbanks", open_dial, .value = DIAL_TOOLBANKS,
     .why_not = no_card},
    {"deck.functioncalls", "f", "Bind single tools", open_dial, .value = DIAL_FUNCTIONCALLS,
     .why_not = no_card},
    {"deck.skills", "S", "Bind skills", open_dial, .value = DIAL_SKILLS, .why_not = no_card},
    {"deck.policy", "T", "Set the tool policy", open_dial, .value = DIAL_POLICY,
     .why_not = no_card},
    {"deck.new", "n", "New persona", create, "new"},
    {"deck.filter", "/", "Filter the personas", set_filtering, "filter", true},
    {"deck.duplicate", "y", "Duplicate the persona", create, .value = true, .why_not = no_card},
    {"deck.rename", "r", "Rename the persona", stage_rename, .why_not = no_card},
    {"deck.delete", "x delete", "Delete the persona", stage_delete, .when = browsing,
     .why_not = no_card},
    {0},
};

static struct editor *deck_editor(struct panel *panel)
{
    return filtering(panel) ? &((struct deck *)panel->state)->filter : NULL;
}

/* Selects the card whose name fits the filter best. */
static void deck_edited(struct panel *panel)
{
    struct deck *deck = panel->state;
    list_cards(deck);
    struct doc *best = NULL;
    int best_score = -2;
    VEC_EACH (persona, deck->shown) {
        int score = fuzzy_score(editor_text(&deck->filter), marks_name(*persona), NULL);
        if (score > best_score) {
            best = *persona;
            best_score = score;
        }
    }
    if (best && deck->filter.text.length)
        selection_set(best);
}

static void draw_cards(struct panel *panel, struct canvas canvas)
{
    struct deck *deck = panel->state;
    size_t selected = selected_card(deck), count = deck->shown.count;
    struct canvas left = canvas_take_left(&canvas, 1), right = canvas_take_right(&canvas, 1);
    size_t fitting = (size_t)MAX(canvas.width / CARD_WIDTH, 1);
    fitting = MIN(fitting, count);
    if (selected < count)
        deck->first =
            CLAMP(deck->first, selected >= fitting ? selected - fitting + 1 : 0, selected);
    deck->first = MIN(deck->first, count - fitting);
    for (size_t at = deck->first, end = at + fitting; at < end; at++) {
        int width = MIN(canvas.width / (int)(end - at), WIDEST_CARD);
        card_draw(canvas_take_left(&canvas, width), deck->shown.at[at], at == selected,
                  panel->focused);
    }
    if (deck->first)
        canvas_put(left, 0, CARD_HEIGHT / 2 - 1, STYLE_ACCENT, U'‹');
    if (deck->first + fitting < count)
        canvas_put(right, 0, CARD_HEIGHT / 2 - 1, STYLE_ACCENT, U'›');
}

static void deck_draw(struct panel *panel, struct canvas canvas)
{
    struct deck *deck = panel->state;
    size_t selected = selected_card(deck);
    if (filtered(panel)) {
        struct canvas row = canvas_take_top(&canvas, 1);
        struct pen pen = pen_at(canvas_take_right(&row, 14), 0, 0);
        pen_right(&pen, STYLE_MUTED, "%zu of %zu ", deck->shown.count, docs_of(persona_type).count);
        pen_line(canvas_take_left(&row, 4), 0, STYLE_KEY, "  /");
        editor_draw(&deck->filter, row, panel->focused && deck->filtering);
    }
    if (!deck->shown.count) {
        vacant_draw(canvas, filtered(panel) ? "No persona matches." : "No personas yet.",
                    filtered(panel) ? keys_in("{deck.filter.clear} clears the filter.")
                                    : keys_in("Press {hud.deck}, then {deck.new}, to make one."));
        return;
    }
    draw_cards(panel, canvas_take_top(&canvas, CARD_HEIGHT));
    if (selected < deck->shown.count)
        details_draw(&deck->details, canvas_inset(canvas, 1, 0), deck->shown.at[selected]);
}

static void deck_close(struct panel *panel)
{
    struct deck *deck = panel->state;
    editor_free(&deck->filter);
    VEC_FREE(deck->shown);
    details_free(&deck->details);
}

const struct panel_ops deck_panel = {
    .name = "deck",
    .title = "Deck",
    .placement = PLACE_STAGE,
    .scope = SCOPE_DECK,
    .data = &persona_type,
    .state_size = sizeof(struct deck),
    .commands = commands,
    .height = CARD_HEIGHT + 1,
    .draw = deck_draw,
    .close = deck_close,
    .editor = deck_editor,
    .edited = deck_edited,
};
