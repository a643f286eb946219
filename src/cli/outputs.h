/* The files of one still or one frame: its picture and its exports. None replaces its target before all are
 * written. */
#pragma once

#include "cli/command.h"

typedef struct {
  VkfImageWriter *picture; /* each is NULL if it is not asked for, or was finished before */
  VkfImageWriter *images[VKF_MOST_EXPORTS];
  VkfOutput *files[VKF_MOST_EXPORTS];
} VkfOutputs;

/* Fails if one would take the place of another, or of an input, by whatever links. */
gboolean vkf_outputs_check(const VkfCommand *command, int frame, GError **error);

/* With a frame's `making`, as for vkf_frame_add_note, a file that was finished from the same is kept. */
gboolean vkf_outputs_open(VkfOutputs *self, const VkfCommand *command, int frame, const char *making,
                          GError **error);
void vkf_outputs_clear(VkfOutputs *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfOutputs, vkf_outputs_clear)

/* Whether they are made from the picture's plan, or from anything at all. */
gboolean vkf_outputs_need_plan(const VkfOutputs *self);
gboolean vkf_outputs_are_wanted(const VkfOutputs *self);

/* Once the picture has its pixels: writes the exports, and finishes all. */
gboolean vkf_outputs_finish(const VkfOutputs *self, const VkfCommand *command, const VkfJob *job,
                            const void *plan, const VkfWatch *watch, GError **error);
