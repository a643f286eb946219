/* Pictures that are read in strips. */
#pragma once

#include "image/linear.h"
#include "image/strips.h"

extern const VkfPhase vkf_phase_read;

/* Gives the sink whole rows, top to bottom, on the calling thread. */
typedef gboolean (*VkfSourceRead)(void *data, VkfStripSink sink, void *sink_data, GError **error);

/* A picture that can be read any number of times, so that it need not be in memory. */
typedef struct {
  VkfSize size;
  int pixels; /* the VKF_PIXELS_* of its strips */
  VkfSourceRead read;
  void *data;
  /* Strips stay in the picture's own RGB space, and this takes colors that were made from them to sRGB's.
   * May be NULL. */
  void (*to_srgb)(void *data, VkfLinear *colors, size_t count);
} VkfSource;

static inline void vkf_source_to_srgb(const VkfSource *source, VkfLinear *colors, size_t count) {
  if (source->to_srgb)
    source->to_srgb(source->data, colors, count);
}

/* How many rows a source should read at once. */
int vkf_source_rows(VkfSize size);

typedef void (*VkfRowSink)(VkfRect strip, const VkfLinear *colors, void *data);

gboolean vkf_source_scan(const VkfSource *source, VkfRowSink sink, void *data, const VkfWatch *watch,
                         GError **error);
