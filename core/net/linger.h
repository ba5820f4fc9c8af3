/*
 * Closing a socket with unread bytes resets it, and a client that is still sending then loses the
 * answer that says why it was refused.
 */
#pragma once

/* Keeps the connection open, and discards what comes, until the client closes it or a few seconds
 * pass. The caller still closes `fd`. */
void linger(int fd);
