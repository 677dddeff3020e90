---
- name: Check every node
  hosts: "{{ slurmd_wait_ready_hosts | default('all') }}"
  become: true
  gather_facts: false
  tasks:
    - name: Run the checks
      ansible.builtin.command:
        argv: [slurmd-wait-ready, check, --json, "--unit={{ slurmd_wait_ready_unit | default('slurmd') }}"]
      register: slurmd_wait_ready_check
      changed_when: false
      failed_when: false
      check_mode: false
      ignore_errors: true # failed_when does not cover a refusal by sudo
      ignore_unreachable: true

    - name: Group the nodes by cause # noqa: run-once
      ansible.builtin.debug:
        msg: "{{ lookup('ansible.builtin.template', 'fleet.txt.j2').splitlines() }}"
      run_once: true
