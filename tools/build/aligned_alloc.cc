// The toolchain's jemalloc replaces free but not aligned_alloc, so memory from
// glibc's would be freed into the wrong heap. This one serves every library.

#include <algorithm>
#include <cerrno>
#include <cstdlib>

extern "C" void* aligned_alloc(size_t alignment, size_t size) noexcept {
  void* memory = nullptr;
  const int error =
      posix_memalign(&memory, std::max(alignment, sizeof(void*)), size);
  if (error != 0) errno = error;
  return memory;
}
