/* Drives libcurl's sockets from the loop, and reads one that trickles less often. For http.c. */
#pragma once

#include "core/net/libcurl.h"

/* Call it once, when the library has loaded. Gives the handle to add transfers to. */
CURLM *libcurl_drive(void (*ended)(CURL *easy, CURLcode code));
/* From a transfer's write callback, so that a trickle can be told from a flood. */
void libcurl_note_received(size_t bytes);
