/* Writing documents for other programs. A new format is a small file and a row in export.c. */
#pragma once

#include "core/docs/doc.h"

/* Appends the saved document in this format. */
typedef void export_fn(struct buf *out, struct doc *doc);

struct format {
    const char *name;
    const struct doctype *const *type; /* the only one that it takes; NULL for any */
    export_fn *write;
};

export_fn mermaid_write, dot_write;

/* The message lists the formats that this type has. */
const struct format *export_find(const char *name, const struct doctype *type, struct error *err);
