// Replaces operator new and delete, in the shared libraries too.
#include <mimalloc-new-delete.h>
