cause_sources = files(
  'base/arena.c', 'base/text.c', 'policy/cause.c', 'slurm/k12.c',
)
generator_sources = cause_sources + files(
  'base/clock.c', 'base/file.c', 'base/path.c', 'base/process.c', 'base/step.c', 'base/watch.c',
  'base/worker.c', 'policy/settings.c', 'slurm/munge-unit.c', 'slurm/options.c', 'slurm/service.c',
  'systemd/drop-ins.c', 'systemd/specifiers.c', 'systemd/syntax.c', 'systemd/unit.c',
)
library_sources = generator_sources + files(
  'base/address.c', 'base/hung.c', 'base/listeners.c', 'base/mounts.c', 'base/scan.c', 'base/spawn.c',
  'base/user.c', 'slurm/conf-syntax.c', 'slurm/config.c', 'slurm/credential.c', 'slurm/endpoints.c',
  'slurm/exchange.c', 'slurm/gres.c', 'slurm/hostlist.c', 'slurm/nodes.c', 'slurm/program.c',
  'slurm/release.c', 'slurm/reply.c', 'slurm/request.c', 'slurm/token.c', 'systemd/environment.c',
  'systemd/manager.c',
)
library = static_library('wait-ready', library_sources, include_directories: includes, dependencies: libraries)
