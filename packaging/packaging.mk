# The man page, installing, the source tarball and the Debian package.

OUT ?= $(BUILD)
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/levi
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
FISHDIR ?= $(PREFIX)/share/fish/vendor_completions.d
UNITDIR ?= $(PREFIX)/share/systemd/user

all interop: $(BUILD)/levi.1

$(BUILD)/levi.1: packaging/levi.1.in $(BUILD)/levi
	$(call step,write $@) $(BUILD)/levi __roff >$@.commands && \
	    sed -e 's/@VERSION@/$(VERSION)/' -e '/@COMMANDS@/{r $@.commands' -e 'd;}' $< >$@

# $(call each_file,FUNCTION) calls it with the mode, source, folder and name of each installed file.
define each_file
$(call $(1),755,$(BUILD)/levi,$(BINDIR),levi)
$(call $(1),644,$(BUILD)/levi.1,$(MANDIR)/man1,levi.1)
$(call $(1),644,packaging/completions/levi.bash,$(BASHDIR),levi)
$(call $(1),644,packaging/completions/levi.zsh,$(ZSHDIR),_levi)
$(call $(1),644,packaging/completions/levi.fish,$(FISHDIR),levi.fish)
$(call $(1),644,packaging/levi.service.in,$(UNITDIR),levi.service)
$(foreach page,README.md CHANGELOG.md LICENSE $(wildcard docs/*.md docs/images/*),
$(call $(1),644,$(page),$(DOCDIR)/$(dir $(page)),$(notdir $(page))))
endef
# `install -d` would change the mode of a folder that is already there.
put = @umask 022 && mkdir -p '$(DESTDIR)$(3)' && install -m $(1) $(2) '$(DESTDIR)$(3)/$(4)'
take = @rm -f '$(DESTDIR)$(3)/$(4)'

install: $(BUILD)/levi $(BUILD)/levi.1
	@{ umask 022 && mkdir -p '$(DESTDIR)$(BINDIR)' 2>/dev/null && test -w '$(DESTDIR)$(BINDIR)'; } || \
	    { echo 'Cannot write $(DESTDIR)$(BINDIR). Use sudo, or: make install PREFIX=~/.local' >&2; exit 1; }
	$(call each_file,put)
	@sed 's|@BINDIR@|$(BINDIR)|' packaging/levi.service.in >'$(DESTDIR)$(UNITDIR)/levi.service'
	$(call step,installed $(DESTDIR)$(BINDIR)/levi) :

uninstall:
	$(call each_file,take)
	@for folder in docs/images docs ''; do rmdir '$(DESTDIR)$(DOCDIR)'/$$folder 2>/dev/null || :; done

# The last commit, with its time on every file.
TARBALL = $(OUT)/levi-$(VERSION).tar
dist:
	@test -e .git || { echo 'make dist needs a git clone.' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'Uncommitted changes are left out of the tarball.' >&2
	@mkdir -p '$(OUT)'
	$(call step,write $(TARBALL).gz) git -c tar.umask=022 -c core.autocrlf=false archive \
	    --prefix=levi-$(VERSION)/ -o '$(TARBALL)' HEAD && gzip -9nf '$(TARBALL)'

STAGE = $(OUT)/levi-$(VERSION).stage
deb: $(BUILD)/levi $(BUILD)/levi.1 | packages
	@rm -rf '$(STAGE)'
	@$(MAKE) -s $(^:%=-o %) install DESTDIR='$(STAGE)/debian/levi' PREFIX=/usr \
	    ZSHDIR=/usr/share/zsh/vendor-completions UNITDIR=/usr/lib/systemd/user
	@CC='$(CC)' packaging/deb.sh $(VERSION) '$(STAGE)' '$(OUT)' $(LIBRARIES)
	@rm -rf '$(STAGE)'

.PHONY: install uninstall dist deb
