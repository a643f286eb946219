/* The formulas that have a name. Each is a text in the users' language. */
#pragma once

#include "base/settings.h"
#include "formula/program.h"

typedef struct {
  double re, im, width, height;
} VkfHomeView;

typedef struct {
  VkfChoice choice;
  const char *code;             /* # stands for the power; NULL: the scene has the code */
  VkfHomeView home, julia_home; /* at power 2; an empty Julia home is the usual one */
  int degree;                   /* if not 0, the smooth count takes |z| to be raised to this as it escapes */
  gboolean has_q;               /* in its code, and only there, p1 is phoenix-re and phoenix-im */
  gboolean lacks_c;             /* the pixel is always the start */
  gboolean finds_roots;         /* of unity, which pick the color; with only two there is no fractal */
  gboolean is_upside_down;      /* unless the view is flipped */
  gboolean is_steep; /* one step may take a point from within the escape radius beyond what floats hold */
} VkfFormula;

/* Ends with a NULL name. A scene's `formula` is an index into it. */
extern const VkfFormula vkf_formulas[];

static inline gboolean vkf_formula_has_power(const VkfFormula *self) {
  return self->code && strchr(self->code, '#');
}

/* The lowest that draws a fractal. */
static inline int vkf_formula_usual_power(const VkfFormula *self) {
  return self->finds_roots ? 3 : 2;
}

#define VKF_MAX_POWER 8

/* The one with these folds; or NULL. */
const VkfFormula *vkf_formula_of_rule(VkfRule rule);

/* The formula must have code. */
char *vkf_formula_code(const VkfFormula *self, int power);
