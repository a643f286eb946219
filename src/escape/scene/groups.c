#include "escape/scene/groups.h"

const VkfGroup vkf_scene_groups[] = {
    {{"set", N_("Set")},
     N_("Fractal"),
     "formula code p1-re p1-im p2-re p2-im p3-re p3-im p4-re p4-im p5-re p5-im power julia julia-re julia-im "
     "phoenix-re phoenix-im"},
    {{"view", N_("View")},
     NULL,
     "re im zoom rotation flip stretch stretch-angle aspect kaleidoscope kaleidoscope-angle inversion"},
    {{"colors", N_("Colors")}, N_("Color"), "coloring stripes memory fringe-width gradient"},
    {{"trap", N_("Trap")}, NULL, "trap trap-image trap-re trap-im trap-size trap-angle"},
    {{"mapping", N_("Mapping")},
     NULL,
     "period color-start color-end transfer cycles offset color-steps reverse color-code"},
    {{"inside", N_("Inside")},
     NULL,
     "inside interior inside-gradient inside-cycles inside-offset inside-relief"},
    {{"light", N_("Light")},
     NULL,
     "relief relief-style relief-width light-angle light-height light-color gloss"},
    {{"quality", N_("Quality")}, N_("Output"), "iterations bailout antialias adaptive dither"},
    {{NULL, NULL}},
};
