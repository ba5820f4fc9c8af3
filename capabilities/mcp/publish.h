/* What one outside agent is shown: tools, personas as prompts, and compiled maps as resources. */
#pragma once

#include "capabilities/caller.h"

enum list_kind { LIST_TOOLS, LIST_PROMPTS, LIST_RESOURCES, LIST_TEMPLATES };

/* Start with the caller's terms: its view, pages, consent and any app. */
struct publication {
    struct caller caller;

    /* Private. */
    cJSON *guest;
    VEC(struct doc *) toolbanks;
    bool lists_once; /* its client is known to ignore changes to the list of tools */
    char *briefed;   /* the briefing that it was last given, and the versions behind that */
    unsigned long briefed_at;
};

/* Whether the toolbank is published, and the app was granted any of its tools. */
bool publish_is_offered(struct doc *toolbank, struct doc *app);
/* The choice of that toolbank alone. */
cJSON *publish_choice_of(const struct doc *toolbank) ALLOCATES;

/* `choice` is {toolbanks, persona}, both optional. Free it even if this fails. */
bool publish_choose(struct publication *publication, const cJSON *choice, struct error *err);
void publish_free(struct publication *publication);
/* Names the guest after its client. `client` may be NULL, and is never taken at its word. */
void publish_name(struct publication *publication, const char *client);
/* Catches up with what has been saved or renamed. Call it before any of those below. */
void publish_refresh(struct publication *publication);

/* The entries, in a stable order, each with a unique `name`. Starts no service. */
cJSON *publish_list(struct publication *publication, enum list_kind listing) ALLOCATES;
/* The results of prompts/get and resources/read. NULL when there is no such thing. */
cJSON *publish_prompt(struct publication *publication, const char *name, struct error *err);
cJSON *publish_resource(struct publication *publication, const char *uri);

/* What a client is told when it connects, which includes the briefing. */
char *publish_instructions(struct publication *publication) ALLOCATES;
/* The briefing on the open pages, if that has changed since it was last given. Borrowed. */
const char *publish_news(struct publication *publication);
