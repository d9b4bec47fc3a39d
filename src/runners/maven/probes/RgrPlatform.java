import java.io.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs the tests of a request on the JUnit Platform. A test is a method, with all of its invocations. */
public class RgrPlatform implements RgrWorker.Framework {
  private static String getTestId(Optional<TestSource> source) {
    return source.filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
        .map(method -> method.getClassName() + "#" + method.getMethodName()).orElse(null);
  }

  private static final class Listener implements TestExecutionListener {
    /** Maps the unique id of each running method to its start time. */
    private final Map<String, Long> startTimes = new ConcurrentHashMap<>();
    private final Map<String, Throwable> errors = new ConcurrentHashMap<>();
    private TestPlan plan;

    private TestIdentifier findMethod(TestIdentifier node) {
      TestIdentifier outer = plan.getParent(node).map(this::findMethod).orElse(null);
      return outer == null && getTestId(node.getSource()) != null ? node : outer;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan testPlan) {
      plan = testPlan;
    }

    @Override
    public void executionStarted(TestIdentifier node) {
      if (node.equals(findMethod(node))) startTimes.put(node.getUniqueId(), RgrWorker.startTest(getTestId(node.getSource())));
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
      TestIdentifier method = findMethod(node);
      boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
      if (method == null) {
        // A test of another engine, which cannot be selected.
        if (hasFailed || node.isTest()) RgrWorker.record("error");
        return;
      }
      String testId = getTestId(method.getSource());
      if (hasFailed) errors.putIfAbsent(method.getUniqueId(), result.getThrowable().orElseGet(Error::new));
      if (!node.equals(method)) {
        String index = node.getUniqueId().replaceFirst("(?s).*#(\\d+)]$", "$1");
        RgrWorker.record("subtest", testId, RgrWorker.getTestName(testId) + "[" + index + "]");
        return;
      }
      Throwable error = errors.get(node.getUniqueId());
      String outcome = error != null ? "failed" : result.getStatus() == TestExecutionResult.Status.ABORTED ? "skipped" : "passed";
      RgrWorker.finishTest(testId, startTimes.get(node.getUniqueId()), outcome, error);
    }
  }

  @Override
  public void runTests(List<Class<?>> classes, Set<String> testIds, boolean failsFast, Properties settings) throws IOException {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (Class<?> type : classes) request.selectors(DiscoverySelectors.selectClass(type));
    Properties parameters = new Properties();
    parameters.load(new StringReader(settings.getProperty("configurationParameters", "")));
    for (String name : parameters.stringPropertyNames()) request.configurationParameter(name, parameters.getProperty(name));
    String included = settings.getProperty("groups", ""), excluded = settings.getProperty("excludegroups", "");
    if (!included.isEmpty()) request.filters(TagFilter.includeTags(included.split(",")));
    if (!excluded.isEmpty()) request.filters(TagFilter.excludeTags(excluded.split(",")));
    PostDiscoveryFilter filter = node -> FilterResult.includedIf(testIds.isEmpty() || testIds.contains(getTestId(node.getSource())));
    LauncherFactory.create().execute(request.filters(filter).build(), new Listener());
  }
}
