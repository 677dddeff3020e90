project('slurmd-wait-ready', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.56',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
flags = ['-D_GNU_SOURCE'] + cc.get_supported_arguments(
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wshadow', '-Wformat=2', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wundef', '-Wvla', '-Wimplicit-fallthrough', '-Wno-format-nonliteral')
add_project_arguments(flags, language: 'c')

systemd = dependency('systemd')
libsystemd = dependency('libsystemd', version: '>= 239')
libraries = [
  libsystemd,
  cc.find_library('munge', has_headers: 'munge.h'),
  cc.find_library('resolv'),
  cc.find_library('dl'),
  dependency('json-c', version: '>= 0.13'),
  dependency('nettle', version: '>= 3.4'),
  dependency('libcurl').partial_dependency(compile_args: true, includes: true),
]

prefix = get_option('prefix')

# Whatever the prefix, these files must go where systemd looks.
directories = {}
foreach name, variable : {
  'generatordir': 'systemdsystemgeneratordir',
  'unitdir': 'systemdsystemunitdir',
  'catalogdir': 'catalogdir',
}
  directory = get_option(name)
  if directory == ''
    directory = systemd.get_variable(pkgconfig: variable)
  endif
  directories += {name: prefix / directory}
endforeach

paths = {
  'COMMAND_PATH': prefix / get_option('bindir') / 'slurmd-wait-ready',
  'GENERATOR_PATH': directories['generatordir'] / 'slurmd-wait-ready-generator',
  'RUNTIME_DIRECTORY': '/run/slurmd-wait-ready',
  'WATCHER_PREFIX': 'slurmd-wait-ready-watch@',
  'PROJECT_VERSION': meson.project_version(),
}
quoted = configuration_data()
foreach name, value : paths
  quoted.set_quoted(name, value)
endforeach
configure_file(output: 'build-config.h', configuration: quoted)

includes = include_directories('.', 'lib')
subdir('lib')
subdir('generators')
subdir('bin')
subdir('units')
subdir('data')
subdir('man')
subdir('tests')

# The man pages refer to it.
install_data('docs/causes.md', install_dir: get_option('datadir') / 'doc' / meson.project_name())
