#include "bitset.h"

#define EXPANDER portable_expander
#define TARGET
#define VECTOR_BYTES 16
#include "bitset_kernel.h"
