/* Telling the operator of something that is no call's answer, such as a server that died. */
#pragma once

#include "core/base/mem.h"

void notice(const char *format, ...) PRINTF(1, 2);
/* Where notices go: the standard error, or the HUD. Until this is called, nowhere. */
void notice_with(void (*show)(const char *text));
