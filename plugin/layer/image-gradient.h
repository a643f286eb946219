/* A gradient of an image's own colors. */
#pragma once

#include "host.h"

/* The stops for what the image shows now, within the bounds of its selection. */
char *vkf_gradient_from_image(VkfImage image, GError **error);
