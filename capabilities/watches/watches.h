/* Reads the saved watches as their metrics move, and tells of each that turns red. */
#pragma once

#include "core/docs/doc.h"

/* For `levi serve`. It supervises the services too. */
void watches_start(void);
/* After a poke, once the documents are fresh. */
void watches_poked(void);
/* Stops their remedies too. */
void watches_stop(void);

struct watch_reading {
    double value; /* NAN while it cannot be told, and then the colour is as it was */
    bool red;
};

/* Reads a saved watch's metric now. A change of colour is recorded and told from the loop. */
struct watch_reading watch_read(struct doc *watch);
/* The name of the metric that a saved watch reads. */
const char *watch_metric(struct doc *watch);
/* From a body: "bodies_dormant > 0". */
char *watch_rule(const cJSON *watch) ALLOCATES;
