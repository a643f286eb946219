#include "lowpoly/delaunay.h"
#include "support.h"

#include <gio/gio.h>

__extension__ typedef __int128 Wide;

enum { LAST = VKF_MAX_POINT_COORDINATE };

static GArray *no_points(void) {
  return g_array_new(FALSE, FALSE, sizeof(VkfVertex));
}

static VkfPoints view_of(const GArray *points) {
  return (VkfPoints){(const void *)points->data, points->len};
}

static void add(GArray *points, int x, int y) {
  g_array_append_val(points, ((VkfVertex){x, y}));
}

static GArray *random_points(GRand *random, int count, int side) {
  GArray *points = no_points();
  for (int i = 0; i < count; i++) {
    int x = g_rand_int_range(random, 0, side);
    add(points, x, g_rand_int_range(random, 0, side));
  }
  return points;
}

/* The check shares nothing with the shaders: textbook determinants, and a hull of its own. */

static gint64 turn(VkfVertex a, VkfVertex b, VkfVertex c) {
  return (gint64)(b.x - a.x) * (c.y - a.y) - (gint64)(b.y - a.y) * (c.x - a.x);
}

static gboolean in_circle(VkfVertex a, VkfVertex b, VkfVertex c, VkfVertex p) {
  const VkfVertex corners[] = {a, b, c, a, b};
  Wide determinant = 0;
  for (int i = 0; i < 3; i++) {
    gint64 x = corners[i].x - p.x, y = corners[i].y - p.y;
    determinant += (Wide)(x * x + y * y) * turn(p, corners[i + 1], corners[i + 2]);
  }
  return determinant > 0;
}

static int by_x_then_y(const void *first, const void *second) {
  const VkfVertex *a = first, *b = second;
  return a->x != b->x ? a->x - b->x : a->y - b->y;
}

static GArray *sorted_set(const VkfVertex *points, guint count) {
  GArray *set = g_array_append_vals(no_points(), points, count);
  g_array_sort(set, by_x_then_y);
  VkfVertex *all = (void *)set->data;
  guint kept = 1;
  for (guint i = 1; i < count; i++)
    if (by_x_then_y(&all[i], &all[kept - 1]) != 0)
      all[kept++] = all[i];
  return g_array_set_size(set, kept);
}

static gint64 twice_hull_area(const GArray *set) {
  g_autofree VkfVertex *chain = g_new0(VkfVertex, set->len);
  gint64 area = 0;
  for (int backward = 0; backward < 2; backward++) {
    guint length = 0;
    for (guint i = 0; i < set->len; i++) {
      VkfVertex p = g_array_index(set, VkfVertex, backward ? set->len - 1 - i : i);
      while (length >= 2 && turn(chain[length - 2], chain[length - 1], p) <= 0)
        length--;
      chain[length++] = p;
    }
    for (guint i = 1; i < length; i++)
      area += turn((VkfVertex){0}, chain[i - 1], chain[i]);
  }
  return area;
}

static VkfVertex corner(const VkfMesh *mesh, guint32 triangle, int index) {
  return mesh->vertices[mesh->triangles[triangle].corners[index % 3]];
}

/* An edge has all points on its left, or a neighbor that has it too, the other way round. */
static void check_edge(const VkfMesh *mesh, guint32 triangle, int edge, guint stride) {
  const VkfTriangle *ours = &mesh->triangles[triangle];
  VkfVertex a = corner(mesh, triangle, edge), b = corner(mesh, triangle, edge + 1);
  guint32 neighbor = ours->neighbors[edge];
  if (neighbor == VKF_NO_NEIGHBOR) {
    for (guint32 i = 0; i < mesh->vertex_count; i += stride)
      if (turn(a, b, mesh->vertices[i]) < 0)
        fail_msg("the open edge %d %d to %d %d is not on the hull", a.x, a.y, b.x, b.y);
    return;
  }
  assert_true(neighbor < mesh->triangle_count);
  const VkfTriangle *theirs = &mesh->triangles[neighbor];
  int back = theirs->neighbors[0] == triangle ? 0 : theirs->neighbors[1] == triangle ? 1 : 2;
  assert_int_equal(theirs->neighbors[back], triangle);
  assert_int_equal(theirs->corners[back], ours->corners[(edge + 1) % 3]);
  assert_int_equal(theirs->corners[(back + 1) % 3], ours->corners[edge]);
  assert_false(in_circle(a, b, corner(mesh, triangle, edge + 2), corner(mesh, neighbor, back + 2)));
}

static void check_circle_is_empty(const VkfMesh *mesh, guint32 triangle, const GArray *set) {
  VkfVertex a = corner(mesh, triangle, 0), b = corner(mesh, triangle, 1), c = corner(mesh, triangle, 2);
  for (guint i = 0; i < set->len; i++)
    if (in_circle(a, b, c, g_array_index(set, VkfVertex, i)))
      fail_msg("the circle of %d %d, %d %d, %d %d holds a point", a.x, a.y, b.x, b.y, c.x, c.y);
}

/* Empty circles across every edge prove that all are empty. Up to `full_checks` are also tried on every
 * point. */
static void check_mesh(const VkfMesh *mesh, const GArray *points, guint full_checks) {
  g_autoptr(GArray) set = sorted_set((void *)points->data, points->len);
  g_autoptr(GArray) vertices = sorted_set(mesh->vertices, mesh->vertex_count);
  assert_int_equal(mesh->vertex_count, set->len);
  assert_int_equal(vertices->len, set->len);
  assert_memory_equal(vertices->data, set->data, set->len * sizeof(VkfVertex));

  g_autofree guint8 *used = g_malloc0(set->len);
  gint64 area = 0;
  guint open_edges = 0;
  for (guint32 t = 0; t < mesh->triangle_count; t++) {
    gint64 own_area = turn(corner(mesh, t, 0), corner(mesh, t, 1), corner(mesh, t, 2));
    assert_true(own_area > 0);
    area += own_area;
    for (int i = 0; i < 3; i++) {
      used[mesh->triangles[t].corners[i]] = TRUE;
      open_edges += mesh->triangles[t].neighbors[i] == VKF_NO_NEIGHBOR;
      check_edge(mesh, t, i, 1 + set->len / 10000);
    }
    if (t % (1 + mesh->triangle_count / full_checks) == 0)
      check_circle_is_empty(mesh, t, set);
  }
  assert_null(memchr(used, FALSE, set->len));
  assert_int_equal(area, twice_hull_area(set));
  assert_int_equal(mesh->triangle_count, 2 * set->len - 2 - open_edges);
}

static VkfMesh *triangulate(void **state, const GArray *points) {
  g_autoptr(GError) error = NULL;
  VkfMesh *mesh = vkf_delaunay(*state, view_of(points), &(VkfDelaunayStats){0}, NULL, &error);
  assert_ok(error);
  return mesh;
}

/* Takes the points. */
static void check(void **state, GArray *points, guint full_checks) {
  g_autoptr(VkfMesh) mesh = triangulate(state, points);
  check_mesh(mesh, points, full_checks);
  g_array_unref(points);
}

static void random_points_in_a_square(void **state) {
  g_autoptr(GRand) random = test_random();
  check(state, random_points(random, 8192, 5000), G_MAXUINT);
}

static void more_points_than_one_slice_over_the_whole_range(void **state) {
  g_autoptr(GRand) random = test_random();
  GArray *points = random_points(random, 150000, LAST + 1);
  for (int i = 0; i < 4; i++)
    add(points, i % 2 * LAST, i / 2 * LAST);
  check(state, points, 20);
}

static void regular_grids(void **state) {
  static const int steps[] = {1, 7, LAST / 69};
  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
    GArray *points = no_points();
    for (int at = 0; at < 70 * 50; at++)
      add(points, at % 70 * steps[i], at / 70 * steps[i]);
    check(state, points, 200);
  }
}

static void points_on_a_circle(void **state) {
  const gint64 radius = 160225; /* 5^2 13 17 29, which puts 540 whole points on the circle */
  GArray *exact = no_points(), *rounded = no_points();
  for (gint64 x = -radius; x <= radius; x++) {
    gint64 y = llround(sqrt((double)(radius * radius - x * x)));
    for (int sign = -1; sign <= 1 && x * x + y * y == radius * radius; sign += 2)
      add(exact, (int)(radius + x), (int)(radius + sign * y));
  }
  assert_true(exact->len >= 540);
  GArray *with_center = g_array_copy(exact);
  add(with_center, (int)radius + 1, (int)radius);
  for (int i = 0; i < 9000; i++)
    add(rounded, (int)lround(LAST * (1 + cos(i * G_PI / 4500)) / 2),
        (int)lround(LAST * (1 + sin(i * G_PI / 4500)) / 2));
  check(state, exact, G_MAXUINT);
  check(state, with_center, G_MAXUINT);
  check(state, rounded, 200);
}

/* Their seams and hulls are longer than one submission, and than lavapipe lets a loop run. */
static void collinear_runs(void **state) {
  GArray *fan = no_points(), *ladder = no_points(), *star = no_points();
  for (int i = 0; i < 5000; i++) {
    add(fan, 100 * i, 37 * i);
    add(star, 250000, 100 * i);
    add(star, 100 * i, 250000);
    add(star, 100 * i, 500000 - 100 * i);
  }
  add(fan, 1, 0);
  for (int i = 0; i < 70000; i++)
    add(ladder, i % 2 * LAST, i / 2);
  check(state, fan, 200);
  check(state, star, 100);
  check(state, ladder, 20);
}

static void tight_clusters_far_apart(void **state) {
  g_autoptr(GRand) random = test_random();
  static const VkfVertex origins[] = {
      {0, 0}, {LAST - 39, 3}, {262120, 262130}, {5, LAST - 39}, {LAST - 39, LAST - 39}};
  GArray *points = random_points(random, 5000, 40);
  for (guint i = 0; i < points->len; i++) {
    g_array_index(points, VkfVertex, i).x += origins[i % G_N_ELEMENTS(origins)].x;
    g_array_index(points, VkfVertex, i).y += origins[i % G_N_ELEMENTS(origins)].y;
  }
  check(state, points, 500);
}

/* A few points of a coarse lattice are full of ties. Nudged, they are the closest calls that there are. */
static void random_degenerate_sets(void **state) {
  g_autoptr(GRand) random = test_random();
  for (int i = 0; i < test_cases(200); i++) {
    int side = g_rand_int_range(random, 2, 9), nudge = g_rand_int_range(random, 1, 3);
    int scale = g_rand_boolean(random) ? (LAST - 1) / (side - 1) : g_rand_int_range(random, 1, 9);
    g_autoptr(GArray) points = random_points(random, g_rand_int_range(random, 3, 40), side);
    for (gint32 *value = (void *)points->data;
         value < (gint32 *)(void *)points->data + 2 * (size_t)points->len; value++)
      *value = *value * scale + g_rand_int_range(random, 0, nudge);
    g_autoptr(GArray) set = sorted_set((void *)points->data, points->len);
    assert_int_equal(vkf_points_check(view_of(points), NULL), twice_hull_area(set) > 0);
    if (twice_hull_area(set) > 0)
      check(state, g_steal_pointer(&points), G_MAXUINT);
  }
}

static void order_and_repeats_do_not_matter(void **state) {
  g_autoptr(GRand) random = test_random();
  g_autoptr(GArray) points = random_points(random, 3000, 50);
  g_autoptr(GArray) set = sorted_set((void *)points->data, points->len);
  g_autoptr(VkfMesh) a = triangulate(state, points);
  g_autoptr(VkfMesh) b = triangulate(state, set);
  assert_int_equal(a->triangle_count, b->triangle_count);
  assert_memory_equal(a->triangles, b->triangles, a->triangle_count * sizeof(VkfTriangle));
}

static void cancel_halfway(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *cancel) {
  if (fraction > 0.5)
    g_cancellable_cancel(cancel);
}

static void it_can_be_cancelled_and_used_again(void **state) {
  g_autoptr(GRand) random = test_random();
  g_autoptr(GCancellable) cancel = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  GArray *points = random_points(random, 2000, 1000);
  assert_null(vkf_delaunay(*state, view_of(points), &(VkfDelaunayStats){0},
                           &(VkfWatch){cancel, cancel_halfway, cancel}, &error));
  assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  check(state, points, 10);
}

static int open_device(void **state) {
  *state = vkf_gpus_open(&(VkfDeviceChoice){.no_fp64 = TRUE}, NULL);
  return *state == NULL;
}

static int close_device(void **state) {
  g_ptr_array_unref(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_degenerate_sets),
      cmocka_unit_test(random_points_in_a_square),
      cmocka_unit_test(more_points_than_one_slice_over_the_whole_range),
      cmocka_unit_test(regular_grids),
      cmocka_unit_test(points_on_a_circle),
      cmocka_unit_test(collinear_runs),
      cmocka_unit_test(tight_clusters_far_apart),
      cmocka_unit_test(order_and_repeats_do_not_matter),
      cmocka_unit_test(it_can_be_cancelled_and_used_again),
  };
  return cmocka_run_group_tests(tests, open_device, close_device);
}
