#!/usr/bin/env bats
# The routes of docs/install.md, each from a git URL to a node that runs a job, away from the checkout.

load common
load packaging

setup_file() {
    ((EUID == 0)) || return 0
    local systemd=systemd-dev
    [[ $SUITE != @(bullseye|bookworm) ]] || systemd=systemd
    lab layer "$SUITE" packaging git build-essential debhelper rpm meson pkg-config "$systemd" \
        libsystemd-dev libmunge-dev libjson-c-dev nettle-dev libcurl4-openssl-dev
}

# repository ROOT: the working tree as one commit at file:///srv/project.git
repository() {
    local git=(git --git-dir="$1/srv/project.git" -c user.name=lab -c user.email=lab@example.org)
    cd "$BATS_TEST_DIRNAME/../.." || return
    git init --quiet --bare "$1/srv/project.git"
    "${git[@]}" --work-tree=. add --all
    "${git[@]}" --work-tree=. commit --quiet --message=Snapshot
}

# A booted cluster without the package, whose node has compilers and a clone in /root/src.
build_cluster() {
    LAB_STOCK=1 LAB_LAYER=packaging cluster
    configless
    disable_unit "$NODE" slurmd
    repository "$NODE"
    boot
    lab on node git clone --quiet file:///srv/project.git /root/src
}

boots_and_serves() {
    lab halt node
    enable_unit "$NODE" slurmd
    lab boot node
    serves 15
    is_gated
    verified
}

@test "release: its Debian package is clean, and boots a node" {
    local dist=$BATS_TEST_TMPDIR/dist
    build_cluster
    lab on node /root/src/scripts/release
    cp -r "$NODE/root/src/dist" "$dist"
    cd "$dist"
    sha256sum --check SHA256SUMS
    diff <(printf '%s\n' slurmd-* | sort) <(awk '{ print $2 }' SHA256SUMS | sort)
    ls ./*.src.rpm

    # A node that has no compilers, and has never seen the source.
    LAB_STOCK=1 cluster
    configless
    cp slurmd-wait-ready_*.deb "$NODE/root/"
    chroot "$NODE" sh -c 'dpkg --install /root/*.deb'
    boot
    serves
    is_gated
    verified

    tar -xf ./*.tar.gz
    dpkg-source --build slurmd-wait-ready-*/
    lintian --allow-root --display-info --fail-on error,warning,info \
        --suppress-tags out-of-date-standards-version slurmd-wait-ready_*.deb ./*.dsc
}

@test "release: its RPM is clean, and boots a node" {
    [[ $SUITE != bullseye ]] || skip "its systemd does not look below /usr/lib, as that of EL does"
    build_cluster

    # As on EL, the programs are stripped and the man pages compressed. Debian 12's brp-compress is broken.
    printf '%s\n' '%debug_package %{nil}' '%build_ldflags -s' \
        '%__spec_install_post gzip -9n %{buildroot}%{_mandir}/man?/*' >"$NODE/root/.rpmmacros"
    lab on node HOME=/root /root/src/scripts/release rpm srpm
    rpmlint --strict --ignore-unused-rpmlintrc --rpmlintrc "$BATS_TEST_DIRNAME/packaging-rpmlintrc" \
        "$NODE"/root/src/dist/*.rpm
    cp "$NODE"/root/src/dist/*."$(uname -m)".rpm "$NODE/root/slurmd-wait-ready.rpm"

    # Debian's packages are not in rpm's database, hence --nodeps.
    lab on node rpm --install --nodeps /root/slurmd-wait-ready.rpm
    is_gated
    boots_and_serves

    start_long_job
    untouched_by 'rpm --reinstall --nodeps /root/slurmd-wait-ready.rpm'
    is_gated
    untouched_by 'rpm --erase slurmd-wait-ready'
    is_stock
    [[ -z $(our_files) ]] || fail "left behind: $(our_files)"
    job_finishes
}

@test "source: an installation from a git URL boots a node" {
    build_cluster
    lab on node 'cd /root/src && meson setup build --prefix=/opt/site --buildtype=plain -Dtests=disabled &&
        DESTDIR=/root/stage meson install -C build'
    [[ -z $(our_files) ]] || fail "installed outside DESTDIR: $(our_files)"
    cmp "$NODE"/root/{src/data,stage/etc}/slurmd-wait-ready.conf

    printf '[Wait]\nPath=/srv/project.git\n' >"$NODE/etc/slurmd-wait-ready.conf"
    lab on node 'cd /root/src && meson install -C build && systemctl daemon-reload'
    unit ExecStartPre | grep -q path=/opt/site/bin/slurmd-wait-ready
    ln -s /opt/site/bin/slurmd-wait-ready "$NODE/usr/bin/"
    mv "$NODE"/root/{src,away}
    boots_and_serves
    lab on node slurmd-wait-ready check | grep -q '/srv/project.git exists' || fail "the site's settings are lost"

    mv "$NODE"/root/{away,src}
    rm "$NODE/usr/bin/slurmd-wait-ready"
    untouched_by 'ninja -C /root/src/build uninstall && systemctl daemon-reload'
    is_stock
    [[ $(our_files) == 'slurmd-wait-ready.conf slurmd-wait-ready.conf.d' ]] || fail "left behind: $(our_files)"
}
