/* A coarse patch of the present picture is tried all over the original, at every scale. The best places are
 * refined with ever smaller blocks, and the simplest window that fits about as well as the best one wins. */
#include "image/registration.h"

#include "base/number.h"

#define SCALE_STEP 1.06
#define SMALLEST_SHARE (1.0 / 20) /* of the original's side */

enum { PATCH = 8, CANDIDATES = 12, COARSE_BLOCKS = 16, MIDDLE_BLOCKS = 40, FINE_BLOCKS = 96 };

typedef struct {
  const VkfMosaic *original, *present;
  VkfAreaSums *original_sums, *present_sums;
  VkfWindow content; /* of the present picture: all that is not transparent */
} Pair;

typedef struct {
  VkfWindow window;
  double misfit;
} Fit;

static float distance(VkfLinear a, VkfLinear b) {
  VkfLinear d = a - b;
  return fabsf(d[0]) + fabsf(d[1]) + fabsf(d[2]) + fabsf(d[3]);
}

static VkfLinear tones_of(const VkfAreaSums *sums, VkfWindow window) {
  return vkf_tones(vkf_area_mean(sums, window));
}

/* Where a cell is cut by the edge of what was grown, it is left out. */
static VkfWindow content_of(const VkfMosaic *mosaic) {
  int left = mosaic->size.width, top = mosaic->size.height, right = 0, bottom = 0;
  const VkfLinear *mean = mosaic->cells;
  for (int y = 0; y < mosaic->size.height; y++)
    for (int x = 0; x < mosaic->size.width; x++)
      if ((*mean++)[3] > 0.5F / 255) {
        left = MIN(left, x);
        right = MAX(right, x + 1);
        top = MIN(top, y);
        bottom = y + 1;
      }
  int x = (left + (left > 0)) * mosaic->factor, y = (top + (top > 0)) * mosaic->factor;
  return (VkfWindow){
      .x = x,
      .y = y,
      .width = (right < mosaic->size.width ? (right - 1) * mosaic->factor : mosaic->full_size.width) - x,
      .height =
          (bottom < mosaic->size.height ? (bottom - 1) * mosaic->factor : mosaic->full_size.height) - y};
}

/* Blocks of the original's cells, in the part that the present picture shows. */
typedef struct {
  const Pair *pair;
  VkfWindow window;
  double across, down; /* pixels of the present picture to one of the original */
  double left, top, side;
  int columns, rows;
} Blocks;

/* They span at least `least_cells` of the present picture, and the longer side has up to `most` of them. */
static Blocks blocks_of(const Pair *pair, VkfWindow window, double least_cells, int most) {
  Blocks self = {.pair = pair,
                 .window = window,
                 .across = pair->present->full_size.width / window.width,
                 .down = pair->present->full_size.height / window.height};
  double cell = pair->original->factor, left = window.x + pair->content.x / self.across,
         top = window.y + pair->content.y / self.down;
  double width = pair->content.width / self.across, height = pair->content.height / self.down;
  double side =
      fmax(least_cells * pair->present->factor / fmin(self.across, self.down), fmax(width, height) / most);
  self.side = cell * fmax(1, round(fmin(side, fmin(width, height) / 3) / cell));
  self.left = cell * ceil(left / cell);
  self.top = cell * ceil(top / cell);
  self.columns = (int)fmin((left + width - self.left) / self.side, VKF_MAX_SIDE);
  self.rows = (int)fmin((top + height - self.top) / self.side, VKF_MAX_SIDE);
  return self;
}

static VkfWindow original_block(const Blocks *self, int column, int row) {
  return (VkfWindow){.x = self->left + column * self->side,
                     .y = self->top + row * self->side,
                     .width = self->side,
                     .height = self->side};
}

static VkfWindow present_block(const Blocks *self, VkfWindow block) {
  return (VkfWindow){.x = (block.x - self->window.x) * self->across,
                     .y = (block.y - self->window.y) * self->down,
                     .width = block.width * self->across,
                     .height = block.height * self->down};
}

/* The mean difference, in which a painted place counts for little more than one that is far off. */
static double misfit_on(const Blocks *blocks, VkfWindow window) {
  const float most = 0.3F;
  const Pair *pair = blocks->pair;
  Blocks moved = {.pair = pair,
                  .window = window,
                  .across = pair->present->full_size.width / window.width,
                  .down = pair->present->full_size.height / window.height};
  double sum = 0;
  for (int row = 0; row < blocks->rows; row++)
    for (int column = 0; column < blocks->columns; column++) {
      VkfWindow block = original_block(blocks, column, row);
      float d = distance(tones_of(pair->original_sums, block),
                         tones_of(pair->present_sums, present_block(&moved, block)));
      sum += MIN(d, most + (d - most) / 8);
    }
  return blocks->rows > 0 && blocks->columns > 0 ? sum / blocks->rows / blocks->columns : INFINITY;
}

static Fit fit_of(const Pair *pair, VkfWindow window, int most_blocks) {
  Blocks blocks = blocks_of(pair, window, 2, most_blocks);
  return (Fit){window, misfit_on(&blocks, window)};
}

/* Moves the content by about `step` pixels: across, down, in size, or in shape. */
static VkfWindow nudged(const Pair *pair, VkfWindow window, int way, double step) {
  VkfWindow content = pair->content;
  VkfSize size = pair->present->full_size;
  double growth =
      2 * step /
      fmax(window.width * content.width / size.width, window.height * content.height / size.height);
  growth = way < 2 ? 0 : CLAMP(growth, -0.2, 0.2);
  double wider = window.width * growth, taller = window.height * (way == 3 ? -growth : growth);
  return (VkfWindow){
      .x = window.x + (way == 0 ? step : 0) - wider * (content.x + content.width / 2) / size.width,
      .y = window.y + (way == 1 ? step : 0) - taller * (content.y + content.height / 2) / size.height,
      .width = window.width + wider,
      .height = window.height + taller};
}

static Fit refine(const Pair *pair, VkfWindow window, int most_blocks, int halvings) {
  const int most_moves = 8, ways = 4;
  Blocks blocks = blocks_of(pair, window, 2, most_blocks);
  /* The outermost would slide off the picture. */
  if (MIN(blocks.columns, blocks.rows) > 6) {
    blocks.left += blocks.side;
    blocks.top += blocks.side;
    blocks.columns -= 2;
    blocks.rows -= 2;
  }
  Fit best = {window, misfit_on(&blocks, window)};
  for (int halving = 1; halving <= halvings; halving++)
    for (int move = 0, improved = TRUE; improved && move < most_moves; move++) {
      improved = FALSE;
      for (int trial = 0; trial < 2 * ways; trial++) {
        VkfWindow other =
            nudged(pair, best.window, trial / 2, ldexp(trial % 2 ? -blocks.side : blocks.side, -halving));
        double misfit = misfit_on(&blocks, other);
        improved |= misfit < best.misfit;
        best = misfit < best.misfit ? (Fit){other, misfit} : best;
      }
    }
  return fit_of(pair, best.window, most_blocks);
}

static int compare_fits(const void *a, const void *b) {
  return vkf_compare_doubles(&((const Fit *)a)->misfit, &((const Fit *)b)->misfit);
}

typedef struct {
  VkfSize boxes;
  double side; /* of a box, in the present picture */
  VkfLinear tones[4 * PATCH * PATCH];
} Patch;

static void patch_init(Patch *self, const Pair *pair) {
  VkfWindow content = pair->content;
  double shorter = fmin(content.width, content.height);
  self->side = fmin(sqrt(content.width * content.height) / PATCH, shorter / 2);
  self->boxes = (VkfSize){(int)fmin(content.width / self->side, 2 * PATCH),
                          (int)fmin(content.height / self->side, 2 * PATCH)};
  for (int y = 0; y < self->boxes.height; y++)
    for (int x = 0; x < self->boxes.width; x++)
      self->tones[y * self->boxes.width + x] =
          tones_of(pair->present_sums, (VkfWindow){.x = content.x + x * self->side,
                                                   .y = content.y + y * self->side,
                                                   .width = self->side,
                                                   .height = self->side});
}

/* The best place at `scale` pixels of the original to one of the present picture, to half a box. */
static Fit place_patch(const Pair *pair, const Patch *patch, double scale) {
  double step = patch->side * scale / 2;
  int columns = (int)(pair->original->full_size.width / step) + 1,
      rows = (int)(pair->original->full_size.height / step) + 1;
  g_autofree VkfLinear *tones = g_new0(VkfLinear, (size_t)columns * (size_t)rows);
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      tones[y * columns + x] =
          tones_of(pair->original_sums,
                   (VkfWindow){.x = x * step, .y = y * step, .width = 2 * step, .height = 2 * step});
  Fit best = {.misfit = INFINITY};
  for (int top = 0; top + 2 * (patch->boxes.height - 1) < rows; top++)
    for (int left = 0; left + 2 * (patch->boxes.width - 1) < columns; left++) {
      double misfit = 0;
      for (int y = 0; y < patch->boxes.height && misfit < best.misfit; y++)
        for (int x = 0; x < patch->boxes.width; x++)
          misfit += distance(patch->tones[y * patch->boxes.width + x],
                             tones[(top + 2 * y) * columns + left + 2 * x]);
      if (misfit < best.misfit)
        best = (Fit){{left * step - pair->content.x * scale, top * step - pair->content.y * scale,
                      pair->present->full_size.width * scale, pair->present->full_size.height * scale},
                     misfit};
    }
  return best;
}

/* Keeps the best `count` of the fits, refined. */
static void narrow(const Pair *pair, GArray *fits, guint count, int most_blocks, int halvings) {
  g_array_sort(fits, compare_fits);
  g_array_set_size(fits, MIN(fits->len, count));
  for (guint i = 0; i < fits->len; i++)
    g_array_index(fits, Fit, i) = refine(pair, g_array_index(fits, Fit, i).window, most_blocks, halvings);
}

static Fit search(const Pair *pair, VkfWindow whole) {
  Patch patch;
  patch_init(&patch, pair);
  double largest = fmin(whole.width / pair->content.width, whole.height / pair->content.height);
  /* Boxes much smaller than the original's cells would see nothing. */
  double least = pair->original->factor / patch.side / 2;
  g_autoptr(GArray) fits = g_array_new(FALSE, FALSE, sizeof(Fit));
  for (int i = -1; pow(SCALE_STEP, -i) > SMALLEST_SHARE; i++) {
    double scale = i < 0 ? 1 : largest * pow(SCALE_STEP, -i);
    Fit fit = scale >= least ? place_patch(pair, &patch, scale) : (Fit){.misfit = INFINITY};
    if (isfinite(fit.misfit))
      g_array_append_val(fits, fit);
  }
  narrow(pair, fits, CANDIDATES, COARSE_BLOCKS, 3);
  g_array_append_vals(fits, &(Fit){whole}, 1);
  narrow(pair, fits, 4, MIDDLE_BLOCKS, 4);
  narrow(pair, fits, 1, FINE_BLOCKS, 8);
  return g_array_index(fits, Fit, 0);
}

static gboolean differs_anywhere(const Pair *pair, VkfWindow window) {
  const float rounding = 0.08F;
  double reach = fmax(pair->present->factor, fmax(pair->present->full_size.width / window.width,
                                                  pair->present->full_size.height / window.height));
  Blocks blocks = blocks_of(pair, window, 6 * reach / pair->present->factor, VKF_MAX_SIDE);
  /* Scaling fades a picture's edges. */
  for (int row = 1; row < blocks.rows - 1; row++)
    for (int column = 1; column < blocks.columns - 1; column++) {
      VkfWindow block = original_block(&blocks, column, row), own = present_block(&blocks, block);
      VkfLinear tones = tones_of(pair->present_sums, own);
      /* It also moves light between neighboring pixels, which matters as much as a shift of the block. */
      float excess = distance(tones, tones_of(pair->original_sums, block)) - rounding;
      for (int way = 0; way < 4 && excess > 0; way++) {
        VkfWindow shifted = own;
        *(way < 2 ? &shifted.x : &shifted.y) += way % 2 ? reach : -reach;
        excess -= distance(tones, tones_of(pair->present_sums, shifted)) / 2;
      }
      if (excess > 0)
        return TRUE;
    }
  return FALSE;
}

static VkfWindow simplest(const Pair *pair, VkfWindow whole, Fit best) {
  const double tolerated = 1.15, noise = 0.0005, unrelated = 0.1;
  VkfWindow w = best.window;
  VkfSize size = pair->present->full_size;
  const VkfWindow simpler[] = {
      whole,
      {.x = round(w.x + (w.width - size.width) / 2),
       .y = round(w.y + (w.height - size.height) / 2),
       .width = size.width,
       .height = size.height},
      {.x = round(w.x),
       .y = round(w.y),
       .width = fmax(round(w.x + w.width) - round(w.x), 1),
       .height = fmax(round(w.y + w.height) - round(w.y), 1)},
  };
  Blocks blocks = blocks_of(pair, w, 2, FINE_BLOCKS);
  if (best.misfit > unrelated || fit_of(pair, whole, FINE_BLOCKS).misfit <= best.misfit)
    return whole;
  for (size_t i = 0; i < G_N_ELEMENTS(simpler); i++)
    if (misfit_on(&blocks, simpler[i]) <= tolerated * best.misfit + noise)
      return simpler[i];
  return w;
}

VkfWindow vkf_register(const VkfMosaic *original, const VkfMosaic *present, gboolean *differs) {
  g_autofree VkfAreaSums *original_sums = vkf_area_sums_new(original);
  g_autofree VkfAreaSums *present_sums = vkf_area_sums_new(present);
  Pair pair = {.original = original,
               .present = present,
               .original_sums = original_sums,
               .present_sums = present_sums,
               .content = content_of(present)};
  VkfWindow whole = {.x = 0,
                     .y = 0,
                     .width = original->full_size.width,
                     .height = original->full_size.height},
            window = whole;
  if (pair.content.width > 0 && pair.content.height > 0)
    window = simplest(&pair, whole, search(&pair, whole));
  else
    pair.content =
        (VkfWindow){.x = 0, .y = 0, .width = present->full_size.width, .height = present->full_size.height};
  *differs = differs_anywhere(&pair, window);
  return window;
}
