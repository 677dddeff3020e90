---
# The order of common Slurm roles: munge is restarted only at the end, after slurmd has had to start.
- name: Set up a compute node
  hosts: node
  gather_facts: false
  tasks:
    - name: Install munge
      ansible.builtin.package:
        name: munge

    - name: Start munge
      ansible.builtin.service:
        name: munge
        state: started

    - name: Copy the key
      ansible.builtin.copy:
        src: "{{ key }}"
        dest: /etc/munge/munge.key
        owner: munge
        mode: "0400"
      notify: Restart munge

    - name: Apply the role
      ansible.builtin.include_role:
        name: slurmd_wait_ready.node.slurmd

    - name: Start slurmd
      ansible.builtin.service:
        name: slurmd
        state: started
  handlers:
    - name: Restart munge
      ansible.builtin.service:
        name: munge
        state: restarted
