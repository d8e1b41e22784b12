/* Arrays that belong to an *owner*, such as a search, and are freed with it. */
#pragma once

#include "core.h"

/* `size` zeroed bytes, or null. With no owner, they are a new owner themselves. */
void *owned_new(void *owner, size_t size, size_t alignment);

#define OWN(owner, pointer, count)                                                                 \
    ((pointer) =                                                                                   \
         owned_new(owner, ((size_t)(count) + 1) * sizeof *(pointer), __alignof__(*(pointer))))
#define NEW(type) ((type *)owned_new(NULL, sizeof(type), _Alignof(type)))
