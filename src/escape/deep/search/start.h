/* Advice for a formula whose orbits go nowhere from where they start. */
#pragma once

#include "escape/scene/scene.h"

/* If every point has the same orbit, as with c*sin(z) from 0: the scene's code with a critical point as its
 * start. `*start` then gets that statement, such as "z = pi/2". Otherwise NULL. */
char *vkf_code_with_better_start(const VkfScene *scene, char **start);
