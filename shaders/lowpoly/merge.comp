#version 450
#extension GL_GOOGLE_include_directive : require

// Merges the Delaunay triangulations of two neighboring regions, after Guibas and Stolfi. One invocation a merge.
//
// Each hull edge has an outer triangle with the corner VKF_OUTSIDE, so n points always have 2n - 2 triangles.
// The merge between points i and i + 1 adds triangles 2i and 2i + 1, and all else that it does is a flip.
// Edge 4t + k runs from corner k of triangle t to the next, with the triangle on its left.
// "Left" and "right" are the regions before and after the cut, whichever way that runs.

#include "lowpoly/abi.h"
#include "common/buffers.glsl"

#include "lowpoly/points.glsl"
#include "lowpoly/predicates.glsl"

layout(push_constant, std430) uniform Push { VkfMergePush push; };
layout(binding = 3, std430) buffer Corners { uint corners[]; };
layout(binding = 5, std430) buffer Twins { uint twins[]; };
// The count of unfinished merges, their states, the list of merges, and the regions. A region is noted at its
// first and last point, as the distance between those and one outer edge.
layout(binding = 7, std430) buffer Work { uvec2 work[]; };

const uint ROSE = 1, AT_CUT = 2; // of a walk around a hull
const uint RIGHT_SHIFT = 2, ZIPPING = 16, DONE = 32;

uint next(uint edge) {
  return (edge & 3) == 2 ? edge - 2 : edge + 1;
}

uint previous(uint edge) {
  return (edge & 3) == 0 ? edge + 2 : edge - 1;
}

void link(uint a, uint b) {
  twins[a] = b;
  twins[b] = a;
}

// The new diagonal is the edge before `edge`, and the one before its twin.
void flip(uint edge, uint twin, uint apex, uint twin_apex) {
  uint outer = twins[previous(edge)], twin_outer = twins[previous(twin)];
  corners[edge] = twin_apex;
  corners[twin] = apex;
  link(edge, twin_outer);
  link(twin, outer);
  link(previous(edge), previous(twin));
}

bool comes_before(ivec2 a, ivec2 b) {
  ivec2 gap = push.cuts_y != 0 ? (b - a).yx : b - a;
  return gap.x > 0 || (gap.x == 0 && gap.y > 0);
}

// A walk is at the point nearest the cut when it has been going toward the cut, and would now go away.
uint walked(uint state, bool toward_cut) {
  return state | (toward_cut ? ROSE : (state & ROSE) * AT_CUT);
}

struct Side {
  bool single; // one point, and so no triangles
  uint edge;   // outer: the left one starts at the walk's point, and the right one ends there
};

uint left_vertex(uint gap, Side left) {
  return left.single ? gap : corners[left.edge];
}

uint right_vertex(uint gap, Side right) {
  return right.single ? gap + 1 : corners[next(right.edge)];
}

// One step around each hull: first to the cut, then down to the lower common tangent.
uint walk(uint gap, uint state, inout Side left, inout Side right) {
  ivec2 l = point(left_vertex(gap, left)), l_ahead = point(left.single ? gap : corners[next(left.edge)]);
  ivec2 r = point(right_vertex(gap, right)), r_ahead = point(right.single ? gap + 1 : corners[right.edge]);
  uint left_state = walked(state & 3, comes_before(l, l_ahead));
  uint right_state = walked(state >> RIGHT_SHIFT & 3, comes_before(r_ahead, r));
  bool descending = (left_state & right_state & AT_CUT) != 0;
  bool left_moves = descending ? is_right_of(l, r, l_ahead) : (left_state & AT_CUT) == 0;
  bool right_moves = descending ? is_right_of(l, r, r_ahead) : (right_state & AT_CUT) == 0;
  if (left_moves)
    left.edge = next(twins[next(left.edge)]);
  if (right_moves)
    right.edge = previous(twins[previous(right.edge)]);
  return left_moves || right_moves ? left_state | right_state << RIGHT_SHIFT : ZIPPING;
}

// Adds the tangent, with an outer triangle on each side. Returns its edge that faces the seam.
uint bridge(uint gap, Side left, Side right) {
  uint upper = 8 * gap, lower = upper + 4, l = left_vertex(gap, left), r = right_vertex(gap, right);
  uint below_left = left.single ? upper + 2 : previous(left.edge);
  uint below_right = right.single ? upper + 1 : next(right.edge);
  uint above_left = left.single ? lower + 1 : twins[below_left];
  uint above_right = right.single ? lower + 2 : twins[below_right];
  corners[upper] = corners[lower + 1] = l;
  corners[upper + 1] = corners[lower] = r;
  corners[upper + 2] = corners[lower + 2] = VKF_OUTSIDE;
  link(upper, lower);
  link(upper + 1, above_right);
  link(upper + 2, above_left);
  link(lower + 1, below_left);
  link(lower + 2, below_right);
  return upper;
}

// The next point up one side of the seam.
struct Candidate {
  uint edge, twin; // between it and the base
  uint vertex, behind;
  ivec2 place;
  Angle angle;
  bool usable, beaten; // beaten: by the point behind its edge
};

Candidate candidate(uint edge, uint vertex, ivec2 l, ivec2 r) {
  uint twin = twins[edge], behind = corners[previous(twin)];
  ivec2 place = point(vertex);
  Angle angle = angle_at(place, l, r);
  // Without a point behind, the candidate stands in, and is not inside its own circle.
  bool beaten = is_inside(angle_at(point(behind == VKF_OUTSIDE ? vertex : behind), l, r), angle);
  return Candidate(edge, twin, vertex, behind, place, angle, is_left(angle), is_left(angle) && beaten);
}

struct Base {
  uint edge;
  uint left, right;
  ivec2 l, r;
};

// One flip: removes an edge that is no longer Delaunay, or else adds the triangle on the base.
uint zip(inout Base base) {
  uint left_spoke = twins[previous(base.edge)], right_spoke = twins[next(base.edge)];
  Candidate left = candidate(previous(left_spoke), corners[previous(left_spoke)], base.l, base.r);
  Candidate right = candidate(next(right_spoke), corners[previous(right_spoke)], base.l, base.r);
  uvec4 chosen;
  if (left.beaten) {
    chosen = uvec4(left.edge, left.twin, VKF_OUTSIDE, left.behind);
  } else if (right.beaten) {
    chosen = uvec4(right.edge, right.twin, VKF_OUTSIDE, right.behind);
  } else if (right.usable && (!left.usable || is_inside(right.angle, left.angle))) {
    chosen = uvec4(next(base.edge), right_spoke, base.left, right.vertex);
    base = Base(base.edge, base.left, right.vertex, base.l, right.place);
  } else if (left.usable) {
    chosen = uvec4(previous(base.edge), left_spoke, base.right, left.vertex);
    base = Base(left.edge, left.vertex, base.right, left.place, base.r);
  } else {
    return DONE;
  }
  flip(chosen.x, chosen.y, chosen.z, chosen.w);
  return ZIPPING;
}

void main() {
  uint id = gl_GlobalInvocationID.x, saved = 1 + 2 * id;
  if (id >= push.merges || (push.resume != 0 && work[saved].x == DONE))
    return;
  uint gap = work[push.first_merge + id].x;
  uvec2 before = work[push.first_region + gap], after = work[push.first_region + gap + 1];
  Side left = Side(before.x == 0, before.y), right = Side(after.x == 0, after.y);
  uint state = (left.single ? AT_CUT : 0) | (right.single ? AT_CUT << RIGHT_SHIFT : 0);
  if (push.resume != 0) {
    state = work[saved].x;
    left.edge = work[saved + 1].x;
    right.edge = work[saved + 1].y;
  }

  // Old lavapipe keeps the results of lanes that leave a loop early only if the loop tests first.
  uint steps = 0;
  bool bridged = state == ZIPPING;
  for (; state < ZIPPING && steps < push.steps; steps++)
    state = walk(gap, state, left, right);
  if (state == ZIPPING) {
    Base base;
    base.edge = bridged ? left.edge : bridge(gap, left, right);
    base.left = corners[base.edge];
    base.right = corners[next(base.edge)];
    base.l = point(base.left);
    base.r = point(base.right);
    for (; state == ZIPPING && steps < push.steps; steps++)
      state = zip(base);
    left.edge = base.edge;
  }

  work[saved].x = state;
  if (state == DONE) {
    uvec2 region = uvec2(before.x + 1 + after.x, left.edge);
    work[push.first_region + gap - before.x] = work[push.first_region + gap + 1 + after.x] = region;
  } else {
    work[saved + 1] = uvec2(left.edge, right.edge);
    atomicAdd(work[0].x, 1);
  }
}
