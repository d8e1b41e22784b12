/* An owner and its arrays form a list, through a header just before each. */
#include "owner.h"

#include <stdlib.h>

typedef struct Header {
    struct Header *next;
    void *allocation;
} Header;

void *owned_new(void *owner, size_t size, size_t alignment) {
    if (alignment < sizeof(Header)) alignment = sizeof(Header);
    char *allocation = calloc(1, size + alignment);
    if (!allocation) return NULL;
    Header *header =
        (Header *)(void *)(allocation + alignment - (uintptr_t)allocation % alignment) - 1;
    header->allocation = allocation;
    if (owner) header->next = ((Header *)owner)[-1].next, ((Header *)owner)[-1].next = header;
    return header + 1;
}

void owner_free(void *owner) {
    for (Header *header = (Header *)owner - 1, *next; header; header = next)
        next = header->next, free(header->allocation);
}
