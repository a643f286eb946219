engine_sources += files(
  'coloring.c',
  'compile.c',
  'lead.c',
  'levels.c',
  'scene.c',
  'stops.c',
  'trap-picture.c',
  'view.c',
)
