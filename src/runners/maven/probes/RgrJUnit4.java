import java.lang.reflect.Modifier;
import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.*;
import org.junit.runner.notification.*;

/** Runs the tests of a request with JUnit 4. */
public class RgrJUnit4 implements RgrWorker.Framework {
  private static String getTestId(Description test) {
    return test.getClassName() + "#" + test.getMethodName();
  }

  /** Surefire selects classes by name, and skips those without tests. */
  private static boolean hasTests(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && (type.isAnnotationPresent(RunWith.class)
            || junit.framework.Test.class.isAssignableFrom(type)
            || Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(org.junit.Test.class) || method.getName().equals("suite")));
  }

  @Override
  public void runTests(List<Class<?>> classes, Set<String> testIds, boolean failsFast, Properties settings) {
    RunNotifier notifier = new RunNotifier();
    notifier.addListener(new RunListener() {
      String outcome;
      Throwable error;
      long startTime;

      @Override
      public void testStarted(Description test) {
        outcome = "passed";
        error = null;
        startTime = RgrWorker.startTest(getTestId(test));
      }

      @Override
      public void testAssumptionFailure(Failure failure) {
        if (outcome != null) outcome = "skipped";
      }

      @Override
      public void testFailure(Failure failure) {
        if (outcome == null) RgrWorker.record("error");
        else outcome = "failed";
        error = failure.getException();
        if (failsFast) notifier.pleaseStop();
      }

      @Override
      public void testFinished(Description test) {
        RgrWorker.finishTest(getTestId(test), startTime, outcome, error);
        outcome = null;
      }
    });
    Filter filter = new Filter() {
      @Override
      public boolean shouldRun(Description node) {
        return node.isTest() ? testIds.contains(getTestId(node)) : node.getChildren().stream().anyMatch(this::shouldRun);
      }

      @Override
      public String describe() {
        return "rgr";
      }
    };
    for (Class<?> type : classes) {
      if (!hasTests(type)) continue;
      Runner runner = Request.aClass(type).getRunner();
      try {
        if (!testIds.isEmpty()) filter.apply(runner);
        runner.run(notifier);
      } catch (NoTestsRemainException | StoppedByUserException expected) {
        // The class has no selected test, or a test has failed.
      }
    }
  }
}
