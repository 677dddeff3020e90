---
argument_specs:
  main:
    short_description: Install slurmd-wait-ready, and start slurmd until it is registered
    options:
      slurmd_wait_ready_state:
        description:
          - Whether the package is installed. C(latest) also upgrades it from the host's repositories.
          - C(absent) removes the role's settings too.
        choices: [present, latest, absent]
        default: present
      slurmd_wait_ready_package_file:
        description: A .deb or .rpm on the control machine. When empty, the package comes from the host's repositories.
        default: ""
      slurmd_wait_ready_settings:
        description: The keys of the [Wait] section. A list repeats its key.
        type: dict
        default: {}
      slurmd_wait_ready_service:
        description:
          - C(started) starts slurmd, waits for its registration, and otherwise fails with the cause and the remedy.
          - C(stopped) stops slurmd and any start that is pending.
        choices: [unchanged, started, stopped]
        default: unchanged
      slurmd_wait_ready_timeout:
        description: How many seconds C(started) waits.
        type: int
        default: 60
      slurmd_wait_ready_unit:
        description: The unit to start or stop, such as C(sackd) or C(slurmd@NAME).
        default: slurmd
