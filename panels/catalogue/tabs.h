/* The tabs that are catalogues. */
#pragma once

#include "panels/catalogue/catalogue.h"

extern struct catalogue providers_tab, toolbanks_tab;
