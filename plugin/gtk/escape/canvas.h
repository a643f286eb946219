/* The preview area: draws the latest preview, and turns mouse and keys into moves of the explorer. */
#pragma once

#include "escape/explore/navigation.h"
#include "explore/preview.h"
#include "layer/backdrop.h"

#include <gtk/gtk.h>

typedef struct {
  void (*resized)(void *data);
  /* While picking a Julia set. The position is as for the explorer. */
  void (*hovered)(double x, double y, void *data);
  void (*picked)(double x, double y, void *data);
  void *data;
} VkfCanvasListener;

typedef enum { VKF_DRAG_NONE, VKF_DRAG_PAN, VKF_DRAG_BOX, VKF_DRAG_TURN } VkfDrag;

typedef struct {
  GtkWidget *widget;
  VkfExplorer *explorer;
  VkfCanvasListener listener;
  VkfPreview *preview, *inset;
  VkfBackdrop *backdrop;  /* borrowed */
  cairo_surface_t *shown; /* the preview in the present view and the backdrop; NULL when that is stale */
  char *notice;
  gboolean picking;

  VkfDrag drag;
  gboolean moved;
  double start_x, start_y, x, y; /* in the widget's pixels */
} VkfCanvas;

#define VKF_INSET_SIZE ((VkfSize){224, 168})

void vkf_canvas_init(VkfCanvas *self, VkfExplorer *explorer, VkfCanvasListener listener);
void vkf_canvas_clear(VkfCanvas *self);

/* The picture's size on the screen. */
VkfSize vkf_canvas_pixels(const VkfCanvas *self);

/* These take the preview. */
void vkf_canvas_show(VkfCanvas *self, VkfPreview *preview);
void vkf_canvas_show_inset(VkfCanvas *self, VkfPreview *preview);

/* NULL shows the fractal alone. Call it again when the backdrop's look has changed. */
void vkf_canvas_set_backdrop(VkfCanvas *self, VkfBackdrop *backdrop);

/* Dims the picture, and writes this over it. NULL for none, which is also how to tell of a move. */
void vkf_canvas_set_notice(VkfCanvas *self, const char *notice);

/* Also ends any drag. */
void vkf_canvas_set_picking(VkfCanvas *self, gboolean picking);
