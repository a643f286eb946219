/* What the parts of the reader of Fractint's parameter entries share. All of them record a failure in
 * `fields`. */
#pragma once

#include "escape/import/fields.h"

enum { VKF_PAR_MOST_VALUES = 64 };

typedef struct {
  VkfFields fields;    /* the entry's words */
  int version;         /* of the program that wrote it, such as 1960 */
  int limit;           /* maxiter */
  double bailout;      /* of the squared modulus */
  double potential[3]; /* its highest entry, or 0 for none; its slope; its own bailout */
  int uncounted;       /* steps that we count and Fractint does not */
} VkfPar;

/* Whether the key has this word as its value, in any letter case. */
gboolean vkf_par_is(const VkfPar *self, const char *key, const char *word);

/* The numbers of key=a/b/c as clean text, of which there must be from `least` to `most`. NULL if the key is
 * missing or refused. */
char **vkf_par_decimals(VkfPar *self, const char *key, int least, int most);

/* The same as doubles, which replace the first of `values`. Returns how many there are. */
int vkf_par_numbers(VkfPar *self, const char *key, int least, int most, double *values);

void vkf_par_refuse_value(VkfPar *self, const char *key);

/* Reads center-mag or corners. Without either it is `home`: left, right, bottom and top. Returns what `pixel`
 * must mean for a view that lies beyond our plane, or else NULL. */
char *vkf_par_read_view(VkfPar *self, const double home[4]);

/* Reads the type and all that goes into its formula, and the view. */
void vkf_par_read_shape(VkfPar *self);

/* What bailoutest holds against the bailout, as an expression in z in either language. */
const char *vkf_par_size_of_z(VkfPar *self);

/* Whether the colors need more of the orbit than its count. */
gboolean vkf_par_needs_color_code(const VkfPar *self);

/* After the shape. */
void vkf_par_read_coloring(VkfPar *self);

enum { VKF_PAR_COLORS = 256 };

/* Reads colors or map. */
void vkf_par_read_palette(VkfPar *self, VkfColor palette[VKF_PAR_COLORS]);

/* The text of formulaname, from the file itself or from formulafile. */
char *vkf_par_find_formula(VkfPar *self);
