#include "layer/followers.h"

#include "escape/scene/view.h"
#include "explore/previewer.h"
#include "layer/record.h"

#define SURFACE_FORMAT babl_format("cairo-ARGB32")

typedef struct {
  const VkfFollowing *following;
  VkfItem layer;      /* in the copy */
  VkfRect bounds;     /* of what the copy has of it, on the image's canvas */
  VkfScene *scene;    /* of that part */
  VkfFrame *own;      /* its pixels as they were; NULL until it first moves */
  VkfFrame *rendered; /* the latest of another view, or NULL */
  VkfScene *asked;    /* of the previewer */
  VkfPreviewer *previewer;
} Follower;

struct VkfFollowers {
  VkfFollowing following;
  GPtrArray *all;
};

static void free_follower(void *data) {
  Follower *self = data;
  vkf_previewer_free(self->previewer);
  vkf_frame_free(self->own);
  vkf_frame_free(self->rendered);
  vkf_scene_free(self->scene);
  vkf_scene_free(self->asked);
  g_free(self);
}

static void read_pixels(VkfItem layer, cairo_surface_t *surface) {
  GeglBuffer *buffer = gimp_drawable_get_buffer(layer);
  gegl_buffer_get(buffer, NULL, 1, SURFACE_FORMAT, cairo_image_surface_get_data(surface), GEGL_AUTO_ROWSTRIDE,
                  GEGL_ABYSS_NONE);
  g_object_unref(buffer);
  cairo_surface_mark_dirty(surface);
}

static void write_pixels(VkfItem layer, cairo_surface_t *surface, VkfSize size) {
  cairo_surface_flush(surface);
  GeglBuffer *buffer = gimp_drawable_get_buffer(layer);
  gegl_buffer_set(buffer, GEGL_RECTANGLE(0, 0, size.width, size.height), 0, SURFACE_FORMAT,
                  cairo_image_surface_get_data(surface), GEGL_AUTO_ROWSTRIDE);
  g_object_unref(buffer);
  gimp_drawable_update(layer, 0, 0, size.width, size.height);
}

/* Fails for a layer that OK will leave alone, or that lies out of sight. */
static gboolean take_stock(Follower *self, VkfItem original) {
  const VkfTarget *target = self->following->target;
  g_auto(VkfFractalRecord) record;
  if (!vkf_fractal_record_read(&record, original, NULL) || record.finding.painted ||
      !vkf_target_find(&(VkfTarget){0}, target->image, original, TRUE, NULL))
    return FALSE;
  GeglRectangle common;
  VkfRect own = record.bounds, seen = target->bounds;
  if (!gegl_rectangle_intersect(&common, GEGL_RECTANGLE(own.x, own.y, own.width, own.height),
                                GEGL_RECTANGLE(seen.x, seen.y, seen.width, seen.height)))
    return FALSE;
  self->bounds = (VkfRect){common.x, common.y, common.width, common.height};
  VkfSize size = vkf_rect_size(self->bounds);
  vkf_view_crop(record.scene, vkf_rect_size(own), vkf_rect_within(self->bounds, own), size);
  self->scene = g_steal_pointer(&record.scene);
  return TRUE;
}

VkfFollowers *vkf_followers_new(VkfFollowing following) {
  VkfFollowers *self = g_new(VkfFollowers, 1);
  *self = (VkfFollowers){following, g_ptr_array_new_with_free_func(free_follower)};
  const VkfTarget *target = following.target;
  g_autofree char *view = vkf_layer_view(target->layer);
  g_autoptr(GArray) layers = vkf_image_layers(target->image);
  for (guint i = 0; i < layers->len; i++) {
    VkfItem layer = g_array_index(layers, VkfItem, i);
    g_autofree char *own_view = vkf_layer_view(layer);
    gboolean is_tied = layer == target->layer ? !target->replace : view && g_strcmp0(view, own_view) == 0;
    Follower follower = {&self->following};
    if (!is_tied || !gimp_item_get_visible(layer) || !take_stock(&follower, layer))
      continue;
    follower.layer = vkf_layer_in_duplicate(layer, following.copy);
    gimp_layer_add_alpha(follower.layer);
    g_ptr_array_add(self->all, g_memdup2(&follower, sizeof follower));
  }
  return self;
}

void vkf_followers_free(VkfFollowers *self) {
  if (self)
    g_ptr_array_unref(self->all);
  g_free(self);
}

static void on_preview(VkfPreviewEvent *event, void *data) {
  Follower *self = data;
  if (!event->frame)
    return;
  vkf_frame_free(self->rendered);
  self->rendered = g_steal_pointer(&event->frame);
  self->following->rendered(self->following->data);
}

static void ask_for(Follower *self, const VkfScene *scene, VkfSize size, const char *device) {
  if (self->asked && !vkf_scene_changes(self->asked, scene))
    return;
  vkf_scene_free(self->asked);
  self->asked = vkf_scene_copy(scene);
  if (!self->previewer)
    self->previewer = vkf_previewer_new(self->following->devices, on_preview, self);
  vkf_previewer_request(self->previewer, &(VkfPreviewRequest){.scene = scene,
                                                              .full_size = vkf_rect_size(self->bounds),
                                                              .size = size,
                                                              .device = device,
                                                              .one_pass = TRUE});
}

static void show(Follower *self, const VkfScene *leader, const char *device) {
  VkfSize full_size = vkf_rect_size(self->bounds), size = vkf_rect_size(vkf_item_bounds(self->layer));
  g_autoptr(VkfScene) scene = vkf_scene_copy(self->scene);
  vkf_scene_share_view(scene, self->bounds, leader, self->following->target->bounds);
  gboolean stays = vkf_view_shows_same(self->scene, scene, full_size);
  if (stays && !self->own)
    return;
  if (!self->own) {
    self->own = vkf_frame_new(self->scene, full_size, size);
    read_pixels(self->layer, self->own->surface);
  }
  if (!stays) {
    vkf_scene_restore_automatic(scene);
    ask_for(self, scene, size, device);
  }
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
  cairo_t *cr = cairo_create(surface);
  vkf_frame_paint(stays || !self->rendered ? self->own : self->rendered, cr, scene, full_size, size);
  cairo_destroy(cr);
  write_pixels(self->layer, surface, size);
  cairo_surface_destroy(surface);
}

void vkf_followers_show(VkfFollowers *self, const VkfScene *leader, const char *device) {
  for (guint i = 0; i < self->all->len; i++) {
    Follower *follower = self->all->pdata[i];
    /* Scaling drops a layer that is left with no pixels. */
    if (gimp_item_is_valid(follower->layer))
      show(follower, leader, device);
  }
}
