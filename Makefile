VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

# The tests run programs that Go's test cache cannot see change.
# Stories spend half their time waiting, so more run at once than there are cores.
TEST = go test -count=1 -timeout 30m -parallel $(shell echo $$((2 * $$(getconf _NPROCESSORS_ONLN) + 1)))

GOLANGCI_LINT_VERSION = 2.12.2
GOLANGCI_LINT = .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
PEERS = .tools/tmux/bin/tmux .tools/zellij/bin/zellij
DIRENV = .tools/direnv/bin/direnv
MICROMAMBA := $(shell command -v micromamba)
CONDA_INSTALL = micromamba create --quiet --yes --override-channels -c conda-forge -p '$(CURDIR)/$(patsubst %/bin,%,$(@D))'

MOD = hooks/plugin/mod

.PHONY: build run test test-set-ups test-long test-peers test-planted lint lint-mod demo bench screenshot docs dist clean

build:
	$(BUILD) -o bin/parkmux ./cmd/parkmux

# Runs your claude, or the pinned one if you have none. ARGS go to parkmux.
run: build
	@if [ -z "$$PARKMUX_CLAUDE" ] && ! command -v claude >/dev/null; then \
		PARKMUX_CLAUDE=$$(go run ./cmd/rig claude) || exit; export PARKMUX_CLAUDE; \
	fi; exec bin/parkmux $(ARGS)

# Needs only Go, npm and git. Try ARGS=-race.
test:
	$(TEST) $(ARGS) ./...

# The stories of guards, drafts and wakes again: on the older Claude Code, a Team login, managed settings, and with no mod.
SET_UP_STORIES = $(shell awk -F '[ ()]' '/^func Test/ { name = $$2 } /^\tinEach/ { print name }' cmd/parkmux/*_test.go | paste -sd '|' -)
test-set-ups:
	$(TEST) $(ARGS) ./cmd/parkmux -run '^($(SET_UP_STORIES))$$' -other-set-ups

# The stories that wait for minutes, and so run side by side: a usage limit's reset, and the monkey. Try ARGS='-monkey-for 30m'.
test-long:
	$(TEST) -timeout 0 ./cmd/parkmux -run '^TestLong' -long $(ARGS)

# The tests that need tmux, zellij, direnv, vim or less.
PEER_FILES = $(shell grep -rl --include='*_test.go' '^//go:build.*peers' cmd hooks mux panes procmem store)
test-peers: $(if $(MICROMAMBA),.tools/zellij/bin/zellij $(DIRENV))
	PATH="$$PATH:$(CURDIR)/.tools/zellij/bin:$(CURDIR)/$(dir $(DIRENV))" $(TEST) -tags peers $(ARGS) \
		-run "^($$(sed -n 's/^func \(Test[A-Za-z0-9_]*\).*/\1/p' $(PEER_FILES) | paste -sd '|' -))$$" \
		$(sort $(addprefix ./,$(dir $(PEER_FILES))))

# Plants bugs in the life cycle, one at a time, and expects the simulation to catch each.
test-planted:
	$(TEST) -tags planted -v -run Planted ./mux/life

lint: lint-mod $(if $(MICROMAMBA),$(GOLANGCI_LINT))
	$(if $(MICROMAMBA),$(GOLANGCI_LINT),golangci-lint) run --build-tags peers,planted ./...
	go vet -tags peers,planted ./...
	GOOS=darwin GOARCH=arm64 go vet -tags peers ./...

# The mod is checked against the declarations that the pinned Claude Code writes.
lint-mod: $(MOD)/node_modules
	go run ./cmd/rig mod-types $(MOD)/.claude-plugin/types
	cd $(MOD) && npx tsc && npx eslint --max-warnings 0 .

$(MOD)/node_modules: $(MOD)/package-lock.json
	cd $(MOD) && npm ci --ignore-scripts --no-audit --no-fund

demo:
	go run ./cmd/rig demo

# Try ARGS='-only flood -runs 3'.
bench: build $(if $(MICROMAMBA),$(PEERS))
	$(BUILD) -o bin/parkmux-bench ./cmd/parkmux-bench
	bin/parkmux-bench -parkmux bin/parkmux $(ARGS)

screenshot:
	go run ./cmd/rig screenshot docs/screenshot.png

docs:
	go generate ./...

dist: build
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=parkmux-$(VERSION)-$$platform; \
		mkdir -p dist/$$name/completions; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$name/parkmux ./cmd/parkmux; \
		cp LICENSE README.md docs/parkmux.1 dist/$$name; \
		bin/parkmux completion bash >dist/$$name/completions/parkmux.bash; \
		bin/parkmux completion zsh >dist/$$name/completions/_parkmux; \
		bin/parkmux completion fish >dist/$$name/completions/parkmux.fish; \
		tar -czf dist/$$name.tar.gz -C dist $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >checksums.txt

clean:
	rm -rf bin dist .tools $(MOD)/node_modules $(MOD)/.claude-plugin

$(PEERS) $(DIRENV):
	$(CONDA_INSTALL) $(@F)

$(GOLANGCI_LINT):
	$(CONDA_INSTALL) golangci-lint=$(GOLANGCI_LINT_VERSION)
