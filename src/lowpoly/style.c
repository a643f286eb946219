#include "lowpoly/style.h"

static const VkfChoice placements[] = {
    [VKF_PLACEMENT_EDGES] = {"edges", N_("Along edges and detail")},
    [VKF_PLACEMENT_EVEN] = {"even", N_("Evenly spaced")},
    [VKF_PLACEMENT_UNIFORM] = {"uniform", N_("Uniformly random")},
    {NULL, NULL},
};

static const VkfChoice fills[] = {
    [VKF_FILL_MEAN] = {"mean", N_("Mean color")},
    [VKF_FILL_SHADED] = {"shaded", N_("Shaded facets")},
    [VKF_FILL_BLEND] = {"blend", N_("Blend of the corners")},
    {NULL, NULL},
};

static gboolean places_points(const void *style) {
  return !((const VkfStyle *)style)->points_file;
}

static gboolean follows_edges(const void *style) {
  return places_points(style) && ((const VkfStyle *)style)->placement == VKF_PLACEMENT_EDGES;
}

#define ROW(name, kind, member, value, stale)                                                                \
  VKF_ROW(VkfStyle, name, kind, member, value), .changes = VKF_RESTYLES_##stale

static const VkfSetting rows[] = {
    {ROW("points", INTEGER, points, "2000", MESH), VKF_RANGE(4, 1000000), VKF_SLIDER(20, 50000),
     .logarithmic = TRUE, .shows = places_points, .label = N_("_Points"),
     .help = N_("How many points to place, the border's included. They make about twice as many triangles.")},
    {ROW("placement", CHOICE, placement, "edges", MESH), .choices = placements, .shows = places_points,
     .label = N_("P_lacement"),
     .help = N_("edges keeps the subject recognizable. even and uniform do not look at the picture.")},
    {ROW("detail", REAL, detail, "0.6", MESH), VKF_RANGE(0, 1), VKF_SLIDER(0, 1), .shows = follows_edges,
     .label = N_("_Detail"), .help = N_("How strongly edges draw the points, for placement=edges.")},
    {ROW("seed", INTEGER, seed, "1", MESH), VKF_RANGE(0, G_MAXINT32), .shows = places_points,
     .label = N_("_Seed"), .help = N_("Another seed gives other points; the same seed, the same picture.")},
    {ROW("points-file", TEXT, points_file, "none", MESH), .keyword = "none", .label = N_("From a f_ile"),
     .help = N_("Take the points from a text file, one 'x y' a line, in pixels from the top left corner. The "
                "four corners are added.")},
    {ROW("fill", CHOICE, fill, "mean", FILL), .choices = fills, .label = N_("_Fill"),
     .help = N_("mean is the mean color under each triangle. shaded blends the mean colors of its three "
                "tips, which keeps edges sharp. blend blends the colors at its corners, which hides them.")},
    {ROW("outline", REAL, outline, "0", FILL), VKF_RANGE(0, 500), VKF_SLIDER(0, 10), .label = N_("O_utline"),
     .help = N_("The width of the lines between triangles, in pixels; 0 is none.")},
    {ROW("outline-color", COLOR, outline_color, "#000000", FILL), .label = N_("Outli_ne color"),
     .help = N_("The color of those lines, which are laid over the fill.")},
};

const VkfSettingTable vkf_style_settings = {rows, G_N_ELEMENTS(rows), sizeof(VkfStyle), NULL};
