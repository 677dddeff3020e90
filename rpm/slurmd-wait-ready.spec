# For EL 8, 9 and 10 and Fedora. It uses only rpm's own macros, so that it can be tested on Debian too.
%global systemd_dir %{_prefix}/lib/systemd

Name:           slurmd-wait-ready
Version:        0.1.0
Release:        1%{?dist}
Summary:        Start slurmd when it can work, and say why when it cannot
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  meson >= 0.56
BuildRequires:  munge-devel
BuildRequires:  pkgconfig(json-c) >= 0.13
BuildRequires:  pkgconfig(libcurl)
BuildRequires:  pkgconfig(libsystemd) >= 239
BuildRequires:  pkgconfig(nettle) >= 3.4
BuildRequires:  pkgconfig(systemd)
Suggests:       libcurl

%description
A systemd generator and one command for Slurm compute and login nodes. With no
configuration, it holds slurmd until munge and the controller accept the node,
keeps systemd's view of it true, finds duplicates, starts it once a fault has
cleared, and names the cause of a fault in one line.

It works with Slurm from any package or from source, and so requires none.
libcurl is needed only for gates that wait for a URL.

%prep
%setup -q

%build
%set_build_flags
meson setup build --buildtype=plain --prefix=%{_prefix} -Db_pie=true -Dtests=disabled \
    -Dgeneratordir=%{systemd_dir}/system-generators \
    -Dunitdir=%{systemd_dir}/system \
    -Dcatalogdir=%{systemd_dir}/catalog
meson compile -C build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} meson install -C build --no-rebuild
install -p -m 644 NEWS.md docs/*.md %{buildroot}%{_datadir}/doc/%{name}/

%post
# The reload runs the generator. A running slurmd and a waiting watcher are left as they are.
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
fi

%preun
if [ "$1" -eq 0 ] && [ -d /run/systemd/system ]; then
    systemctl stop 'slurmd-wait-ready-watch@*.service' || :
fi

%postun
# The reload drops the generated drop-ins, which name a command that is now gone.
if [ "$1" -eq 0 ] && [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
fi

%files
%license LICENSE
%doc %{_datadir}/doc/%{name}/
%config(noreplace) %{_sysconfdir}/%{name}.conf
%dir %{_sysconfdir}/%{name}.conf.d
%{_bindir}/%{name}
%{systemd_dir}/system-generators/%{name}-generator
%{systemd_dir}/system/%{name}-watch@.service
%{systemd_dir}/catalog/%{name}.catalog
%dir %{_datadir}/bash-completion
%dir %{_datadir}/bash-completion/completions
%{_datadir}/bash-completion/completions/%{name}
%{_mandir}/man5/%{name}.conf.5*
%{_mandir}/man8/%{name}.8*
%{_mandir}/man8/%{name}-generator.8*

%changelog
* Sat Jan 02 2027 The slurmd-wait-ready authors <maintainers@slurmd-wait-ready.example> - 0.1.0-1
- First release.
