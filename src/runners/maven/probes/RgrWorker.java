import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/**
 * Serves rgr's requests to run tests on a mutant. Each run loads the project's classes again, and shares those of its dependencies.
 * The arguments are a class that implements Framework, the file that lists the test classes, and Surefire's properties files.
 */
public class RgrWorker {
  interface Framework {
    void runTests(List<Class<?>> classes, Set<String> testIds, boolean failsFast, Properties settings) throws Exception;
  }

  /** After this long without a request, rgr is assumed to have been killed. */
  private static final long MAX_IDLE_MS = 600_000;
  private static OutputStream journal;
  private static long startCount;
  private static boolean failsFast;

  static synchronized void record(Object... fields) {
    StringJoiner line = new StringJoiner("\t", "", "\n");
    for (Object field : fields) line.add(String.valueOf(field).replaceAll("[\t\r\n]", " "));
    try {
      journal.write(line.toString().getBytes("UTF-8"));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static synchronized long startTest(String testId) {
    record("start", testId);
    System.setProperty("rgr.test", (failsFast ? "" : "trace") + ++startCount);
    return System.nanoTime();
  }

  /** Returns the name that rgr's report has for the test. */
  static String getTestName(String testId) {
    return testId.replaceFirst("^[^$#]*[$#]", "").replaceAll("[$#]", " > ");
  }

  static void finishTest(String testId, long startTime, String outcome, Throwable error) {
    boolean isTimeout = error != null && error.toString().matches("(?s)\\S+(Timeout|TimedOut)Exception: .*timed out after.*");
    record(isTimeout ? "timeout" : outcome, testId, (System.nanoTime() - startTime) / 1e6, getTestName(testId));
  }

  private static final class ProjectLoader extends URLClassLoader {
    ProjectLoader(URL[] directories) {
      super(directories, ClassLoader.getSystemClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) return loaded;
      boolean isInProject = !name.startsWith("java.") && findResource(name.replace('.', '/') + ".class") != null;
      return isInProject ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  private static Properties readProperties(String file) throws IOException {
    Properties properties = new Properties();
    try (InputStream stream = new FileInputStream(file)) {
      properties.load(stream);
    }
    return properties;
  }

  private static List<String> takeNextRequest(Path file) throws Exception {
    Files.delete(file);
    for (long startTime = System.currentTimeMillis(); !file.toFile().exists(); ) {
      long idleMs = System.currentTimeMillis() - startTime;
      if (idleMs > MAX_IDLE_MS) Runtime.getRuntime().halt(1);
      Thread.sleep(Math.min(50, 1 + idleMs / 20));
    }
    return Files.readAllLines(file);
  }

  public static void main(String[] args) throws Exception {
    journal = new FileOutputStream(System.getenv("RGR_JOURNAL"), true);
    Framework framework = (Framework) Class.forName(args[0]).getConstructor().newInstance();
    List<String> testClasses = Files.readAllLines(Paths.get(args[1]));
    Properties settings = readProperties(args[2]);
    if (args.length > 3) System.getProperties().putAll(readProperties(args[3]));
    List<URL> directories = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator))
      if (new File(entry).isDirectory() && !new File(entry, "RgrWorker.class").exists()) directories.add(new File(entry).toURI().toURL());
    while (true) {
      List<String> request = takeNextRequest(Paths.get(System.getenv("RGR_REQUEST")));
      failsFast = request.get(0).equals("1");
      List<String> selection = Arrays.asList(request.get(1).split("\t"));
      Properties systemProperties = (Properties) System.getProperties().clone();
      try (ProjectLoader loader = new ProjectLoader(directories.toArray(new URL[0]))) {
        Thread.currentThread().setContextClassLoader(loader);
        List<Class<?>> classes = new ArrayList<>();
        for (String line : testClasses)
          if (line.startsWith(selection.get(0) + "\t")) classes.add(loader.loadClass(line.split("\t")[1]));
        framework.runTests(classes, new HashSet<>(selection.subList(1, selection.size())), failsFast, settings);
      }
      System.setProperties(systemProperties);
    }
  }
}
