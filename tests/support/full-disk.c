/* Preloaded, this puts every new output file on a disk that is full, unless `ulimit -f` is in force. */
#define _GNU_SOURCE // NOLINT(clang-diagnostic-reserved-macro-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct rlimit size_limit(void) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit;
}

/* The limit is meant for the output, but Mesa 25 keeps its memory in a file, and dies if that cannot grow. */
int ftruncate(int fd, off_t length) {
  struct rlimit limit = size_limit();
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
  int result = (int)syscall(SYS_ftruncate, fd, length);
  setrlimit(RLIMIT_FSIZE, &limit);
  return result;
}

FILE *fdopen(int fd, const char *modes) {
  FILE *(*real)(int, const char *) = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "fdopen");
  struct rlimit limit = size_limit();
  int full = modes[0] == 'w' && limit.rlim_cur == limit.rlim_max ? open("/dev/full", O_RDWR | O_CLOEXEC) : -1;
  if (full >= 0)
    dup2(full, fd);
  return real(fd, modes);
}
