/* Divide and conquer. Along the Z-order curve, the gap between two neighboring points is a cut between two
 * regions, across x or y. The cuts of one size are independent, and are merged together, smallest first. */
#include "lowpoly/delaunay.h"

#include "base/clock.h"
#include "base/memory.h"
#include "lowpoly/abi.h"
#include "merge.spv.h"
#include "sort.spv.h"

static const VkfPhase phase = {N_("Triangulating")};

enum {
  COORDINATE_BITS = 19,
  BITS_A_SORT = 4,
  PAIR_BYTES = 2 * sizeof(guint32),
  TRIANGLE_WORDS = 4,
  FIRST_MERGE = 1 + 2 * VKF_MERGE_SLICE, /* in the work buffer */
  /* What one submission may do: steps in all, and one after another. */
  STEP_BUDGET = 1 << 20,
  MOST_STEPS = 2048,
};

typedef struct {
  VkfGpu *gpu;
  const VkfWatch *watch;
  VkfKernel *sort, *merge;
  VkfBuffer *points, *spare_points, *tallies, *corners, *twins, *work;
  guint32 count;
  guint32 starts[VKF_SORT_DIGITS]; /* of the last sort's digits */
} Job;

static guint32 groups_for(guint32 invocations) {
  return (invocations + VKF_GROUP_SIZE - 1) / VKF_GROUP_SIZE;
}

static gboolean compile(Job *self, GError **error) {
  g_autoptr(GBytes) sort = VKF_SPIRV(vkf_spirv_sort);
  g_autoptr(GBytes) merge = VKF_SPIRV(vkf_spirv_merge);
  guint32 texel_reads = (guint32)vkf_gpu_info(self->gpu)->texel_reads;
  self->sort = vkf_gpu_kernel(self->gpu, sort, &texel_reads, 1, error);
  self->merge = self->sort ? vkf_gpu_kernel(self->gpu, merge, &texel_reads, 1, error) : NULL;
  return self->merge != NULL;
}

static gboolean counting_sort(Job *self, VkfSortPush push, VkfBuffer *sorted, GError **error) {
  guint32 chunks = (self->count + VKF_SORT_CHUNK - 1) / VKF_SORT_CHUNK;
  size_t tally_bytes = (2 + (size_t)chunks) * sizeof self->starts;
  if (!vkf_buffer_reserve(self->gpu, &self->tallies, tally_bytes, error))
    return FALSE;
  vkf_gpu_zero(self->gpu, self->tallies, 0, tally_bytes);
  push.count = self->count;
  for (push.pass = VKF_SORT_COUNT; push.pass <= VKF_SORT_MOVE; push.pass++) {
    guint32 invocations =
        push.pass == VKF_SORT_COUNT || push.pass == VKF_SORT_MOVE ? chunks : VKF_SORT_DIGITS;
    vkf_gpu_dispatch(self->gpu, &(VkfDispatch){.kernel = self->sort,
                                               .buffers = {self->points, sorted, self->tallies},
                                               .push = &push,
                                               .push_size = sizeof push,
                                               .groups = groups_for(invocations)});
  }
  const void *starts = vkf_gpu_download(self->gpu, self->tallies, 0, sizeof self->starts, error);
  if (!starts)
    return FALSE;
  memcpy(self->starts, starts, sizeof self->starts);
  return vkf_watch_report(self->watch, &phase, 0, error);
}

static gboolean reorder_points(Job *self, VkfSortPush push, GError **error) {
  VkfBuffer *sorted = self->spare_points;
  if (!counting_sort(self, push, sorted, error))
    return FALSE;
  self->spare_points = self->points;
  self->points = sorted;
  return TRUE;
}

static gboolean sort_points(Job *self, VkfPoints points, GError **error) {
  size_t size = points.count * sizeof(VkfVertex);
  if (!vkf_buffer_reserve(self->gpu, &self->points, size, error) ||
      !vkf_buffer_reserve(self->gpu, &self->spare_points, size, error) ||
      !vkf_gpu_upload(self->gpu, self->points, 0, points.at, size, error))
    return FALSE;
  gint32 used_bits = 0;
  for (guint i = 0; i < points.count; i++)
    used_bits |= points.at[i].x | points.at[i].y;
  for (guint32 shift = 0; used_bits >> shift; shift += BITS_A_SORT)
    if (!reorder_points(self, (VkfSortPush){.key = VKF_SORT_BY_PLACE, .shift = shift}, error))
      return FALSE;
  if (!reorder_points(self, (VkfSortPush){.key = VKF_SORT_BY_REPETITION}, error))
    return FALSE;
  self->count = self->starts[1];
  g_clear_pointer(&self->spare_points, vkf_buffer_free);
  return vkf_buffer_reserve(self->gpu, &self->work, (FIRST_MERGE + 2 * (size_t)self->count) * PAIR_BYTES,
                            error) &&
         counting_sort(self, (VkfSortPush){.key = VKF_SORT_BY_CUT, .first_out = FIRST_MERGE}, self->work,
                       error);
}

static gboolean merge_slice(Job *self, VkfMergePush push, GError **error) {
  VkfDispatch dispatch = {.kernel = self->merge,
                          .buffers = {self->points, self->corners, self->twins, self->work},
                          .push = &push,
                          .push_size = sizeof push,
                          .groups = groups_for(push.merges)};
  double progress = (double)(push.first_merge - FIRST_MERGE) / self->count;
  for (guint32 unfinished = push.merges; unfinished > 0; push.resume = TRUE) {
    push.steps = MIN(STEP_BUDGET / unfinished, MOST_STEPS);
    vkf_gpu_zero(self->gpu, self->work, 0, sizeof unfinished);
    vkf_gpu_dispatch(self->gpu, &dispatch);
    const guint32 *counter = vkf_gpu_download(self->gpu, self->work, 0, sizeof *counter, error);
    if (!counter || !vkf_watch_report(self->watch, &phase, progress, error))
      return FALSE;
    unfinished = *counter;
  }
  return TRUE;
}

static guint32 triangle_slots(const Job *self) {
  return 2 * self->count - 2;
}

static size_t triangle_bytes(const Job *self) {
  return (size_t)triangle_slots(self) * TRIANGLE_WORDS * sizeof(guint32);
}

static gboolean merge_regions(Job *self, GError **error) {
  if (!vkf_buffer_reserve(self->gpu, &self->corners, triangle_bytes(self), error) ||
      !vkf_buffer_reserve(self->gpu, &self->twins, triangle_bytes(self), error))
    return FALSE;
  VkfMergePush push = {.first_region = FIRST_MERGE + self->count};
  vkf_gpu_zero(self->gpu, self->work, (size_t)push.first_region * PAIR_BYTES,
               (size_t)self->count * PAIR_BYTES);
  for (guint32 cut = 0; cut < 2 * COORDINATE_BITS; cut++)
    for (guint32 first = self->starts[cut]; first < self->starts[cut + 1]; first += push.merges) {
      push.first_merge = FIRST_MERGE + first;
      push.merges = MIN(self->starts[cut + 1] - first, VKF_MERGE_SLICE);
      push.cuts_y = cut % 2;
      if (!merge_slice(self, push, error))
        return FALSE;
    }
  return TRUE;
}

/* Leaves out the triangles outside the hull. */
static VkfMesh *read_mesh(const Job *self, GError **error) {
  g_autoptr(VkfMesh) mesh = g_new0(VkfMesh, 1);
  const void *points = vkf_gpu_download(self->gpu, self->points, 0, self->count * sizeof(VkfVertex), error);
  mesh->vertices = points ? VKF_ALLOCATE(VkfVertex, self->count, _("the triangles"), error) : NULL;
  if (!mesh->vertices)
    return NULL;
  memcpy(mesh->vertices, points, self->count * sizeof(VkfVertex));
  mesh->vertex_count = self->count;

  const guint32 *corners = vkf_gpu_download(self->gpu, self->corners, 0, triangle_bytes(self), error);
  if (!corners)
    return NULL;
  guint32 slots = triangle_slots(self);
  g_autofree guint32 *numbers = VKF_ALLOCATE(guint32, slots, _("the triangles"), error);
  mesh->triangles = numbers ? VKF_ALLOCATE(VkfTriangle, slots, _("the triangles"), error) : NULL;
  if (!mesh->triangles)
    return NULL;
  for (guint32 slot = 0; slot < slots; slot++, corners += TRIANGLE_WORDS) {
    memcpy(mesh->triangles[mesh->triangle_count].corners, corners, sizeof mesh->triangles->corners);
    gboolean outer = corners[0] == VKF_OUTSIDE || corners[1] == VKF_OUTSIDE || corners[2] == VKF_OUTSIDE;
    numbers[slot] = outer ? VKF_NO_NEIGHBOR : mesh->triangle_count++;
  }

  const guint32 *twins = vkf_gpu_download(self->gpu, self->twins, 0, triangle_bytes(self), error);
  if (!twins)
    return NULL;
  for (guint32 slot = 0; slot < slots; slot++, twins += TRIANGLE_WORDS)
    for (int i = 0; i < 3 && numbers[slot] != VKF_NO_NEIGHBOR; i++)
      mesh->triangles[numbers[slot]].neighbors[i] = numbers[twins[i] / TRIANGLE_WORDS];
  return g_steal_pointer(&mesh);
}

static VkfMesh *triangulate(VkfGpu *gpu, VkfPoints points, VkfDelaunayStats *stats, const VkfWatch *watch,
                            GError **error) {
  Job job = {.gpu = gpu, .watch = watch, .count = points.count};
  *stats = (VkfDelaunayStats){gpu};
  gboolean ok = compile(&job, error);
  double clock = vkf_now();
  ok = ok && sort_points(&job, points, error);
  stats->sort = vkf_lap(&clock);
  ok = ok && merge_regions(&job, error);
  stats->merge = vkf_lap(&clock);
  VkfMesh *mesh = ok ? read_mesh(&job, error) : NULL;
  stats->readback = vkf_lap(&clock);

  vkf_gpu_discard(gpu);
  vkf_kernel_release(job.sort);
  vkf_kernel_release(job.merge);
  VkfBuffer *buffers[] = {job.points, job.spare_points, job.tallies, job.corners, job.twins, job.work};
  for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
    vkf_buffer_free(buffers[i]);
  return mesh;
}

VkfMesh *vkf_delaunay(GPtrArray *gpus, VkfPoints points, VkfDelaunayStats *stats, const VkfWatch *watch,
                      GError **error) {
  g_assert(points.count <= VKF_MAX_POINTS + 4);
  for (guint i = 0;; i++) {
    GError *failure = NULL;
    VkfMesh *mesh = triangulate(gpus->pdata[i], points, stats, watch, &failure);
    if (!vkf_gpus_pass_on(gpus, i, failure, error))
      return mesh;
  }
}
