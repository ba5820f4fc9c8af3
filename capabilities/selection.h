/* What each page is showing. Tools and keys both move it, and panels draw from it. */
#pragma once

#include "core/chat/conversation.h"

/* Falls back to a default when nothing is selected or that is gone. NULL if there are none. */
struct doc *selection_get(const struct doctype *type);
/* Opening a document takes up a draft that an ended HUD left of it. */
void selection_set(struct doc *doc);

/* The id of the selected rule of the selected map: the first by default, NULL if it has none. */
const char *selection_rule(void);
void selection_set_rule(const char *id);

/* What tools ask of the screen. With no screen there is no host, and they do without. */
struct page_host {
    /* Puts a page's panel in view, without taking focus. */
    void (*show)(const char *scope, const char *panel);
    /* Whether the operator is typing into the selected document of this type. */
    bool (*typing_in)(const struct doctype *type);
    /* Adds text to the composer's input. */
    void (*compose)(const char *text);
    struct conversation *(*conversation)(void);
    /* Something above changed, or a draft was taken up. */
    void (*changed)(struct doc *recovered);
};

void selection_host_with(const struct page_host *host);
/* NULL when headless. */
const struct page_host *selection_host(void);
