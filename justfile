set positional-arguments

[private]
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Start the sample app and run the core loop against it
demo *args:
    @scripts/demo "$@"

# Run the tests that need only Go and a browser
test *args:
    @scripts/test "$@"

# Run the tests against Electron, Qt, VS Code and real editors
test-hosts *args:
    @scripts/test-hosts "$@"

# Run the long fault tests: clicks, calls, faults, fuzz
soak *args:
    @scripts/soak "$@"

# Time agent-attach beside its peers
bench *args:
    @scripts/bench "$@"

# Measure intent; MODEL=FILE.gguf adds a model
eval *args:
    @scripts/eval "$@"

# Build a static bin/agent-attach
build:
    CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/agent-attach

# Check the Go and the JavaScript
lint:
    @scripts/lint

# Install agent-attach into Go's bin folder
install:
    @scripts/install

# Make archives and checksums in dist/, for all platforms or some, such as linux/amd64
dist *platforms:
    @scripts/dist "$@"

# Run the core loop from an archive and from an install out of git
test-packages *platforms:
    @scripts/test-packages "$@"
