/* The Apps tab: what each app is granted, and its keys. */
#pragma once

#include "panels/catalogue/catalogue.h"

extern struct catalogue apps_tab;
