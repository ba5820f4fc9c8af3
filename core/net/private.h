/* Private addresses: this machine, its networks, and whatever else is not the public Internet. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* Whether a host from url_parse is private on its face, in any spelling. Resolves nothing. */
bool private_host(const char *host);
/* Whether it is a private address with this port. 0 stands for any port. */
bool private_socket(const struct sockaddr *address, long port);

struct private_lookup;

/* Resolves a name off the loop, and says whether any of its addresses is private. */
struct private_lookup *private_lookup(const char *host, void (*done)(void *context, bool private),
                                      void *context);
/* Ends it without a callback. Accepts NULL. */
void private_lookup_cancel(struct private_lookup *lookup);
