/* What one low-poly layer is made from, and where it goes. */
#pragma once

#include "layer/drawable-source.h"
#include "lowpoly/request.h"

typedef struct {
  VkfTarget target;
  VkfTarget source;  /* the drawable to read, and bounds of the same size in it */
  gboolean reopened; /* the target is a low-poly layer */
} VkfSubject;

/* A VkfSubject for each of `drawables`, as for vkf_targets_find. With `reopen`, a low-poly layer stands for
 * its source, or for itself if that is gone. */
GArray *vkf_subjects_find(VkfImage image, const GArray *drawables, gboolean replace, gboolean reopen,
                          GError **error);

/* For a target that is a low-poly layer. */
VkfSubject vkf_subject_reopen(VkfTarget target);

/* The drawable to read next time: VKF_NONE for the visible image, and for one that is replaced. */
VkfItem vkf_subject_origin(const VkfSubject *self);

/* Clear `picture` afterward, whether or not this succeeds. */
gboolean vkf_subject_open(const VkfSubject *self, VkfDrawableSource *picture, GError **error);

/* Finds masks among the image's channels, where they lie under `picture`, which it borrows. */
VkfMaskFinder vkf_channel_masks(VkfDrawableSource *picture);

/* For g_strfreev. */
char **vkf_channel_names(VkfImage image);
