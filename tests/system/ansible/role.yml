---
- name: Apply the role
  hosts: node
  gather_facts: false
  roles:
    - slurmd_wait_ready.node.slurmd
