/* Shows whether a layer's pixels are exactly as they were rendered. A digest is a short text, made from a
 * layer's size and the bytes that it stores. */
#pragma once

#include "host.h"
#include "image/geometry.h"

/* For taking one while the layer is made: give the checksum all rows, from the top. */
GChecksum *vkf_digest_start(void);
char *vkf_digest_finish(GChecksum *checksum, VkfSize size);

/* Reads the whole layer. NULL if it is gone, or memory is short. */
char *vkf_layer_digest(VkfItem layer);

/* Makes the layer remember that its pixels as rendered have this digest. With `old_alpha` it has kept the
 * alpha channel of an earlier layer, which counts as work as soon as that is unlocked. */
void vkf_layer_seal(VkfItem layer, const char *digest, gboolean old_alpha);

/* Whether it remembers a digest for its present size. */
gboolean vkf_layer_is_sealed(VkfItem layer);

/* Whether new pixels would destroy nobody's work: the layer is empty, or has the digest that it remembers, or
 * one of those in `rendered`, which may be NULL. */
gboolean vkf_layer_is_as_rendered(VkfItem layer, const GPtrArray *rendered);
