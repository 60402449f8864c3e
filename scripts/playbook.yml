# Runs a suite on every host of an inventory, and collects one directory of results per host.
#
#   ansible-playbook -i INVENTORY scripts/playbook.yml [-e suite=syscalls]
#   syscost report results/*/ -o report.html
#
# suite       patterns for 'syscost run' (default core): -e 'suite="core entry"'
# options     more options for it: -e 'options="--copies 1,all"'
# runs        results for each host (default 1)
# results     where to collect them (default results). Playing again adds files, so a host that has
#             booted another kernel needs another directory
# program     what to copy (default: syscost-static, from build/ or as installed)
# remote_dir  where to put it (default /var/tmp), which must allow execution
#
# Relative paths start where ansible-playbook was started. Results are labelled with the inventory's
# name for the host. If a benchmark fails, its result is still fetched, and then the play fails.
- name: Measure with syscost
  hosts: all
  gather_facts: false
  vars:
    start: "{{ lookup('env', 'PWD') }}"
    # In a checkout the program is in build/; installed, this file is in share/syscost/.
    program_path: "{{ [start, program] | path_join if program is defined else
      lookup('first_found', [playbook_dir + '/../build/syscost-static',
      playbook_dir + '/../../bin/syscost-static']) }}"
    collected: "{{ [start, results | default('results'), inventory_hostname] | path_join }}"
    words: "{{ suite | default('core') }} {{ options | default('') }}"

  tasks:
    - name: Make a private directory
      ansible.builtin.tempfile:
        state: directory
        path: "{{ remote_dir | default('/var/tmp') }}"
        prefix: syscost-playbook.
      register: work

    - name: Measure, collect and clean up
      block:
        - name: Copy the static program
          ansible.builtin.copy:
            src: "{{ program_path }}"
            dest: "{{ work.path }}/syscost"
            mode: "0700"

        # Status 1 means that some row failed; the rest of that result is still worth having.
        - name: Run the suite
          ansible.builtin.command:
            cmd: ./syscost run --label {{ inventory_hostname | quote }} -o {{ item }}.json {{ words }}
            chdir: "{{ work.path }}"
          loop: "{{ range(1, runs | default(1) | int + 1) | list }}"
          register: measured
          failed_when: measured.rc not in [0, 1]

      always:
        - name: Find the results
          ansible.builtin.find:
            paths: "{{ work.path }}"
            patterns: "*.json"
          register: found

        # The names are new each time, so that playing again after a reboot adds to the directory.
        - name: Collect the results
          ansible.builtin.fetch:
            src: "{{ item }}"
            dest: "{{ collected }}/{{ now(utc=true, fmt='%Y%m%dT%H%M%SZ') }}-{{ item | basename }}"
            flat: true
          loop: "{{ found.files | map(attribute='path') | sort }}"

        - name: Remove the private directory
          ansible.builtin.file:
            path: "{{ work.path }}"
            state: absent

    - name: Report failures
      ansible.builtin.fail:
        msg: "{{ measured.results | selectattr('rc') | map(attribute='stderr') | unique | join('\n') }}"
      when: measured.results | selectattr('rc') | list | length > 0
