/* GLib locks with futexes in code that ThreadSanitizer cannot see. The linker's --wrap sends our calls
 * through these, which tell it the order that each one guarantees, and no more. */
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names
__typeof__(g_mutex_lock) __real_g_mutex_lock, __wrap_g_mutex_lock;
void __wrap_g_mutex_lock(GMutex *mutex) {
  __real_g_mutex_lock(mutex);
  __tsan_acquire(mutex);
}

__typeof__(g_mutex_unlock) __real_g_mutex_unlock, __wrap_g_mutex_unlock;
void __wrap_g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  __real_g_mutex_unlock(mutex);
}

__typeof__(g_cond_wait) __real_g_cond_wait, __wrap_g_cond_wait;
void __wrap_g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  __real_g_cond_wait(cond, mutex);
  __tsan_acquire(mutex);
}

__typeof__(g_cond_wait_until) __real_g_cond_wait_until, __wrap_g_cond_wait_until;
gboolean __wrap_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  gboolean woken = __real_g_cond_wait_until(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return woken;
}

__typeof__(g_async_queue_push) __real_g_async_queue_push, __wrap_g_async_queue_push;
void __wrap_g_async_queue_push(GAsyncQueue *queue, void *item) {
  __tsan_release(item);
  __real_g_async_queue_push(queue, item);
}

__typeof__(g_async_queue_try_pop) __real_g_async_queue_try_pop, __wrap_g_async_queue_try_pop;
void *__wrap_g_async_queue_try_pop(GAsyncQueue *queue) {
  void *item = __real_g_async_queue_try_pop(queue);
  if (item)
    __tsan_acquire(item);
  return item;
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
