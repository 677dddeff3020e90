# From the library's objects and not its dependencies: the generator links libc only.
generator = executable('slurmd-wait-ready-generator', 'main.c', 'plan.c',
  include_directories: includes,
  objects: library.extract_objects(generator_sources),
  install: true,
  install_dir: directories['generatordir'])
