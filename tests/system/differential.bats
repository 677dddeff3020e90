#!/usr/bin/env bats
# Our readers against the programs that own the files. SEED picks other generated inputs.
# bats file_tags=every-suite

load common

# Static, so that one build runs on every suite.
setup_file() {
    local lib=$BATS_TEST_DIRNAME/../../lib
    cc -static -D_GNU_SOURCE -I"$lib" -o "$BATS_FILE_TMPDIR/dump" "$BATS_TEST_DIRNAME/differential/dump.c" \
        "$lib"/base/{arena,clock,file,path,step,text,watch,worker}.c \
        "$lib"/slurm/{conf-syntax,config,endpoints,gres,hostlist,nodes,options,release,service}.c \
        "$lib"/systemd/{drop-ins,environment,specifiers,syntax,unit}.c -lresolv -pthread
}

compare() {
    LAB_STOCK=1 cluster
    local_config
    disable_unit "$NODE" slurmd
    cp "$BATS_FILE_TMPDIR/dump" "$BATS_TEST_DIRNAME/differential/compare" "$NODE/usr/bin/"
    lab boot node
    lab on node timeout 300 compare "$1" "${SEED:-1}"
}

@test "host lists expand as in scontrol show hostnames" { compare hostlist; }
@test "slurm.conf reads as in scontrol show config" { compare config; }
@test "gres.conf names the devices that slurmd -G does" { compare gres; }
@test "units and drop-ins read as in systemctl show" { compare unit; }
@test "arguments and environment are those that a service gets" { compare launch; }
