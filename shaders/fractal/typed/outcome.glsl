// What the compiler's code gives for one step, in numbers of the type NUMBER.

struct OUTCOME {
  NUMBER next[VARIABLES], offsets[VARIABLES]; // the offsets only in the deep kernel
  NUMBER point;
  bool holds;
  NUMBER slopes[VARIABLES * COLUMNS];
  NUMBER subjects[GAUGES], bounds[GAUGES], subject_slopes[GAUGES * COLUMNS];
  bool gauge_holds[GAUGES];
};

Map map_from(NUMBER slopes[VARIABLES * COLUMNS]) {
  Map map;
  map.state_exponent = map.pixel_exponent = VKF_ZERO_EXPONENT;
  EACH_VARIABLE(v, {
    EACH_COLUMN(i, if (i < COLUMNS - 2) map.state_exponent = max(map.state_exponent, EXPONENT(slopes[v * COLUMNS + i]));)
    map.pixel_exponent = max(map.pixel_exponent, max(EXPONENT(slopes[v * COLUMNS + COLUMNS - 2]), EXPONENT(slopes[v * COLUMNS + COLUMNS - 1])));
  })
  EACH_VARIABLE(v, {
    EACH_VARIABLE(by, map.by_state[v * VARIABLES + by] = vec4(AT_EXPONENT(slopes[v * COLUMNS + 2 * by], map.state_exponent),
                                                              AT_EXPONENT(slopes[v * COLUMNS + 2 * by + 1], map.state_exponent));)
    map.by_pixel[v] = vec4(AT_EXPONENT(slopes[v * COLUMNS + COLUMNS - 2], map.pixel_exponent),
                           AT_EXPONENT(slopes[v * COLUMNS + COLUMNS - 1], map.pixel_exponent));
  })
  return map;
}

Trail start_trail(OUTCOME start) {
  Trail trail;
  EACH_VARIABLE(v, trail.du.parts[v] = trail.dv.parts[v] = vec2(0);)
  trail.du.exponent = trail.dv.exponent = VKF_ZERO_EXPONENT;
  trail = carry_slopes(trail, map_from(start.slopes), params.shape);
  trail.measure = visit(first_measure(), NARROW(start.point));
  trail.gauges = vec4(squared(NARROW(start.point)));
  return trail;
}

// Through a step after which the orbit goes on.
Trail extend_trail(Trail trail, OUTCOME outcome, Map map) {
  trail = carry_slopes(trail, map, params.shape);
  if (VISITS)
    trail.measure = visit(trail.measure, NARROW(outcome.point));
  EACH_GAUGE(g, trail.gauges[g] = squared(NARROW(outcome.subjects[g]));)
  return trail;
}

// Through the step at which it stops. The first gauge that fails is the one that counts.
Ending end_trail(Trail trail, OUTCOME outcome) {
  NUMBER subject, bound, slopes[VARIABLES * COLUMNS];
  float before;
  bool all_hold = true;
  EACH_GAUGE(g, {
    if (all_hold) {
      subject = outcome.subjects[g];
      bound = outcome.bounds[g];
      before = trail.gauges[g];
      EACH_VARIABLE(v, EACH_COLUMN(i, slopes[v * COLUMNS + i] = outcome.subject_slopes[g * COLUMNS + i];))
    }
    all_hold = all(bvec2(all_hold, outcome.gauge_holds[g]));
  })
  Trail last = carry_slopes(trail, map_from(slopes), params.shape);
  return Ending(WIDEN(subject), WIDEN(bound), before, Wide(last.du.parts[0], last.du.exponent),
                Wide(last.dv.parts[0], last.dv.exponent), NARROW(outcome.point), NARROW(outcome.next[0]));
}
