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
  const VkfSettingTable *settings; /* if it takes any */
  gboolean (*run)(VkfInvocation *call, GError **error);
} VkfProcedure;

#define VKF_ATTRIBUTION "The vkfractal authors", "GPL-3.0-or-later", "2026"

/* Ends with a NULL name. */
extern const VkfProcedure vkf_procedures[];

/* Call it before libgimp starts. */
void vkf_procedures_init(void);

const VkfProcedure *vkf_procedure_find(const char *name);

char *vkf_procedure_help(const VkfProcedure *self);

/* Also shows the warnings. Sets `error`, with a message in UTF-8, unless the call succeeds or is cancelled.
 */
GimpPDBStatusType vkf_procedure_run(const VkfProcedure *self, VkfInvocation *call, GError **error);
