#include "escape/zoom-map/resampler.h"

#include "escape/render/iterator.h"
#include "escape/render/palette.h"
#include "resample.spv.h"

VKF_ASSERT_TEXELS(VkfLevelWindow, 3);

enum { TILE_PIXELS = 1 << 17 };

struct VkfResampler {
  GPtrArray *gpus;
  VkfGpu *gpu;
  VkfBuffer *map, *windows, *picture;
  VkfPalette palette, inside_palette;
  VkfMirror gradients;

  /* Of the frame in hand. */
  const VkfResampling *resampling;
  VkfKernel *kernel;
};

VkfResampler *vkf_resampler_new(const VkfRenderer *renderer, GError **error) {
  GPtrArray *gpus = vkf_renderer_share_gpus(renderer, error);
  return gpus ? g_memdup2(&(VkfResampler){gpus, gpus->pdata[0]}, sizeof(VkfResampler)) : NULL;
}

void vkf_resampler_free(VkfResampler *self) {
  if (!self)
    return;
  vkf_gpu_discard(self->gpu);
  VkfBuffer *buffers[] = {self->map, self->windows, self->picture};
  for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
    vkf_buffer_free(buffers[i]);
  vkf_kernel_release(self->kernel);
  vkf_mirror_clear(&self->gradients);
  g_ptr_array_unref(self->gpus);
  vkf_palette_clear(&self->palette);
  vkf_palette_clear(&self->inside_palette);
  g_free(self);
}

size_t vkf_resampler_most_texels(const VkfResampler *self) {
  return MIN(vkf_gpu_info(self->gpu)->max_read_size / VKF_TEXEL_BYTES, G_MAXINT32);
}

gboolean vkf_resampler_reserve(VkfResampler *self, size_t texels, GError **error) {
  return vkf_buffer_reserve(self->gpu, &self->map, texels * VKF_TEXEL_BYTES, error);
}

gboolean vkf_resampler_store(VkfResampler *self, size_t first_texel, const void *texels, size_t count,
                             GError **error) {
  return vkf_gpu_upload(self->gpu, self->map, first_texel * VKF_TEXEL_BYTES, texels, count * VKF_TEXEL_BYTES,
                        error);
}

static gboolean prepare(VkfResampler *self, const VkfResampling *resampling, GError **error) {
  const VkfScene *scene = resampling->job->scene;
  g_autofree VkfPlan *colors = g_new0(VkfPlan, 1);
  vkf_plan_colors(colors, scene, resampling->job->pixels);
  guint32 constants[VKF_RESAMPLE_CONSTANTS] = {
      [VKF_CONSTANT_HOLDS_SAMPLES] = (guint32)resampling->holds_samples,
      [VKF_CONSTANT_MEASURES_DISTANCE] = vkf_scene_coloring(scene)->measure == VKF_MEASURE_DISTANCE,
      [VKF_CONSTANT_INSIDE_KIND] = (guint32)scene->inside,
      [VKF_CONSTANT_IS_JULIA] = (guint32)vkf_scene_is_julia(scene)};
  memcpy(constants, colors->shade, sizeof colors->shade);
  constants[VKF_CONSTANT_TEXEL_READS] = (guint32)vkf_gpu_info(self->gpu)->texel_reads;
  g_autoptr(GBytes) spirv = VKF_SPIRV(vkf_spirv_resample);
  vkf_gpu_discard(self->gpu);
  vkf_kernel_release(self->kernel);
  self->kernel = vkf_gpu_kernel(self->gpu, spirv, constants, G_N_ELEMENTS(constants), error);
  self->resampling = resampling;
  if (!self->kernel ||
      !vkf_mirror_update(&self->gradients, self->gpu, &(VkfTable){vkf_palette_outside(&self->palette, scene)},
                         vkf_palette_inside(&self->inside_palette, scene), NULL, error) ||
      !vkf_buffer_reserve(self->gpu, &self->windows, sizeof resampling->windows, error) ||
      !vkf_buffer_reserve(self->gpu, &self->picture, TILE_PIXELS * vkf_pixel_bytes(resampling->job->pixels),
                          error))
    return FALSE;
  vkf_gpu_set_params(self->gpu, &(VkfUniformBlock){.tables = colors->tables, .params = colors->params},
                     sizeof(VkfUniformBlock));
  return vkf_gpu_upload(self->gpu, self->windows, 0, resampling->windows, sizeof resampling->windows, error);
}

static const void *paint(G_GNUC_UNUSED guint worker, VkfRect tile, G_GNUC_UNUSED const VkfWatch *watch,
                         void *data, GError **error) {
  VkfResampler *self = data;
  VkfResamplePush push = self->resampling->push;
  push.x = (guint32)tile.x;
  push.y = (guint32)tile.y;
  push.width = (guint32)tile.width;
  push.height = (guint32)tile.height;
  int invocations = vkf_divide_up(tile.height, VKF_RESAMPLE_ROWS) * VKF_RESAMPLE_ROWS * tile.width;
  vkf_gpu_dispatch(
      self->gpu, &(VkfDispatch){.kernel = self->kernel,
                                .buffers = {self->map, self->windows, self->gradients.buffer, self->picture},
                                .push = &push,
                                .push_size = sizeof push,
                                .groups = (guint32)vkf_divide_up(invocations, VKF_GROUP_SIZE)});
  return vkf_gpu_download(self->gpu, self->picture, 0,
                          (size_t)push.width * push.height * vkf_pixel_bytes(self->resampling->job->pixels),
                          error);
}

gboolean vkf_resampler_run(VkfResampler *self, const VkfResampling *resampling, const VkfWatch *watch,
                           GError **error) {
  const VkfRenderJob *job = resampling->job;
  VkfStripJob strips = {.region = vkf_job_region(job),
                        .pixel_bytes = vkf_pixel_bytes(job->pixels),
                        .tile_pixels = TILE_PIXELS,
                        .workers = 1,
                        .paint = paint,
                        .paint_data = self,
                        .sink = job->sink,
                        .sink_data = job->sink_data};
  return prepare(self, resampling, error) && vkf_strips_run(&strips, watch, error);
}
