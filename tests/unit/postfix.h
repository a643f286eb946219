/* Formulas in postfix notation, with a meaning of their own on MPC's functions, and a spelling in the users'
 * language. Shares no code with the compiler. */
#pragma once

#include "support.h"

/* Words are numbers, z, w, old, c, pixel, i, + - * / ^, the functions' names, neg, norm, and if, which takes
 * a condition that holds when its real part is positive, and two values. */
typedef struct {
  const char *start;    /* of z */
  const char *steps[4]; /* the next z; they take turns */
  const char *memory;   /* NULL, or the next w, which starts at 0; old is z before the step */
  const char *test;     /* NULL, or the orbit goes on while this is positive */
} Postfix;

char *postfix_code(const Postfix *self);

/* A Counter, whose data is a Postfix. */
guint32 postfix_count(const VkfScene *scene, VkfSize size, double x, double y, const void *postfix);
