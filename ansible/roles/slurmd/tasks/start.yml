---
# A blocking start would fail with systemd's words, at TimeoutSec= or never. The wait below has the cause.
- name: Start {{ slurmd_wait_ready_unit }}
  ansible.builtin.systemd:
    name: "{{ slurmd_wait_ready_unit_name }}"
    state: started
    no_block: true
  register: slurmd_wait_ready_start
  failed_when: false

- name: Learn the outcome
  when: not ansible_check_mode
  vars:
    slurmd_wait_ready_report: "{{ slurmd_wait_ready_wait.stdout | default('{}', true) | from_json }}"
    slurmd_wait_ready_finding: >-
      {{ '%(message)s. %(remedy)s [%(cause)s]' % slurmd_wait_ready_report if slurmd_wait_ready_report
         else slurmd_wait_ready_wait.stderr | default(slurmd_wait_ready_wait.msg, true) }}
  block:
    # When systemd has refused the start, there is nothing to wait for.
    - name: Wait for the registration
      ansible.builtin.command:
        argv:
          - slurmd-wait-ready
          - wait
          - --registered
          - --json
          - --unit={{ slurmd_wait_ready_unit_name }}
          - --timeout={{ 0 if 'msg' in slurmd_wait_ready_start else slurmd_wait_ready_timeout }}
      register: slurmd_wait_ready_wait
      changed_when: false
      failed_when: false

    - name: Fail with the cause and the remedy
      ansible.builtin.fail:
        msg: "{{ slurmd_wait_ready_finding }}"
      when: slurmd_wait_ready_wait.rc | default(1) != 0

    - name: Show the warning
      ansible.builtin.debug:
        msg: "{{ slurmd_wait_ready_finding }}"
      when: slurmd_wait_ready_report.cause is truthy
