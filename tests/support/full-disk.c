/* Preloaded, this puts every new output file on a disk that is full. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

FILE *fdopen(int fd, const char *modes) {
  FILE *(*real)(int, const char *) = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "fdopen");
  if (modes[0] == 'w')
    dup2(open("/dev/full", O_RDWR | O_CLOEXEC), fd);
  return real(fd, modes);
}
