/* The skills that there are, through their layers. */
#pragma once

#include "core/docs/doc.h"

/* Tells core how to find them. Reads nothing yet. */
void skills_connect(void);
