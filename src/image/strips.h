/* Shares a picture's tiles among threads, and hands finished strips to a sink in order. */
#pragma once

#include "base/watch.h"
#include "image/geometry.h"
#include "image/pixels.h"

extern const VkfPhase vkf_phase_pixels;

#define VKF_GIMP_TILE_ROWS 128

typedef struct {
  VkfRect rect;       /* in the whole image */
  const void *pixels; /* rows without padding, valid during the call */
} VkfStrip;

typedef gboolean (*VkfStripSink)(const VkfStrip *strip, void *data, GError **error);

typedef struct {
  VkfRect region;
  size_t pixel_bytes;
  guint tile_pixels; /* the most in a tile with a halo of one pixel */
  guint workers;
  /* 0, or the number of devices, of unknown speeds, that the workers take in turn. One that would wait paints
   * another's tile too, and the first to finish counts. */
  guint devices;

  /* Called on the worker's own thread. The pixels stay valid until its next call. A worker that fails is not
   * called again, unless it was only cancelled. */
  const void *(*paint)(guint worker, VkfRect tile, const VkfWatch *watch, void *data, GError **error);
  void *paint_data;

  /* Called top to bottom on the calling thread, while the workers go on. Strips are a multiple of
   * VKF_GIMP_TILE_ROWS high, unless the picture is extremely wide. */
  VkfStripSink sink;
  void *sink_data;
} VkfStripJob;

/* Faster workers take more tiles. If one fails, the others finish its work; the last to fail is reported. */
gboolean vkf_strips_run(const VkfStripJob *job, const VkfWatch *watch, GError **error);
