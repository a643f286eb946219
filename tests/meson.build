cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_env = environment(
  {
    'VK_INSTANCE_LAYERS': 'VK_LAYER_KHRONOS_validation',
    'VK_LAYER_SETTINGS_PATH': meson.current_source_dir(),
    'VK_ADD_LAYER_PATH': meson.current_build_dir(),
    'TSAN_OPTIONS': 'halt_on_error=1:ignore_noninstrumented_modules=1',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
    'G_DEBUG': 'fatal-criticals',
    'G_SLICE': 'always-malloc',
    'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  },
)

data_folder = '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data')
support = static_library(
  'test-support',
  'unit/postfix.c',
  'unit/support.c',
  'unit/truth.c',
  c_args: data_folder,
  dependencies: [engine, cmocka],
)

configure_file(input: 'support/fault-layer.json', output: 'fault-layer.json', copy: true)
fault_layer = shared_module(
  'fault-layer',
  'support/fault-layer.c',
  dependencies: [dependency('glib-2.0', include_type: 'system'), dependency('vulkan').partial_dependency(compile_args: true)],
)

# Compiled in every build, for the warnings and the linter.
tsan_glib = static_library('tsan-glib', 'support/tsan-glib.c', dependencies: engine_dependencies)
if get_option('b_sanitize') == 'thread'
  wraps = []
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'cond_wait_until', 'async_queue_push', 'async_queue_try_pop']
    wraps += '-Wl,--wrap=g_' + name
  endforeach
  exploring = declare_dependency(dependencies: exploring, link_whole: tsan_glib, link_args: wraps)
endif

divide_shader = custom_target(
  input: 'unit/divide.comp',
  output: 'divide.spv.h',
  depfile: 'divide.spv.h.d',
  command: [glslang_command, '--vn', 'divide_spirv'],
)

sanitized_tests = [fault_layer]
foreach name : ['scene', 'language', 'import', 'fractint', 'exactness', 'typed', 'color', 'inside', 'gradients', 'renderer', 'exploring', 'imprint', 'delaunay', 'lowpoly', 'threads', 'faults']
  program = executable(
    'test-' + name,
    'unit/test-@0@.c'.format(name),
    name == 'faults' ? divide_shader : [],
    c_args: [data_folder, posix],
    link_with: support,
    dependencies: [exploring, cmocka],
  )
  sanitized_tests += program
  suites = name in ['exactness', 'typed', 'renderer', 'color', 'inside', 'delaunay', 'faults'] ? ['unit', 'long'] : ['unit']
  test(name, program, env: test_env, depends: fault_layer, suite: suites, timeout: 900)
endforeach

spirv_val = find_program('spirv-val')
foreach module : shader_modules
  test(
    'valid-' + import('fs').name(module.full_path()),
    spirv_val,
    args: ['--target-env', 'vulkan1.0', module],
    suite: 'shaders',
  )
endforeach

# Debian's pytest-3 runs the Python that has Debian's NumPy and Pillow, whichever comes first in PATH.
pytest = find_program('pytest-3', 'pytest')
full_disk = shared_module('full-disk', 'support/full-disk.c')
test_env.set('VKF_FULL_DISK', full_disk.full_path())
radv_kernels = executable('radv-kernels', 'support/radv-kernels.c', dependencies: exploring)
test_env.set('VKF_RADV_KERNELS', radv_kernels.full_path())
test_env.set('VKF_LOWPOLY', lowpoly_cli.full_path())
test_env.set('VKF_CLI', cli.full_path())
test_env.set('PYTHONDONTWRITEBYTECODE', '1')
pytest_args = ['-q', '-p', 'no:cacheprovider']
foreach name : ['command_line', 'color', 'formulas', 'gradients', 'typed', 'hard_views', 'kalles', 'lowpoly', 'pictures', 'manual', 'movies', 'motion', 'failures', 'memory', 'gpus', 'translations']
  test(
    'cli-' + name.replace('_', '-'),
    pytest,
    args: [pytest_args, files('cli/test_@0@.py'.format(name))],
    env: test_env,
    depends: [cli, lowpoly_cli, fault_layer, full_disk, radv_kernels, shader_modules],
    suite: 'commands',
    timeout: 1200,
  )
endforeach

if plugins.keys().length() == 0 or not gegl.found()
  test('gimp-and-gegl-are-installed', find_program('false'), suite: 'gimp')
  plugins = {}
endif
foreach version, plugin : plugins
  gimp_env = test_env
  gimp_env.set('VKF_GIMP', version)
  gimp_env.set('VKF_PLUGIN', plugin.full_path())
  gimp_env.set('VKF_OPERATION', operation.full_path())
  toolkit = dependency('gtk+-' + version, include_type: 'system')
  drag_source = executable('drag-source-' + version, 'support/drag-source.c', dependencies: toolkit)
  gimp_env.set('VKF_DRAG_SOURCE', drag_source.full_path())
  modules = []
  needed = [cli, lowpoly_cli, plugin, operation, fault_layer, drag_source]
  foreach name : [
    'posters',
    'lowpoly_layer',
    'lowpoly_dialog',
    'package',
    'peers',
    'batch',
    'replace',
    'redraw',
    'artwork',
    'stored_values',
    'old_files',
    'operation',
    'gradient_editor',
    'animate',
    'dialog',
  ]
    modules += [['gimp', name]]
  endforeach
  if version == '3.0'
    gestures = shared_module('gestures', 'gimp3/gestures.c', dependencies: toolkit)
    gimp_env.set('VKF_GESTURES', gestures.full_path())
    needed += gestures
    modules += [['gimp3', 'drawables'], ['gimp3', 'gtk3']]
  endif
  foreach module : modules
    name = module[1]
    test(
      'gimp-@0@-@1@'.format(version, name.replace('_', '-')),
      pytest,
      args: [pytest_args, files(module[0] / 'test_@0@.py'.format(name))],
      env: gimp_env,
      depends: needed,
      suite: 'gimp',
      # The dialogs' tests are sensitive to a busy machine.
      is_parallel: name not in ['dialog', 'lowpoly_dialog', 'gradient_editor', 'animate'],
      timeout: 1200,
    )
  endforeach
endforeach

corpus = meson.current_build_dir() / 'corpus'
run_command('mkdir', '-p', corpus, check: true)
seeds = [meson.current_source_dir() / 'fuzz/seeds', meson.current_source_dir() / 'data/import']
foreach name : ['settings', 'formula', 'import', 'points', 'picture']
  source = 'fuzz/@0@.c'.format(name)
  if not get_option('fuzz')
    # Compiled all the same, for the warnings and the linter.
    static_library('fuzz-' + name, source, c_args: posix, dependencies: engine)
    continue
  endif
  fuzzer = executable('fuzz-' + name, source, c_args: posix, dependencies: engine, link_args: '-fsanitize=fuzzer')
  sanitized_tests += fuzzer
  test(
    'fuzz-' + name,
    fuzzer,
    # New finds go into the first folder.
    args: ['-seed=1', '-runs=10000', '-max_len=2000', corpus, seeds],
    env: test_env,
    suite: 'fuzz',
    timeout: 300,
  )
endforeach

alias_target('sanitized-tests', sanitized_tests)

executable('bench-preview', 'bench/preview.c', dependencies: exploring)
executable('bench-yardstick', 'bench/yardstick.c', override_options: ['optimization=2'])
executable('bench-complex-loop', 'bench/complex-loop.c', c_args: posix, dependencies: cc.find_library('m'), override_options: ['optimization=2'])
