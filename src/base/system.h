/* All that needs POSIX and that GLib lacks. A port to another system replaces system.c. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

gboolean vkf_is_terminal(FILE *stream);

/* By whatever names and links. */
gboolean vkf_is_same_file(const char *path, const char *other);
gboolean vkf_is_standard_output(const char *path);

/* Without links; or `path` as it is, if there is no such file. */
char *vkf_real_path(const char *path);

/* Creates a file to take the place of `target`, with its permissions, and names it by `pattern`, which ends
 * in
 * XXXXXX. NULL, with errno set, if that fails or the target may not be written. */
FILE *vkf_create_beside(const char *target, char *pattern);

int vkf_file_descriptor(FILE *file);

/* getc for a file that one thread has to itself, which is several times as fast. */
int vkf_read_byte(FILE *file);

/* SIGINT, SIGTERM, SIGHUP or SIGQUIT cancels. Half a second later, or at a second signal, `give_up` is called
 * on a thread of its own. A write past a file's size limit, or to a closed pipe, fails like any other. Call
 * it before any thread is started. */
void vkf_catch_signals(GCancellable *cancel, void (*give_up)(void));
