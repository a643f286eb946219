#include "lowpoly/trial-mesh.h"

#include "base/memory.h"

/* Of the polygon around a point. It bounds the work of each step, whatever the picture. */
enum { MOST_SIDES = 48 };

#define NONE G_MAXUINT32

/* Side i of triangle t has the number 3 t + i, and runs from its corner i to the next. */
typedef struct {
  guint32 start; /* a point's index */
  guint32 twin;  /* the same side of the neighbor; NONE at the border */
} Side;

struct VkfTrialMesh {
  const VkfMasses *masses;
  double compactness;
  VkfVertex *points;
  guint32 *spokes; /* for each point, a side that starts there */
  guint32 count;
  Side *sides;
  VkfMass *side_masses;
  double *merits;          /* for each triangle */
  guint32 triangles, idle; /* an unused triangle's first side has no start, and the next such for a twin */
  guint32 near;            /* a triangle */
};

/* Triangles that make way for others, and the sides around them in order. */
typedef struct {
  guint32 triangles[MOST_SIDES], rim[MOST_SIDES];
  int triangle_count, rim_count;
  gboolean tied; /* the point is on the circle of a neighbor */
} Hole;

/* A side that outlives its triangle. */
typedef struct {
  Side side;
  VkfMass mass;
} Wall;

static guint32 next(guint32 side) {
  return side % 3 == 2 ? side - 2 : side + 1;
}

static guint32 previous(guint32 side) {
  return side % 3 == 0 ? side + 2 : side - 1;
}

static VkfVertex start_of(const VkfTrialMesh *self, guint32 side) {
  return self->points[self->sides[side].start];
}

static gint64 turn(VkfVertex a, VkfVertex b, VkfVertex c) {
  return (gint64)(b.x - a.x) * (c.y - a.y) - (gint64)(b.y - a.y) * (c.x - a.x);
}

static gint64 squared_distance(VkfVertex a, VkfVertex b) {
  return (gint64)(a.x - b.x) * (a.x - b.x) + (gint64)(a.y - b.y) * (a.y - b.y);
}

/* Positive inside the circle, and 0 on it. Doubles tell the sign unless it is so small that 64 bits hold it.
 */
static double depth_in_circle(VkfVertex a, VkfVertex b, VkfVertex c, VkfVertex p) {
  gint64 lifts[] = {squared_distance(a, p), squared_distance(b, p), squared_distance(c, p)};
  gint64 turns[] = {turn(p, b, c), turn(p, c, a), turn(p, a, b)};
  double rough = 0;
  guint64 wrapped = 0;
  for (int i = 0; i < 3; i++) {
    rough += (double)lifts[i] * (double)turns[i];
    wrapped += (guint64)lifts[i] * (guint64)turns[i];
  }
  return fabs(rough) > 1e15 ? rough : (double)(gint64)wrapped;
}

/* The error is the sum of all squared colors, which no mesh changes, less the triangles' merits. */
static double merit_of(const VkfTrialMesh *self, VkfVertex a, VkfVertex b, VkfVertex c, const VkfMass *ab,
                       const VkfMass *bc, const VkfMass *ac) {
  const double smallest_area = 0.5;
  VkfMass sum = {ab->color + bc->color - ac->color, MAX(ab->weight + bc->weight - ac->weight, smallest_area)};
  sum.color *= sum.color;
  double spread = (double)(squared_distance(a, b) + squared_distance(b, c) + squared_distance(c, a)) / 36;
  return (sum.color[0] + sum.color[1] + sum.color[2] + sum.color[3]) / sum.weight -
         self->compactness * sum.weight * spread;
}

/* Builds a triangle, and returns its first side. */
static guint32 build(VkfTrialMesh *self, const Wall *a, const Wall *b, const Wall *c) {
  guint32 triangle = self->idle != NONE ? self->idle : self->triangles++, first = 3 * triangle;
  self->idle = self->idle != NONE ? self->sides[first].twin : NONE;
  const Wall *walls[] = {a, b, c};
  for (guint32 side = first; side < first + 3; side++) {
    const Wall *wall = walls[side - first];
    self->sides[side] = wall->side;
    self->side_masses[side] = wall->mass;
    self->spokes[wall->side.start] = side;
    if (wall->side.twin != NONE)
      self->sides[wall->side.twin].twin = side;
  }
  VkfMass ac = vkf_mass_reversed(&c->mass);
  self->merits[triangle] = merit_of(self, start_of(self, first), start_of(self, first + 1),
                                    start_of(self, first + 2), &a->mass, &b->mass, &ac);
  self->near = triangle;
  return first;
}

static Wall wall_between(const VkfTrialMesh *self, guint32 start, guint32 end) {
  return (Wall){{start, NONE}, vkf_side_mass(self->masses, self->points[start], self->points[end])};
}

/* The other face of a triangle's side. */
static Wall wall_behind(const VkfTrialMesh *self, guint32 side) {
  return (Wall){{self->sides[next(side)].start, side}, vkf_mass_reversed(&self->side_masses[side])};
}

static void tear_down(VkfTrialMesh *self, const Hole *hole, Wall *walls) {
  for (int i = 0; i < hole->rim_count; i++)
    walls[i] = (Wall){self->sides[hole->rim[i]], self->side_masses[hole->rim[i]]};
  for (int i = 0; i < hole->triangle_count; i++) {
    self->sides[3 * (size_t)hole->triangles[i]] = (Side){NONE, self->idle};
    self->idle = hole->triangles[i];
  }
}

VkfTrialMesh *vkf_trial_mesh_new(const VkfMasses *masses, guint most, double compactness, GError **error) {
  const char *purpose = _("the points");
  g_autoptr(VkfTrialMesh) self = g_new(VkfTrialMesh, 1);
  *self = (VkfTrialMesh){.masses = masses,
                         .compactness = compactness,
                         .points = VKF_ALLOCATE(VkfVertex, most, purpose, error),
                         .idle = NONE};
  self->spokes = self->points ? VKF_ALLOCATE(guint32, most, purpose, error) : NULL;
  self->sides = self->spokes ? VKF_ALLOCATE(Side, 6 * (size_t)most, purpose, error) : NULL;
  self->side_masses = self->sides ? VKF_ALLOCATE(VkfMass, 6 * (size_t)most, purpose, error) : NULL;
  self->merits = self->side_masses ? VKF_ALLOCATE(double, 2 * (size_t)most, purpose, error) : NULL;
  if (!self->merits)
    return NULL;
  for (int i = 0; i < VKF_TRIAL_CORNERS; i++)
    self->points[self->count++] = (VkfVertex){i % 2 * masses->size.width, i / 2 * masses->size.height};
  const Wall walls[] = {wall_between(self, 0, 1), wall_between(self, 1, 3), wall_between(self, 3, 0),
                        wall_between(self, 3, 2), wall_between(self, 2, 0)};
  Wall diagonal = wall_behind(self, build(self, &walls[0], &walls[1], &walls[2]) + 2);
  build(self, &diagonal, &walls[3], &walls[4]);
  return g_steal_pointer(&self);
}

void vkf_trial_mesh_free(VkfTrialMesh *self) {
  if (!self)
    return;
  g_free(self->points);
  g_free(self->spokes);
  g_free(self->sides);
  g_free(self->side_masses);
  g_free(self->merits);
  g_free(self);
}

VkfPoints vkf_trial_mesh_points(const VkfTrialMesh *self) {
  return (VkfPoints){self->points, self->count};
}

guint vkf_trial_mesh_triangles(const VkfTrialMesh *self, VkfTrialTriangle *triangles) {
  guint count = 0;
  for (guint32 number = 0; number < self->triangles; number++) {
    if (self->sides[3 * (size_t)number].start == NONE)
      continue;
    VkfTrialTriangle *triangle = &triangles[count++];
    *triangle = (VkfTrialTriangle){.number = number, .error = -self->merits[number]};
    for (guint32 i = 0, side = 3 * number; i < 3; i++, side++) {
      triangle->corners[i] = start_of(self, side);
      triangle->error += vkf_side_squares(self->masses, start_of(self, side), start_of(self, next(side)));
    }
  }
  return count;
}

gboolean vkf_trial_mesh_enter(VkfTrialMesh *self, const VkfTrialTriangle *triangle) {
  for (guint32 i = 0, side = 3 * triangle->number; i < 3; i++, side++)
    if (self->sides[side].start == NONE || squared_distance(start_of(self, side), triangle->corners[i]) != 0)
      return FALSE;
  self->near = triangle->number;
  return TRUE;
}

/* Adding a point */

/* Walks to the triangle that holds the point, which in a Delaunay triangulation never goes in circles. */
static guint32 locate(const VkfTrialMesh *self, VkfVertex point) {
  guint32 side = 3 * self->near;
  for (int passed = 0; passed < 3; passed++) {
    if (turn(start_of(self, side), start_of(self, next(side)), point) < 0) {
      side = self->sides[side].twin;
      passed = 0;
    }
    side = next(side);
  }
  return side / 3;
}

/* The triangles whose circles hold the point. Fails if it is taken, or if they are too many. */
static gboolean dig(VkfTrialMesh *self, VkfVertex point, Hole *hole) {
  self->near = hole->triangles[0] = locate(self, point);
  hole->triangle_count = 1;
  hole->rim_count = 0;
  hole->tied = FALSE;
  guint32 pending[MOST_SIDES];
  int waiting = 0;
  for (; waiting < 3; waiting++) {
    pending[waiting] = 3 * self->near + 2 - (guint32)waiting;
    if (squared_distance(start_of(self, pending[waiting]), point) == 0)
      return FALSE;
  }
  while (waiting > 0) {
    guint32 side = pending[--waiting], twin = self->sides[side].twin;
    VkfVertex from = start_of(self, side), to = start_of(self, next(side));
    double depth = twin != NONE ? depth_in_circle(to, from, start_of(self, previous(twin)), point) : -1;
    hole->tied |= depth == 0;
    if (depth > 0) {
      if (hole->triangle_count + 2 == MOST_SIDES)
        return FALSE;
      hole->triangles[hole->triangle_count++] = twin / 3;
      pending[waiting++] = previous(twin);
      pending[waiting++] = next(twin);
    } else if (twin != NONE || turn(from, to, point) != 0) {
      hole->rim[hole->rim_count++] = side;
    }
  }
  return TRUE;
}

double vkf_trial_mesh_gain(VkfTrialMesh *self, VkfVertex point) {
  Hole hole;
  if (!dig(self, point, &hole))
    return VKF_NO_GAIN;
  if (hole.tied)
    return VKF_UNSURE_GAIN;
  double gain = 0;
  for (int i = 0; i < hole.triangle_count; i++)
    gain -= self->merits[hole.triangles[i]];
  guint32 first = self->sides[hole.rim[0]].start, reached = first;
  VkfMass first_spoke = vkf_side_mass(self->masses, self->points[first], point), spoke = first_spoke;
  for (int i = 0; i < hole.rim_count; i++) {
    guint32 side = hole.rim[i], start = self->sides[side].start, end = self->sides[next(side)].start;
    /* The rim of a point on the border has a gap. */
    VkfMass before = start == reached ? spoke : vkf_side_mass(self->masses, self->points[start], point);
    spoke = end == first ? first_spoke : vkf_side_mass(self->masses, self->points[end], point);
    reached = end;
    gain += merit_of(self, self->points[start], self->points[end], point, &self->side_masses[side], &spoke,
                     &before);
  }
  return gain;
}

void vkf_trial_mesh_add(VkfTrialMesh *self, VkfVertex point) {
  Hole hole;
  if (!dig(self, point, &hole))
    g_return_if_reached();
  guint32 index = self->count++, ends[MOST_SIDES], first = NONE, last = NONE;
  self->points[index] = point;
  for (int i = 0; i < hole.rim_count; i++)
    ends[i] = self->sides[next(hole.rim[i])].start;
  Wall walls[MOST_SIDES];
  tear_down(self, &hole, walls);
  for (int i = 0; i < hole.rim_count; i++) {
    guint32 start = walls[i].side.start;
    Wall outward =
        i > 0 && ends[i - 1] == start ? wall_behind(self, last + 1) : wall_between(self, index, start);
    Wall inward = i > 0 && ends[i] == self->sides[first].start ? wall_behind(self, first + 2)
                                                               : wall_between(self, ends[i], index);
    last = build(self, &walls[i], &inward, &outward);
    first = i == 0 ? last : first;
  }
}

/* Removing a point */

/* The sides that start at a point, in turn; for one on the border, from that which runs along it. */
static guint32 first_spoke(const VkfTrialMesh *self, guint32 index) {
  guint32 spoke = self->spokes[index];
  VkfVertex point = self->points[index];
  VkfSize size = self->masses->size;
  gboolean on_border = point.x == 0 || point.y == 0 || point.x == size.width || point.y == size.height;
  while (on_border && self->sides[spoke].twin != NONE)
    spoke = next(self->sides[spoke].twin);
  return spoke;
}

static guint32 next_spoke(const VkfTrialMesh *self, guint32 spoke, guint32 first) {
  guint32 after = self->sides[previous(spoke)].twin;
  return after == first ? NONE : after;
}

double vkf_trial_mesh_spacing(const VkfTrialMesh *self, guint index) {
  double sum = 0;
  int count = 0;
  for (guint32 first = first_spoke(self, index), spoke = first; spoke != NONE && count < MOST_SIDES;
       spoke = next_spoke(self, spoke, first), count++)
    sum += sqrt((double)squared_distance(self->points[index], start_of(self, next(spoke))));
  return sum / MAX(count, 1);
}

static gboolean is_delaunay_ear(const VkfTrialMesh *self, const Wall *walls, int count, int first) {
  VkfVertex corners[3];
  for (int i = 0; i < 3; i++)
    corners[i] = self->points[walls[(first + i) % count].side.start];
  if (turn(corners[0], corners[1], corners[2]) <= 0)
    return FALSE;
  for (int i = 3; i < count; i++)
    if (depth_in_circle(corners[0], corners[1], corners[2],
                        self->points[walls[(first + i) % count].side.start]) > 0)
      return FALSE;
  return TRUE;
}

static void fill_polygon(VkfTrialMesh *self, Wall *walls, int count) {
  for (int i = 0; count > 3; i = (i + 1) % count) {
    if (!is_delaunay_ear(self, walls, count, i))
      continue;
    int second = (i + 1) % count;
    Wall chord = wall_between(self, walls[(i + 2) % count].side.start, walls[i].side.start);
    walls[i] = wall_behind(self, build(self, &walls[i], &walls[second], &chord) + 2);
    memmove(&walls[second], &walls[second + 1], (size_t)(--count - second) * sizeof *walls);
  }
  build(self, &walls[0], &walls[1], &walls[2]);
}

static void renumber(VkfTrialMesh *self, guint32 from, guint32 to) {
  for (guint32 first = first_spoke(self, from), spoke = first; spoke != NONE;
       spoke = next_spoke(self, spoke, first))
    self->sides[spoke].start = to;
  self->points[to] = self->points[from];
  self->spokes[to] = self->spokes[from];
}

gboolean vkf_trial_mesh_remove(VkfTrialMesh *self, guint index) {
  Hole hole;
  hole.triangle_count = hole.rim_count = 0;
  guint32 first = first_spoke(self, index), last = first;
  for (guint32 spoke = first; spoke != NONE; spoke = next_spoke(self, spoke, first)) {
    if (hole.rim_count + 1 == MOST_SIDES)
      return FALSE;
    hole.triangles[hole.triangle_count++] = spoke / 3;
    hole.rim[hole.rim_count++] = next(spoke);
    last = spoke;
  }
  Wall walls[MOST_SIDES];
  int count = hole.rim_count;
  if (self->sides[first].twin == NONE)
    walls[count++] = wall_between(self, self->sides[previous(last)].start, self->sides[next(first)].start);
  g_assert(count >= 3);
  tear_down(self, &hole, walls);
  fill_polygon(self, walls, count);
  if (index != --self->count)
    renumber(self, self->count, index);
  return TRUE;
}
