/* The low-poly preview: zooms and pans, shows the original, and turns drags into brush strokes. */
#pragma once

#include "explore/preview.h"
#include "explore/viewport.h"
#include "gtk/shared/toolkit.h"
#include "host.h"
#include "lowpoly/emphasis.h"

typedef enum { VKF_TOOL_LOOK, VKF_TOOL_BRUSH, VKF_TOOL_ERASER } VkfLowpolyTool;

typedef struct {
  void (*view_changed)(void *data);
  void (*stroked)(const char *stroke, void *data); /* as in strokes.h */
  void *data;
} VkfLowpolyCanvasListener;

typedef struct {
  GtkWidget *widget;
  VkfLowpolyCanvasListener listener;
  VkfViewport viewport; /* in pixels of the screen, as are all places here */
  VkfLowpolyTool tool;  /* the owner sets these three */
  VkfImage image;       /* whose colors the pictures have */
  double brush_radius;  /* in the widget's units, at any zoom */

  VkfPreview *preview;
  cairo_surface_t *original, *marks;
  VkfEmphasis *emphasis;

  guint button; /* that is held */
  gboolean hovering, panning;
  double x, y;
  GString *stroke; /* being drawn */
  double stroke_radius, stroke_x, stroke_y;
} VkfLowpolyCanvas;

void vkf_lowpoly_canvas_init(VkfLowpolyCanvas *self, const VkfSketch *sketch,
                             VkfLowpolyCanvasListener listener);
void vkf_lowpoly_canvas_clear(VkfLowpolyCanvas *self);

/* Takes the preview. */
void vkf_lowpoly_canvas_show(VkfLowpolyCanvas *self, VkfPreview *preview);

/* Its mask and strokes tint the picture while a brush is over it. */
void vkf_lowpoly_canvas_mark(VkfLowpolyCanvas *self, const VkfStyle *style);

/* About the middle. A factor of 0 shows the whole picture. */
void vkf_lowpoly_canvas_zoom(VkfLowpolyCanvas *self, double factor);
