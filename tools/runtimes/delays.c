// Loaded into real Node with LD_PRELOAD, to put its threads to sleep around system calls. A busy machine or a slow disk
// can do just that, so every order that results is one that Node can give by itself.
//
// DELAY_SEED picks the calls, and DELAY_LONGEST_US limits each sleep.

#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// What is left for the rest of the run, in microseconds: about half of explore's default lateness for each event loop,
// and of its latency for all jobs and workers' starts together.
static _Thread_local atomic_long stall_left = 4000;
static atomic_long latency_left = 150000;

static _Thread_local bool runs_a_loop;
static atomic_ulong draws;

__attribute__((constructor)) static void mark_main_thread(void) { runs_a_loop = true; }

static uint32_t draw(void) {
  uint64_t bits = (atol(getenv("DELAY_SEED")) + draws++) * 0x9e3779b97f4a7c15;
  return ((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> 32;
}

static void maybe_sleep(void) {
  long longest = atol(getenv("DELAY_LONGEST_US"));
  if (longest == 0 || draw() % 3 != 0) return;
  if (runs_a_loop && longest > 2000) longest = 2000;
  long length = draw() % longest;
  int saved = errno;
  atomic_long *left = runs_a_loop ? &stall_left : &latency_left;
  if (atomic_fetch_sub(left, length) >= length) usleep(length);
  else *left += length;
  errno = saved;
}

// Node loads code by absolute paths, and the programs name their data by bare names.
static bool is_data(long path) { return path && isalpha(*(const char *)path); }

// A pool thread must not sleep as it wakes a loop through an eventfd, since it then holds a lock that the loop needs.
static bool is_data_or_output(long fd) {
  struct stat status;
  if (fstat(fd, &status) != 0) return false;
  return runs_a_loop ? S_ISSOCK(status.st_mode) : S_ISREG(status.st_mode);
}

// Every argument of these calls fits a long, so one signature passes them all on. The symbol is named apart from the
// function, whose declaration would clash with that of the headers.
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g
#define DELAY(name, applies)                    \
  long delay_##name(PARAMETERS) __asm__(#name); \
  long delay_##name(PARAMETERS) {               \
    static long (*_Atomic real)(PARAMETERS);    \
    if (!real) real = dlsym(RTLD_NEXT, #name);  \
    bool delayed = applies;                     \
    if (delayed) maybe_sleep();                 \
    long result = real(a, b, c, d, e, f, g);    \
    if (delayed) maybe_sleep();                 \
    return result;                              \
  }

// Builds of Node differ in which of the two names they call.
#define DELAY_BOTH(name, applies) DELAY(name, applies) DELAY(name##64, applies)

DELAY_BOTH(open, is_data(a))
DELAY(access, is_data(a))
DELAY(rename, is_data(a))
DELAY(unlink, is_data(a))
DELAY(syscall, a == SYS_statx && is_data(c))
DELAY(read, is_data_or_output(a))
DELAY(write, is_data_or_output(a))
DELAY_BOTH(pread, is_data_or_output(a))
DELAY_BOTH(pwrite, is_data_or_output(a))
DELAY_BOTH(ftruncate, is_data_or_output(a))
DELAY(epoll_wait, runs_a_loop)
DELAY(epoll_pwait, runs_a_loop)

// A worker makes its loop as it starts, so a sleep here is a late start.
int epoll_create1(int flags) {
  if (!runs_a_loop) maybe_sleep();
  runs_a_loop = true;
  return syscall(SYS_epoll_create1, flags);
}
