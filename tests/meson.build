# None of these needs root. The system tests, which do, are run by scripts/test.
cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

tested = declare_dependency(include_directories: includes, link_with: library, dependencies: libraries)
environment = {
  'BUILD_DIR': meson.project_build_root(),
  'COMMAND_PATH': paths['COMMAND_PATH'],
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

support = static_library('test-support', 'unit/test.c', dependencies: [tested, cmocka])
foreach name : ['config', 'environment', 'hostlist', 'k12', 'limits', 'mounts', 'options', 'reply', 'settings',
                'syntax', 'text', 'worker']
  program = executable('test-' + name, 'unit' / name + '.c',
    c_args: get_option('b_sanitize').contains('address') ? ['-DSANITIZED'] : [],
    link_with: support,
    dependencies: [tested, cmocka])
  test(name, program, suite: 'unit', env: environment, timeout: 300)
endforeach

replay = static_library('replay', 'fuzz/entry.c', 'fuzz/replay.c', '../generators/plan.c', dependencies: tested)
foreach name : ['config', 'environment', 'hostlist', 'reply', 'settings', 'unit']
  program = executable('replay-' + name, 'fuzz' / name + '.c', link_with: replay, dependencies: tested)
  test(name, program, args: meson.current_source_dir() / 'fuzz/corpus' / name, suite: 'fuzz', env: environment)
endforeach

test('fixtures', find_program('generator/run'), suite: 'generator', depends: generator, env: environment,
  timeout: 300)

bats = find_program('bats', version: '>= 1.4', required: get_option('tests'))
if bats.found()
  test('bats', bats, args: meson.current_source_dir() / 'cli', suite: 'cli', depends: [command, generator],
    env: environment, timeout: 300)
endif
