/* Low-poly previews: the very mesh of the final picture, colored from its sketch. Knows nothing of GTK. */
#pragma once

#include "explore/surface.h"
#include "explore/worker.h"
#include "lowpoly/lowpoly.h"
#include "lowpoly/request.h"

typedef struct VkfLowpolyPreviewer VkfLowpolyPreviewer;

/* The result in the listener's news: a picture or an error. */
typedef struct {
  cairo_surface_t *surface; /* of the region */
  VkfSize size;
  VkfRect region;
  guint points, triangles;
  char *device;
  GError *error;
} VkfLowpolyPreview;

/* The sketch is borrowed. */
VkfLowpolyPreviewer *vkf_lowpoly_previewer_new(const VkfSketch *sketch,
                                               void (*listener)(const VkfNews *news, void *data), void *data);
void vkf_lowpoly_previewer_free(VkfLowpolyPreviewer *self);

/* For a region of the picture as it is at `size`. Returns at once. Work on earlier requests is cancelled. */
void vkf_lowpoly_previewer_request(VkfLowpolyPreviewer *self, const VkfLowpolyRequest *request, VkfSize size,
                                   VkfRect region, const char *device);
