/* With LD_PRELOAD, allows a program $VKF_ALLOCATIONS allocations of a megabyte or more, and fails the rest.
 * Those of the driver and its compiler always succeed. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* glibc's own, since dlsym itself allocates. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

static bool fails(size_t size, const void *caller) {
  static atomic_long made;
  const char *allowed = size >= 1 << 20 ? getenv("VKF_ALLOCATIONS") : NULL;
  Dl_info library;
  if (!allowed || !dladdr(caller, &library) || strstr(library.dli_fname, "libvulkan") ||
      strstr(library.dli_fname, "libLLVM") || strstr(library.dli_fname, "libstdc++") ||
      made++ < strtol(allowed, NULL, 10))
    return false;
  errno = ENOMEM;
  return true;
}

void *malloc(size_t size) {
  return fails(size, __builtin_return_address(0)) ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size) {
  return fails(count * size, __builtin_return_address(0)) ? NULL : real_calloc(count, size);
}

void *realloc(void *old, size_t size) {
  return fails(size, __builtin_return_address(0)) ? NULL : real_realloc(old, size);
}
