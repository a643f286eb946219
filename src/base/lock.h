#pragma once

#include <glib.h>

/* Holds the mutex until the end of the enclosing block. */
#define VKF_LOCK_SCOPE(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) scope_lock = g_mutex_locker_new(mutex)
