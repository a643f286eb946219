#include "cli/outputs.h"

#include "cli/frames.h"

static gboolean open_image(VkfImageSpec spec, const char *making, VkfImageWriter **writer, GError **error) {
  if (making)
    vkf_frame_add_note(&spec, making);
  if (!spec.path || (making && vkf_frame_is_finished(&spec)))
    return TRUE;
  *writer = vkf_image_writer_new(&spec, error);
  return *writer != NULL;
}

gboolean vkf_outputs_open(VkfOutputs *self, const VkfCommand *command, int frame, const char *making,
                          GError **error) {
  VkfImageSpec picture = command->picture;
  g_autofree char *numbered = vkf_output_path(&command->movie, picture.path, frame);
  picture.path = numbered;
  gboolean ok = open_image(picture, making, &self->picture, error);
  for (int i = 0; ok && i < VKF_MOST_EXPORTS; i++) {
    const VkfExport *export = &command->role->exports[i];
    g_autofree char *path = vkf_output_path(&command->movie, command->export_paths[i], frame);
    if (path && export->write)
      ok = (self->files[i] = vkf_output_new(path, error)) != NULL;
    else
      ok = open_image(
          (VkfImageSpec){
              .path = path, .format = export->format, .size = picture.size, .pixels = export->pixels},
          making, &self->images[i], error);
  }
  return ok;
}

void vkf_outputs_clear(VkfOutputs *self) {
  vkf_image_writer_free(self->picture);
  for (int i = 0; i < VKF_MOST_EXPORTS; i++) {
    vkf_image_writer_free(self->images[i]);
    vkf_output_free(self->files[i]);
  }
  *self = (VkfOutputs){0};
}

gboolean vkf_outputs_need_plan(const VkfOutputs *self) {
  gboolean any = self->picture != NULL;
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    any |= self->files[i] != NULL;
  return any;
}

gboolean vkf_outputs_are_wanted(const VkfOutputs *self) {
  gboolean any = vkf_outputs_need_plan(self);
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    any |= self->images[i] != NULL;
  return any;
}

static gboolean write_image(VkfImageWriter *writer, VkfEngine *engine, VkfJob job, int pixels,
                            const VkfWatch *watch, GError **error) {
  job.pixels = pixels;
  job.sink = vkf_image_writer_add;
  job.sink_data = writer;
  return vkf_image_writer_begin(writer, NULL, error) && vkf_engine_run(engine, &job, watch, error);
}

gboolean vkf_outputs_finish(const VkfOutputs *self, const VkfCommand *command, const VkfJob *job,
                            const void *plan, const VkfWatch *watch, GError **error) {
  const VkfExport *exports = command->role->exports;
  gboolean ok = TRUE;
  for (int i = 0; ok && i < VKF_MOST_EXPORTS; i++)
    ok = (!self->files[i] || exports[i].write(command, plan, self->files[i], watch, error)) &&
         (!self->images[i] ||
          write_image(self->images[i], command->engine, *job, exports[i].pixels, watch, error));
  ok = ok && (!self->picture || vkf_image_writer_finish(self->picture, error));
  for (int i = 0; ok && i < VKF_MOST_EXPORTS; i++)
    ok = (!self->files[i] || vkf_output_finish(self->files[i], error)) &&
         (!self->images[i] || vkf_image_writer_finish(self->images[i], error));
  return ok;
}
