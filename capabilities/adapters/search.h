/* text.find and text.replace, which run aside and give up on a pattern that takes too long. */
#pragma once

#include "capabilities/functioncalls/aside.h"

bool search_find(struct aside *aside, struct error *err);
bool search_replace(struct aside *aside, struct error *err);
