/* Gradients by chance, made the way a painter would shade two colors. */
#pragma once

#include "image/gradient.h"

char *vkf_gradient_surprise(GRand *random);
