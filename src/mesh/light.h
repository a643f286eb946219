/* Pictures as linear light with premultiplied alpha, in which colors may be added and averaged. */
#pragma once

#include "render/strips.h"

typedef float VkfLight __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));

/* A picture that can be read any number of times, so that it need not be in memory. */
typedef struct {
  VkfSize size;
  int pixels; /* the VKF_PIXELS_* of its strips */
  /* Gives the sink whole rows, top to bottom, on the calling thread. */
  gboolean (*read)(void *data, VkfStripSink sink, void *sink_data, GError **error);
  void *data;
  double exponent; /* that makes its integers linear; 0 for the curve of sRGB */
} VkfSource;

/* How many rows a source should read at once. */
int vkf_source_rows(VkfSize size);

typedef void (*VkfLightSink)(VkfRect band, const VkfLight *light, void *data);

gboolean vkf_source_scan(const VkfSource *source, VkfLightSink sink, void *data, const VkfWatch *watch,
                         GError **error);

/* Turns light into pixels of one format. Several threads may share it. */
typedef struct VkfEncoder VkfEncoder;

/* Free it with g_free. */
VkfEncoder *vkf_encoder_new(int pixels);

/* `pixels` may be the same memory as `light`. */
void vkf_encode(const VkfEncoder *self, const VkfLight *light, void *pixels, size_t count);
