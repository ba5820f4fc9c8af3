/* Reads the saved watches as their metrics move, and tells of each that turns red. */
#pragma once

#include "core/docs/doc.h"

void watches_start(void);
/* After a poke, once the documents are fresh. */
void watches_poked(void);
void watches_stop(void);

struct reading {
    double value;
    bool red;
};

/* Reads its metric now, and records a change of colour. */
struct reading watch_read(struct doc *watch);
