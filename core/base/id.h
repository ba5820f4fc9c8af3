/* Random identifiers, unique across processes and machines. */
#pragma once

/* Sixteen hexadecimal digits and a NUL. */
enum { ID_SIZE = 17 };

void id_new(char id[ID_SIZE]);
