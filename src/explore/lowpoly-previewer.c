#include "explore/lowpoly-previewer.h"

typedef struct {
  VkfLowpolyRequest asked;
  VkfSize size;
  char *device;
} Request;

struct VkfLowpolyPreviewer {
  VkfWorker *worker;
  const VkfSketch *sketch;
  void (*listener)(const VkfNews *news, void *data);
  void *data;

  /* The worker thread's own: the last mesh, and what it was made from. */
  VkfMesh *mesh;
  VkfDelaunayStats stats;
  GPtrArray *gpus;
  char *device;
  VkfLowpolyRequest meshed;
};

static VkfLowpolyRequest copy_request(const VkfLowpolyRequest *request) {
  return (VkfLowpolyRequest){vkf_settings_copy(&vkf_style_settings, request->style),
                             request->points ? g_bytes_ref(request->points) : NULL};
}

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

static gboolean update_mesh(VkfLowpolyPreviewer *self, const Request *request, const VkfWatch *watch,
                            GError **error) {
  const VkfLowpolyRequest *asked = &request->asked;
  if (g_strcmp0(request->device, self->device) != 0) {
    g_clear_pointer(&self->gpus, g_ptr_array_unref);
    g_free(self->device);
    self->device = g_strdup(request->device);
  }
  if (self->mesh && self->gpus && asked->points == self->meshed.points &&
      !(vkf_settings_changes(&vkf_style_settings, self->meshed.style, asked->style) & VKF_RESTYLES_MESH))
    return TRUE;
  g_clear_pointer(&self->mesh, vkf_mesh_free);
  vkf_lowpoly_request_clear(&self->meshed);
  self->meshed = copy_request(asked);
  if (!self->gpus)
    self->gpus = vkf_gpus_open(&(VkfDeviceChoice){.devices = self->device}, error);
  g_autoptr(GBytes) points =
      self->gpus
          ? vkf_points_place(asked->style, asked->points, self->sketch->full_size, self->sketch, watch, error)
          : NULL;
  self->mesh = points ? vkf_delaunay(self->gpus, vkf_points_in(points), &self->stats, watch, error) : NULL;
  return self->mesh != NULL;
}

static void paint(const VkfLowpolyPreviewer *self, const Request *request, VkfLowpolyPreview *preview,
                  const VkfWatch *watch) {
  const VkfStyle *style = request->asked.style;
  g_autoptr(VkfFacets) facets =
      vkf_facets_new_from_sketch(self->mesh, style->fill, self->sketch, &preview->error);
  if (!facets)
    return;
  *preview = (VkfLowpolyPreview){
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, request->size.width, request->size.height),
      self->mesh->vertex_count, self->mesh->triangle_count, g_strdup(vkf_gpu_info(self->stats.gpu)->name)};
  vkf_facets_paint(
      &(VkfPaintJob){facets, style, request->size, VKF_PIXELS_RGBA8, vkf_surface_add, preview->surface},
      watch, &preview->error);
}

static void run(VkfTask *task, const void *request, void *data) {
  VkfLowpolyPreviewer *self = data;
  VkfLowpolyPreview *preview = g_new0(VkfLowpolyPreview, 1);
  if (update_mesh(self, request, vkf_task_watch(task), &preview->error))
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
      .sketch = sketch, .listener = listener, .data = data, .meshed = vkf_lowpoly_request_new()};
  self->worker = vkf_worker_new((VkfWorkerRole){run, hear, free_request, free_preview, self});
  return self;
}

void vkf_lowpoly_previewer_free(VkfLowpolyPreviewer *self) {
  vkf_worker_free(self->worker);
  vkf_mesh_free(self->mesh);
  g_clear_pointer(&self->gpus, g_ptr_array_unref);
  vkf_lowpoly_request_clear(&self->meshed);
  g_free(self->device);
  g_free(self);
}

void vkf_lowpoly_previewer_request(VkfLowpolyPreviewer *self, const VkfLowpolyRequest *request, VkfSize size,
                                   const char *device) {
  vkf_worker_request(self->worker,
                     g_memdup2(&(Request){copy_request(request), size, g_strdup(device)}, sizeof(Request)),
                     TRUE);
}
