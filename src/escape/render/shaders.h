/* tests/support/radv-kernels.c includes this name. */
#pragma once

#include "escape/render/supplies.h"
