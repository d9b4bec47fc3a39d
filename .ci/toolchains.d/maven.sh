# A local Maven repository that contains every dependency of the tests' POMs.

# Tests that run in parallel must not download into one repository at once.
fill_maven_repository() {
  local directory="$1" poms="$2" pom
  mkdir -p "$directory/src/test/java" || return
  echo 'public class WarmTest {}' >"$directory/src/test/java/WarmTest.java"
  echo 'public class WarmIT {}' >"$directory/src/test/java/WarmIT.java"
  for pom in 'formatPom({ needs: VINTAGE, surefire: "2.22.2" })' 'formatPom({ failsafe: "" })' 'formatPom()'; do
    node --input-type=module -e "$(cat "$poms"); console.log($pom)" >"$directory/pom.xml" || return
    (cd "$directory" && mvn --batch-mode --quiet "-Dmaven.repo.local=$RGR_TEST_MAVEN_REPOSITORY" verify) >&2 || return
  done
  # Records the classes that one build loads, which makes later JVMs start faster. See test/runners/maven.ts.
  rm -rf "$directory/target" || return
  (cd "$directory" && MAVEN_OPTS="-Xlog:disable -XX:+UseSerialGC -XX:AOTCacheOutput=$RGR_TEST_MAVEN_REPOSITORY.aot" \
    mvn --batch-mode --quiet --offline "-Dmaven.repo.local=$RGR_TEST_MAVEN_REPOSITORY" test) >&2 || return
  cp "$poms" "$directory/filled"
}

export RGR_TEST_MAVEN_REPOSITORY="$toolchains/maven-repository"
maven_poms="$(dirname "${BASH_SOURCE[0]}")/../../test/runners/pom.ts"
cmp -s "$maven_poms" "$toolchains/maven-warm/filled" || fill_maven_repository "$toolchains/maven-warm" "$maven_poms" || return

# What rgr has Maven fetch to measure coverage.
for jar in agent:0.8.16:jar:runtime cli:0.8.16:jar:nodeps; do
  [ -f "$toolchains/jacoco/org.jacoco.${jar%%:*}-0.8.16-${jar##*:}.jar" ] ||
    (cd "$toolchains/maven-warm" && mvn --batch-mode --quiet "-Dmaven.repo.local=$RGR_TEST_MAVEN_REPOSITORY" \
      org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy "-Dartifact=org.jacoco:org.jacoco.$jar" "-DoutputDirectory=$toolchains/jacoco") >&2 || return
done
