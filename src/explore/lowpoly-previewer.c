#include "explore/lowpoly-previewer.h"

typedef struct {
  VkfLowpolyRequest asked;
  VkfSize size;
  VkfRect region;
  char *device;
} Request;

struct VkfLowpolyPreviewer {
  VkfWorker *worker;
  const VkfSketch *sketch;
  void (*listener)(const VkfNews *news, void *data);
  void *data;

  /* The worker thread's own: the last mesh and its colors, and what they were made from. */
  VkfMesh *mesh;
  VkfFacets *facets;
  VkfDelaunayStats stats;
  GPtrArray *gpus;
  char *device;
  VkfLowpolyRequest made;
};

static void free_request(void *data) {
  vkf_lowpoly_request_clear(&((Request *)data)->asked);
  g_free(((Request *)data)->device);
  g_free(data);
}

static void free_preview(void *data) {
  VkfLowpolyPreview *preview = data;
  cairo_surface_destroy(preview->surface);
  g_free(preview->device);
  g_clear_error(&preview->error);
  g_free(preview);
}

static void forget_what_is_stale(VkfLowpolyPreviewer *self, const Request *request) {
  const VkfLowpolyRequest *asked = &request->asked;
  if (g_strcmp0(request->device, self->device) != 0) {
    g_clear_pointer(&self->gpus, g_ptr_array_unref);
    g_free(self->device);
    self->device = g_strdup(request->device);
  }
  unsigned stale = vkf_settings_changes(&vkf_style_settings, self->made.style, asked->style);
  if (!self->gpus || asked->files.points != self->made.files.points ||
      asked->files.mask != self->made.files.mask)
    stale |= VKF_RESTYLES_MESH;
  if (stale & (VKF_RESTYLES_MESH | VKF_RESTYLES_FILL))
    g_clear_pointer(&self->facets, vkf_facets_free);
  if (stale & VKF_RESTYLES_MESH)
    g_clear_pointer(&self->mesh, vkf_mesh_free);
  vkf_lowpoly_request_clear(&self->made);
  self->made = vkf_lowpoly_request_copy(asked);
}

static gboolean make_mesh(VkfLowpolyPreviewer *self, const VkfWatch *watch, GError **error) {
  if (!self->gpus)
    self->gpus = vkf_gpus_open(&(VkfDeviceChoice){.devices = self->device}, error);
  g_autoptr(GBytes) points = self->gpus
                                 ? vkf_points_place(self->made.style, self->made.files,
                                                    self->sketch->full_size, self->sketch, watch, error)
                                 : NULL;
  self->mesh = points ? vkf_delaunay(self->gpus, vkf_points_in(points), &self->stats, watch, error) : NULL;
  return self->mesh != NULL;
}

static gboolean add_strip(const VkfStrip *strip, void *data, GError **error) {
  const VkfLowpolyPreview *preview = data;
  VkfRect rect = {0, strip->rect.y - preview->region.y, strip->rect.width, strip->rect.height};
  return vkf_surface_add(&(VkfStrip){rect, strip->pixels}, preview->surface, error);
}

static void paint(VkfLowpolyPreviewer *self, const Request *request, VkfLowpolyPreview *preview,
                  const VkfWatch *watch) {
  const VkfStyle *style = request->asked.style;
  if (!self->facets)
    self->facets = vkf_facets_new_from_sketch(self->mesh, style, self->sketch, &preview->error);
  if (!self->facets)
    return;
  VkfRect region = request->region;
  *preview = (VkfLowpolyPreview){cairo_image_surface_create(CAIRO_FORMAT_ARGB32, region.width, region.height),
                                 request->size,
                                 region,
                                 self->mesh->vertex_count,
                                 self->mesh->triangle_count,
                                 g_strdup(vkf_gpu_info(self->stats.gpu)->name)};
  vkf_facets_paint(
      &(VkfPaintJob){self->facets, style, request->size, VKF_PIXELS_RGBA8, add_strip, preview, region}, watch,
      &preview->error);
}

static void run(VkfTask *task, const void *request, void *data) {
  VkfLowpolyPreviewer *self = data;
  VkfLowpolyPreview *preview = g_new0(VkfLowpolyPreview, 1);
  forget_what_is_stale(self, request);
  if (self->mesh || make_mesh(self, vkf_task_watch(task), &preview->error))
    paint(self, request, preview, vkf_task_watch(task));
  if (g_error_matches(preview->error, VKF_ERROR, VKF_ERROR_DEVICE_LOST))
    g_clear_pointer(&self->gpus, g_ptr_array_unref);
  if (g_error_matches(preview->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    free_preview(preview);
  else
    vkf_task_post(task, preview);
}

static void hear(const VkfNews *news, void *data) {
  const VkfLowpolyPreviewer *self = data;
  self->listener(news, self->data);
}

VkfLowpolyPreviewer *vkf_lowpoly_previewer_new(const VkfSketch *sketch,
                                               void (*listener)(const VkfNews *news, void *data),
                                               void *data) {
  VkfLowpolyPreviewer *self = g_new(VkfLowpolyPreviewer, 1);
  *self = (VkfLowpolyPreviewer){
      .sketch = sketch, .listener = listener, .data = data, .made = vkf_lowpoly_request_new()};
  self->worker = vkf_worker_new((VkfWorkerRole){run, hear, free_request, free_preview, self});
  return self;
}

void vkf_lowpoly_previewer_free(VkfLowpolyPreviewer *self) {
  vkf_worker_free(self->worker);
  vkf_facets_free(self->facets);
  vkf_mesh_free(self->mesh);
  g_clear_pointer(&self->gpus, g_ptr_array_unref);
  vkf_lowpoly_request_clear(&self->made);
  g_free(self->device);
  g_free(self);
}

void vkf_lowpoly_previewer_request(VkfLowpolyPreviewer *self, const VkfLowpolyRequest *request, VkfSize size,
                                   VkfRect region, const char *device) {
  vkf_worker_request(self->worker,
                     g_memdup2(&(Request){vkf_lowpoly_request_copy(request), size, region, g_strdup(device)},
                               sizeof(Request)),
                     TRUE);
}
