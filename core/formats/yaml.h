/* YAML to and from JSON trees. */
#pragma once

#include "core/base/json.h"

enum {
    YAML_LIMIT = 16 << 20, /* bytes in a file */
    YAML_DEPTH = 64,
    YAML_ITEMS = 20000, /* in one list or mapping, and documents in a file */
    YAML_VALUES = 500000,
};

/*
 * Returns an array with a tree for each document that is not empty. Every scalar is a string
 * until yaml_type. Aliases and duplicate keys are refused. Messages start with "LINE: ".
 */
cJSON *yaml_read(const char *bytes, size_t length, struct error *err);
/* Copies the bytes, so that libyaml reads each document that is JSON as JSON. Lines do not move. */
void yaml_respell_json(struct buf *out, const char *bytes, size_t length);

/*
 * Types a tree's unquoted scalars as `schema` expects, so that `no` and `1.10` stay text where
 * text is wanted. Where the schema is NULL or silent, YAML's core rules apply.
 */
void yaml_type(cJSON *tree, const cJSON *schema);

/* The line, from 1, of a node that yaml_read made; for a member, the line of its key. */
int yaml_line(const cJSON *node);

/* Refuses a tree from elsewhere that yaml_read would refuse once it was written. */
bool yaml_holds(const cJSON *tree, struct error *err);

/* Appends one document that reads back as the same tree. */
void yaml_write(struct buf *out, const cJSON *tree);

/* [{text, line, trails}], up to any slip and to just past YAML_ITEMS. One trails if a value
 * precedes it. */
cJSON *yaml_comments(const char *bytes, size_t length) ALLOCATES;
/*
 * Puts the comments of `old` into `text`, which yaml_write wrote, each by the value that it was by,
 * or by what held that. Does nothing unless both are one document, of the same `type`.
 */
void yaml_carry_comments(struct buf *text, const struct buf *old);
