/* The procedures: what GIMP is told about them, and how they run. Each host converts their values. */
#pragma once

#include "invocation.h"

/* The C type of the invocation's member. */
typedef enum {
  VKF_VALUE_RUN_MODE,  /* int */
  VKF_VALUE_IMAGE,     /* VkfImage */
  VKF_VALUE_DRAWABLES, /* GArray *; one drawable or -1 in GIMP 2.10, and an array in GIMP 3 */
  VKF_VALUE_LAYER,     /* VkfItem */
  VKF_VALUE_INTEGER,   /* int */
  VKF_VALUE_REAL,      /* double */
  VKF_VALUE_TEXT,      /* char * */
} VkfValueType;

typedef struct {
  VkfValueType type;
  size_t offset; /* in a VkfInvocation */
  const char *name, *blurb;
} VkfValue;

#define VKF_VALUE_MEMBER(type, value, call) G_STRUCT_MEMBER(type, call, (value)->offset)

enum { VKF_MOST_RESULTS = 2 };

typedef struct {
  const char *name, *blurb, *help;
  const char *menu_label, *menu_path, *image_types;
  const VkfValue *arguments, *results;
  int argument_count, result_count;
  const VkfKind *kind; /* if it takes settings */
  gboolean (*run)(VkfInvocation *call, GError **error);
} VkfProcedure;

#define VKF_ATTRIBUTION "The vkfractal authors", "GPL-3.0-or-later", "2026"

#if GIMP_MAJOR_VERSION == 2
#define VKF_DRAWABLE_NAME "drawable"
#define VKF_NO_DRAWABLE "-1"
#else
#define VKF_DRAWABLE_NAME "drawables"
#define VKF_NO_DRAWABLE "#()"
#endif

#define VKF_VALUE(value_type, member, its_name, its_blurb)                                                   \
  {                                                                                                          \
    .type = VKF_VALUE_##value_type, .offset = offsetof(VkfInvocation, member), .name = (its_name),           \
    .blurb = (its_blurb)                                                                                     \
  }
#define VKF_RUN_MODE                                                                                         \
  VKF_VALUE(RUN_MODE, mode, "run-mode",                                                                      \
            "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }")
#define VKF_THE_IMAGE VKF_VALUE(IMAGE, image, "image", "The image")
#define VKF_DRAWABLE(blurb) VKF_VALUE(DRAWABLES, drawables, VKF_DRAWABLE_NAME, blurb)
#define VKF_SETTINGS(example)                                                                                \
  VKF_VALUE(TEXT, settings, "settings", "key=value words, such as \"" example "\"")
#define VKF_NEW_LAYER VKF_VALUE(LAYER, layer, "layer", "The new layer")

#define VKF_SIGNATURE(in, out)                                                                               \
  .arguments = (in), .argument_count = G_N_ELEMENTS(in), .results = (out), .result_count = G_N_ELEMENTS(out)

/* Those of all kinds. Ends with a NULL name. */
const VkfProcedure *vkf_procedures(void);

/* Call it before libgimp starts. */
void vkf_procedures_init(void);

const VkfProcedure *vkf_procedure_find(const char *name);

char *vkf_procedure_help(const VkfProcedure *self);

/* Also shows the warnings. Sets `error`, with a message in UTF-8, unless the call succeeds or is cancelled.
 */
GimpPDBStatusType vkf_procedure_run(const VkfProcedure *self, VkfInvocation *call, GError **error);
