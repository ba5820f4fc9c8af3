/* The file formats. A new one is a small file in foreign/ and a row in format.c. */
#pragma once

#include "core/docs/doc.h"

/* One file on its way in. */
struct intake {
    const struct format *format;
    const char *path; /* absolute; "" for standard input */
    const struct buf *bytes;
    const char *text; /* UTF-8 with LF line ends and no byte-order mark; NULL for a binary file */

    cJSON *documents;     /* an array for the reader's results: bodies with a `type` and a `name` */
    cJSON *notes;         /* an array for what the user should know */
    cJSON *notes_by_name; /* an object of such arrays, for what concerns only one document */
};

/* One document on its way out. */
struct outlet {
    const struct format *format;
    struct doc *doc;
    const cJSON *body;
    const cJSON *extras; /* what this format's reader kept, or NULL */
    const char *prompt;  /* as compiled: a persona's prompt and its maps, or a map's rules */
    /* All of its restrictions, its maps' too, as one {mode, tools}; NULL when it has none. */
    const cJSON *policy;

    struct buf text;
    cJSON *notes;         /* an array for what this format cannot express, beyond whole fields */
    bool policy_kept;     /* the writer expressed all of `policy` */
    bool as_json;         /* our own format, on its way to a file named so */
    struct error refusal; /* set if it cannot be written at all */
};

enum fit {
    FIT_NO,
    FIT_PERHAPS, /* the text could be of this format, as it could of others */
    FIT_CONTENT, /* the text has marks of this format */
    FIT_PLACE,   /* the name or the folder says so, and the text does not contradict it */
};

struct format {
    const char *name;
    enum fit (*fits)(const struct format *format, const char *path, const char *text);
    /*
     * Messages start with "LINE: ". A body's `model` is kept only if the user has that model, so
     * a reader also keeps the original under extras.FORMAT, with whatever else has no field.
     */
    bool (*read)(struct intake *intake, struct error *err);
    void (*write)(struct outlet *outlet);
    /* The fields that `write` expresses besides prompt, maps, rules and policy, between spaces. */
    const char *expresses;
    const char *file_name; /* where it usually goes, with %s for the name */
    const char *magic;     /* the first bytes of its binary form, if it has one */
    bool own;              /* it holds documents of any type, whole */
    bool maps_only;
    bool pure;         /* `write` needs no document but the outlet's body, so a worker may run it */
    const char *holds; /* its one type; NULL for those that hold personas and maps */
    bool sensitive; /* its files hold keys and other settings, so are not shown or written back */
    const void *traits; /* for formats that share their functions */
};

/* Ended by NULL. */
extern const struct format *const formats[];
extern const struct format yaml_format, skill_format;

/* With NULL `text`, says whether a file in a folder is worth reading whole. */
static inline enum fit format_fit(const struct format *format, const char *path, const char *text)
{
    return format->read ? format->fits(format, path, text) : FIT_NO;
}

/* The message lists those that can be read, or with a `type`, those that it can be written as. */
const struct format *format_find(const char *name, const struct doctype *type, struct error *err);
bool format_writes(const struct format *format, const struct doctype *type);
/* The format whose binary form this is, or NULL. */
const struct format *format_by_magic(const struct buf *bytes);

/*
 * Makes an intake's `text`. On failure that still has what is legible, which is enough to tell the
 * format, and the message starts with "LINE: ".
 */
bool format_decode(const struct buf *bytes, struct buf *text, struct error *err);

void format_note(cJSON *notes, const char *message, ...) PRINTF(2, 3);
/* The line, from 1, that a place in the text is on. */
size_t format_line(const char *text, const char *place);
/* In any case. */
bool format_has_suffix(const char *path, const char *suffix);
/* Whether `word`, which may be NULL, is in a list that has a space either side of each. */
bool format_among(const char *spaced, const char *word);
