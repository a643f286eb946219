#include "image/main-colors.h"

#include "image/oklab.h"

#include <math.h>

enum { LEVELS = 24, BINS = LEVELS * LEVELS * LEVELS, MOST_SAMPLES = 1 << 20 };

/* Distances in OKLab, but that hue and chroma count more than lightness. */
#define CHROMA_WEIGHT 1.7
#define NEIGHBORHOOD 0.05
#define LEAST_DISTANCE 0.09
/* Of the picture, for a color and its neighborhood. */
#define LEAST_SHARE 0.002

typedef struct {
  double sum[4]; /* of linear colors */
} Bin;

typedef struct {
  Bin *bins;
  size_t stride, next;
} Histogram;

static void count_band(VkfRect strip, const VkfLinear *colors, void *data) {
  Histogram *self = data;
  size_t count = (size_t)strip.width * (size_t)strip.height;
  for (; self->next < count; self->next += self->stride) {
    VkfLinear color = colors[self->next];
    if (!(color[3] > 0))
      continue;
    int bin = 0;
    for (int i = 0; i < 3; i++) {
      color[i] = CLAMP(color[i], 0, color[3]);
      bin = bin * LEVELS + MIN((int)(LEVELS * sqrtf(color[i] / color[3])), LEVELS - 1);
    }
    for (int i = 0; i < 4; i++)
      self->bins[bin].sum[i] += color[i];
  }
  self->next -= count;
}

typedef struct {
  VkfColor color;
  VkfOklab place;
  double share;
  double support;  /* the share of its neighborhood */
  double distance; /* from the nearest color that is chosen */
} Candidate;

static GArray *candidates_in(const Bin *bins) {
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  double total = 0;
  for (const Bin *bin = bins; bin < bins + BINS; bin++)
    total += bin->sum[3];
  for (const Bin *bin = bins; bin < bins + BINS; bin++) {
    if (!(bin->sum[3] > total / BINS / 4))
      continue;
    Candidate candidate = {{{[3] = 1}}, .share = bin->sum[3] / total, .distance = 1};
    for (int i = 0; i < 3; i++)
      candidate.color.rgba[i] = vkf_linear_to_srgb(bin->sum[i] / bin->sum[3]);
    candidate.place = vkf_oklab_from_color(candidate.color);
    candidate.place.laba[1] *= CHROMA_WEIGHT;
    candidate.place.laba[2] *= CHROMA_WEIGHT;
    g_array_append_val(candidates, candidate);
  }
  return candidates;
}

static void measure_support(Candidate *candidates, guint count) {
  for (guint i = 0; i < count; i++)
    for (guint other = 0; other < count; other++)
      if (fabs(candidates[i].place.laba[0] - candidates[other].place.laba[0]) < NEIGHBORHOOD)
        candidates[i].support +=
            candidates[other].share *
            fmax(1 - vkf_oklab_distance(candidates[i].place, candidates[other].place) / NEIGHBORHOOD, 0);
}

/* Common, colorful, and unlike those chosen so far. A small accent can so beat one more shade of the sky. */
static const Candidate *choose_next(Candidate *candidates, guint count) {
  const Candidate *best = NULL;
  double best_score = 0;
  for (const Candidate *at = candidates; at < candidates + count; at++) {
    double score =
        pow(at->support, 0.25) * (0.25 + hypot(at->place.laba[1], at->place.laba[2])) * at->distance;
    if (at->support >= LEAST_SHARE && at->distance >= LEAST_DISTANCE && score > best_score) {
      best = at;
      best_score = score;
    }
  }
  for (Candidate *at = candidates; best && at < candidates + count; at++)
    at->distance = fmin(at->distance, vkf_oklab_distance(at->place, best->place));
  return best;
}

typedef struct {
  const Candidate *stops[VKF_MOST_MAIN_COLORS];
  int count;
  double cost;
} Cycle;

/* Squares, so that two small steps beat a large one. */
static double cost_of(const Cycle *cycle) {
  double cost = 0;
  for (int i = 0; i < cycle->count; i++)
    cost += pow(vkf_oklab_distance(cycle->stops[i]->place, cycle->stops[(i + 1) % cycle->count]->place), 2);
  return cost;
}

/* Tries every order that keeps the first stop; a number in the factorial system stands for each. */
static Cycle gentlest_order(Cycle given) {
  int orders = 1;
  for (int i = 2; i < given.count; i++)
    orders *= i;
  Cycle best = {.cost = INFINITY};
  for (int order = 0; order < orders; order++) {
    Cycle cycle = given;
    for (int i = 2, digits = order; i < cycle.count; digits /= i++) {
      const Candidate *moved = cycle.stops[i];
      cycle.stops[i] = cycle.stops[1 + digits % i];
      cycle.stops[1 + digits % i] = moved;
    }
    cycle.cost = cost_of(&cycle);
    best = cycle.cost < best.cost ? cycle : best;
  }
  return best;
}

GArray *vkf_main_colors(const VkfSource *source, GError **error) {
  g_autofree Bin *bins = g_new0(Bin, BINS);
  size_t stride = (size_t)source->size.width * (size_t)source->size.height / MOST_SAMPLES + 1;
  /* Otherwise the samples could fall in the same columns of every row. */
  while (stride > 1 && (size_t)source->size.width % stride == 0)
    stride++;
  if (!vkf_source_scan(source, count_band, &(Histogram){bins, stride}, NULL, error))
    return NULL;
  g_autoptr(GArray) candidates = candidates_in(bins);
  measure_support((void *)candidates->data, candidates->len);

  Cycle cycle = {0};
  for (; cycle.count < VKF_MOST_MAIN_COLORS; cycle.count++) {
    const Candidate *next = choose_next((void *)candidates->data, candidates->len);
    if (!next)
      break;
    gboolean darkest = cycle.count == 0 || next->place.laba[0] < cycle.stops[0]->place.laba[0];
    cycle.stops[cycle.count] = darkest ? cycle.stops[0] : next;
    cycle.stops[0] = darkest ? next : cycle.stops[0];
  }
  if (cycle.count < 2) {
    vkf_fail(error, VKF_ERROR_INPUT, _("The image shows too few colors for a gradient."));
    return NULL;
  }
  cycle = gentlest_order(cycle);
  GArray *colors = g_array_new(FALSE, FALSE, sizeof(VkfColor));
  for (int i = 0; i < cycle.count; i++)
    g_array_append_vals(colors, &cycle.stops[i]->color, 1);
  return colors;
}
