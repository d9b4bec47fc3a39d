# The modules that the Go scenarios depend on. The tests themselves fetch nothing.

export RGR_TEST_GO_TESTIFY="$toolchains/go-testify-1.12.1"
mkdir -p "$RGR_TEST_GO_TESTIFY" || return
(
  cd "$RGR_TEST_GO_TESTIFY" || exit
  [ -f go.sum ] || printf 'module example.test/calc\n\ngo 1.27\n\nrequire github.com/stretchr/testify v1.12.1\n' >go.mod
  printf 'package calc\n\nimport _ "github.com/stretchr/testify/suite"\n' >deps.go
  go mod tidy && go build ./...
) >&2 || return

export RGR_TEST_GO_GINKGO="$toolchains/go-ginkgo-2.41.3"
mkdir -p "$RGR_TEST_GO_GINKGO" || return
(
  cd "$RGR_TEST_GO_GINKGO" || exit
  printf 'package calc\n\nimport (\n\t_ "github.com/onsi/ginkgo/v2"\n\t_ "github.com/onsi/gomega"\n)\n' >deps.go
  [ -f go.sum ] || printf 'module example.test/calc\n\ngo 1.27\n\nrequire (\n\tgithub.com/onsi/ginkgo/v2 v2.41.3\n\tgithub.com/onsi/gomega v1.47.9\n)\n' >go.mod
  go get . && go build -trimpath ./...
) >&2 || return
