/* The store's tables. Step N takes format N to N + 1; a released step never changes. */
#pragma once

struct migrations {
    const char *const *steps;
    int count; /* and so the latest format */
};

/* Only a test changes it, to be a later release. */
extern struct migrations migrations;

/* True of a revision whose body may name a key's variable. Part of the format. */
#define NAMES_KEYS "(body GLOB '*${*' OR body GLOB '*_env\"*')"

/* All that runs are filtered by, as one value, so that one index serves any mix of filters. */
#define RUN_TRAITS "json_array(caller, status, persona, model, project)"
