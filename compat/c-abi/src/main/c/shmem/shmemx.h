/* The standard asks for this header of extensions. Weft has none. */
#include "shmem.h"
