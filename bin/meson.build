command_sources = files(
  'announce.c', 'daemons.c', 'events.c', 'memory.c', 'munged.c', 'node.c', 'pace.c', 'pass.c',
  'pending-mount.c', 'policy.c', 'print-json.c', 'print-prometheus.c', 'print.c', 'repair.c', 'report.c',
  'start.c', 'survey.c', 'tracker.c', 'verb-check.c', 'verb-condition.c', 'verb-confirm.c', 'verb-exec.c',
  'verb-explain.c', 'verb-gate.c', 'verb-ready.c', 'verb-stopped.c', 'verb-validate.c', 'verb-wait.c',
  'verb-watch.c', 'waiter.c', 'checks/address.c', 'checks/auth.c', 'checks/command.c', 'checks/config.c',
  'checks/controller.c', 'checks/devices.c', 'checks/directories.c', 'checks/duplicates.c',
  'checks/gates.c', 'checks/interface.c', 'checks/last-start.c', 'checks/mount.c', 'checks/munge.c',
  'checks/name.c', 'checks/network.c', 'checks/nss.c', 'checks/path-failure.c', 'checks/path.c',
  'checks/port.c', 'checks/program.c', 'checks/registration.c', 'checks/settings.c', 'checks/slurmd.c',
  'checks/slurmdbd.c', 'checks/spool.c', 'checks/type.c', 'checks/unit.c', 'checks/url.c', 'checks/user.c',
  'checks/verdict.c',
)
command = executable('slurmd-wait-ready', 'main.c', command_sources,
  include_directories: includes,
  link_with: library,
  dependencies: libraries,
  install: true)
