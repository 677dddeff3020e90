configure_file(
  input: 'slurmd-wait-ready-watch@.service.in',
  output: 'slurmd-wait-ready-watch@.service',
  configuration: paths,
  install_dir: directories['unitdir'])

describe_causes = executable('describe-causes', 'describe-causes.c', cause_sources,
  c_args: '-D_GNU_SOURCE',
  include_directories: includes,
  native: true)
custom_target('catalog',
  output: 'slurmd-wait-ready.catalog',
  command: describe_causes,
  capture: true,
  install: true,
  install_dir: directories['catalogdir'])
