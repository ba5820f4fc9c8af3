/* Who is calling a tool, and on what terms. */
#pragma once

#include "core/chat/conversation.h"
#include "core/chat/toolbox.h"

/* What becomes of a hold. */
enum consent {
    CONSENT_NOBODY, /* refused */
    CONSENT_ASK,    /* queued for the operator */
    CONSENT_GIVEN,  /* --yes */
};

struct caller {
    struct toolbox toolbox; /* set by caller_toolbox */
    struct doc *persona;    /* whose policy applies; NULL for the operator */
    struct view view;
    bool sees_pages;
    enum consent consent;
    struct conversation *conversation; /* may be NULL */
    /* For each type, the selected document that it last knew of. */
    struct doc *seen[DOCTYPE_COUNT];
    unsigned long read_at; /* docs_version when its turn began, or when it last read one */
};

/* For the history and the interlock. */
const char *caller_name(const struct caller *caller);
/* Readies the caller for a turn, which it must outlive. */
struct toolbox *caller_toolbox(struct caller *caller);
