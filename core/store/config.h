/* A YAML file that the user writes in the config folder. A fault in it costs only its own entry. */
#pragma once

#include "core/base/json.h"

enum { CONFIG_LIMIT = 256 << 10 };

struct config {
    char *path;
    cJSON *tree;     /* a mapping whose scalars are all text, or NULL */
    cJSON *problems; /* borrowed, and optional: an array that gains "PATH:LINE: what is wrong" */
};

/*
 * Reads `name`, leaving out the few lines that are not valid YAML. `prepare`, if given, may edit
 * the bytes first. False, without complaint, when there is no such file. Free it either way.
 */
bool config_read(struct config *out, const char *name, void (*prepare)(struct buf *bytes),
                 cJSON *problems);
void config_free(struct config *config);
#define AUTO_CONFIG __attribute__((cleanup(config_free)))

/* Notes a problem at the line of `node`, and yields false. */
bool config_complain(const struct config *config, const cJSON *node, const char *format, ...)
    PRINTF(3, 4);
/* As config_complain: there is no such `kind` as `word`. `likely` may be NULL. */
bool config_unknown(const struct config *config, const cJSON *node, const char *kind,
                    const char *word, const char *likely);
/* The position of `word` among `names`, or -1 after a complaint that names the nearest. */
int config_choose(const struct config *config, const cJSON *node, const char *kind,
                  const char *word, const char *const *names, size_t count);
/* The mapping under `key`. NULL when it is missing or empty, or after a complaint. */
const cJSON *config_section(const struct config *config, const char *key);
