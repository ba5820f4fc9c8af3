/* The Personas tab: a strip of cards, the selected one in full, and its dials. */
#pragma once

#include "core/docs/doc.h"
#include "tui/shell/panel.h"
#include "tui/widgets/pager.h"

extern const struct panel_ops deck_panel, prompt_panel;

enum dial_id {
    DIAL_PROMPT,
    DIAL_IDENTITY,
    DIAL_PROVIDER,
    DIAL_SAMPLING,
    DIAL_MAPS,
    DIAL_TOOLBANKS,
    DIAL_FUNCTIONCALLS,
    DIAL_SKILLS,
    DIAL_POLICY,
    DIAL_COUNT
};

/* In the order above. A panel's name is the one that open_dial_panel takes. */
extern const struct panel_ops *const deck_dials[DIAL_COUNT];

/* Opens a dial in place of any other. */
void dials_open(enum dial_id dial, bool focus);
/* The same for the dial that has this field. */
void dials_open_field(const char *field);
/* Edits the selected persona's prompt in $EDITOR. */
void prompt_edit_outside(struct panel *panel, int unused);

enum { CARD_HEIGHT = 6, CARD_WIDTH = 21 };
void card_draw(struct canvas canvas, struct doc *persona, bool selected, bool focused);

/* The selected persona in full. All zeros is ready. */
struct details {
    struct doc *persona;
    unsigned long stamp;
    struct pager prompt;
    size_t news; /* where the first line that an agent changed starts */
    struct buf offer;
};
void details_draw(struct details *details, struct canvas canvas, struct doc *persona);
void details_free(struct details *details);
