#include "io/output.h"

#include "base/lock.h"
#include "base/system.h"
#include "io/input.h"
#include "io/path.h"

#include <errno.h>
#include <glib/gstdio.h>

/* The paths of the temporary files. Like signals, they are the whole process's. */
static GMutex unfinished_mutex;
static GSList *unfinished;

static gboolean create_temporary(VkfOutput *self) {
  g_autofree char *path = self->target ? g_strconcat(self->target, ".part-XXXXXX", NULL)
                                       : g_build_filename(g_get_tmp_dir(), "vkfractal-XXXXXX", NULL);
  VKF_LOCK_SCOPE(&unfinished_mutex);
  self->file = vkf_create_beside(self->target, path);
  if (self->file) {
    self->temporary = g_steal_pointer(&path);
    unfinished = g_slist_prepend(unfinished, self->temporary);
  }
  return self->file != NULL;
}

static void forget_temporary(VkfOutput *self) {
  VKF_LOCK_SCOPE(&unfinished_mutex);
  unfinished = g_slist_remove(unfinished, self->temporary);
  g_clear_pointer(&self->temporary, g_free);
}

void vkf_outputs_abandon_and_exit(void) {
  /* Held to the end, so that no other thread starts another. */
  g_mutex_lock(&unfinished_mutex);
  for (const GSList *path = unfinished; path; path = path->next)
    (void)g_unlink(path->data);
  _Exit(EXIT_FAILURE);
}

static gboolean fail(const VkfOutput *self, const char *reason, GError **error) {
  g_autofree char *name = g_filename_display_name(self->path);
  return vkf_fail(error, VKF_ERROR_FAILED, _("cannot write %s: %s"),
                  vkf_path_is_stream(self->path) ? _("standard output") : name, reason);
}

gboolean vkf_output_fail(const VkfOutput *self, GError **error) {
  return fail(self, g_strerror(errno ? errno : EIO), error);
}

static gboolean find_target(VkfOutput *self, GError **error) {
  /* Renaming would replace a device or a pipe, and fail on a folder only after the render. */
  if (g_file_test(self->path, G_FILE_TEST_EXISTS) && !g_file_test(self->path, G_FILE_TEST_IS_REGULAR))
    return fail(self, _("it is not a regular file"), error);
  if (vkf_leads_to_stream(self->path, stdout))
    return fail(self, _("it is also standard output; for that, give -"), error);
  self->target = vkf_real_path(self->path);
  return TRUE;
}

VkfOutput *vkf_output_new(const char *path, GError **error) {
  g_autoptr(VkfOutput) self = g_new0(VkfOutput, 1);
  self->path = g_strdup(path);
  if (!vkf_path_is_stream(path) && !find_target(self, error))
    return NULL;
  return create_temporary(self) || vkf_output_fail(self, error) ? g_steal_pointer(&self) : NULL;
}

static gboolean print_temporary(VkfOutput *self) {
  self->file = vkf_open_to_read(self->temporary);
  return self->file && vkf_copy_stream(self->file, stdout, G_MAXUINT64);
}

gboolean vkf_output_finish(VkfOutput *self, GError **error) {
  if (ferror(self->file) || fclose(g_steal_pointer(&self->file)) != 0)
    return vkf_output_fail(self, error);
  if (!self->target)
    return print_temporary(self) || vkf_output_fail(self, error);
  if (g_rename(self->temporary, self->target) != 0)
    return vkf_output_fail(self, error);
  forget_temporary(self);
  return TRUE;
}

void vkf_output_free(VkfOutput *self) {
  if (!self)
    return;
  if (self->file)
    (void)fclose(self->file);
  if (self->temporary)
    (void)g_unlink(self->temporary);
  forget_temporary(self);
  g_free(self->path);
  g_free(self->target);
  g_free(self);
}
