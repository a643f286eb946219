#include "gtk/lowpoly/dialog.h"
#include "layer/run.h"

static const VkfValue arguments[] = {VKF_RUN_MODE, VKF_THE_IMAGE,
                                     VKF_DRAWABLE("The picture; " VKF_NO_DRAWABLE " takes the visible image"),
                                     VKF_SETTINGS("points=3000 outline=1")};
static const VkfValue results[] = {VKF_NEW_LAYER};

const VkfProcedure vkf_lowpoly_procedures[] = {
    {.name = "plug-in-vkfractal-lowpoly",
     .blurb = N_("Redraw the layer as a new layer of triangles"),
     .help =
         "Adds a low-poly picture of the drawable above it, as one undo step. The layer fills the image, or "
         "covers the selection's bounds and takes the selection as its mask. With reopen=true, a low-poly "
         "layer stands for the drawable that it was made from, and its settings for the defaults. The key "
         "mask also takes the name of a channel.",
     .menu_label = N_("_Low Poly..."),
     .menu_path = "<Image>/Filters/Artistic",
     .image_types = "*",
     VKF_SIGNATURE(arguments, results),
     .kind = &vkf_lowpoly_kind,
     .run = vkf_filter_run},
    {NULL},
};
