/* What config.yaml lets the config tools do. A setting that may be broken allows nothing. */
#pragma once

#include "core/base/json.h"

struct config_limits {
    bool profiles, skills;
    cJSON *grantable; /* names of built-ins; NULL for all of them */
    cJSON *problems;  /* "PATH:LINE: what is wrong" */
};

/* As the file is now. It is parsed again only when it has changed, which invalidates the last. */
const struct config_limits *config_limits(void);
/* Puts the first problem, if any, after a refusal that these limits caused. Yields false. */
bool config_limits_explain(struct error *err);
