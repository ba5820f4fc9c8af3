/* Typing on the map's stage: quick entry of new rules, and editing one in place. */
#pragma once

#include "panels/common/field.h"

/* All zeros is not typing. */
struct typing {
    bool adding;
    struct field field; /* the selected rule's text or reason */
};

/* Resumes quick entry if this HUD, or an ended one, left a line unfinished. */
void typing_resume(struct typing *typing);
void typing_edit(struct typing *typing, const char *field);
/* Which of the rule's fields is being edited, or NULL. */
const char *typing_field(struct typing *typing);
void typing_stop(struct typing *typing);

struct editor *typing_editor(struct typing *typing);
void typing_edited(struct typing *typing);
/* Enter: adds the rule and is ready for the next, or finishes the edit. */
void typing_accept(struct typing *typing);
/* Turns a pasted list into rules. False for text that belongs in an editor. */
bool typing_paste(struct typing *typing, const char *text);

int typing_entry_height(int width);
void typing_draw_entry(struct canvas canvas, bool focused);
/* Draws over the card at `card`, larger if it must be. */
void typing_draw_edit(struct typing *typing, struct canvas canvas, struct rect card, bool focused);
