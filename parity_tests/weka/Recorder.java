import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Evaluation;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.J48Consolidated;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.CSVLoader;

/**
 * Answers each line of standard input with a line of JSON. A question has tab-separated fields: "fit", the classifier,
 * its options, an ARFF file and the class's index; "command", the classifier and the words of a command line; or
 * "load" and a CSV file. The options "new" leave a classifier as its constructor makes it.
 */
public class Recorder {
  static class Watched extends J48Consolidated {
    int nSamples;
    int[] classSizes;

    @Override
    protected Instances[] generateSamples(Instances data) throws Exception {
      // Counted now, because growing the tree takes rows out of the samples.
      Instances[] samples = super.generateSamples(data);
      nSamples = samples.length;
      classSizes = samples[0].attributeStats(samples[0].classIndex()).nominalCounts;
      return samples;
    }
  }

  public static void main(String[] ignored) throws Exception {
    PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = questions.readLine()) != null; ) {
      String[] fields = line.split("\t");
      String answer;
      try {
        answer = switch (fields[0]) {
          case "fit" -> fit(fields);
          case "load" -> load(fields[1]);
          default -> command(fields);
        };
      } catch (Exception | OutOfMemoryError | StackOverflowError error) {
        answer = "\"error\":" + json(error.toString());
      }
      answers.println("{\"weka\":" + json(weka.core.Version.VERSION) + "," + answer + "}");
    }
  }

  static String command(String[] fields) throws Exception {
    String[] words = Arrays.copyOfRange(fields, 2, fields.length);
    return "\"text\":" + json(Evaluation.evaluateModel(named(fields[1]), words));
  }

  // By name, since only some class paths have J48PartiallyConsolidated.
  static J48 named(String classifier) throws Exception {
    return (J48) Class.forName("weka.classifiers.trees." + classifier).getConstructor().newInstance();
  }

  static String load(String file) throws Exception {
    CSVLoader loader = new CSVLoader();
    loader.setSource(Path.of(file).toFile());
    Instances data = loader.getDataSet();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < data.numAttributes(); i++) {
      Attribute attribute = data.attribute(i);
      List<String> labels = new ArrayList<>();
      for (int j = 0; j < attribute.numValues(); j++) {
        labels.add(json(attribute.value(j)));
      }
      columns.add("{\"name\":" + json(attribute.name()) + ",\"type\":" + json(Attribute.typeToString(attribute))
          + ",\"labels\":" + labels + ",\"values\":" + Arrays.toString(data.attributeToDoubleArray(i)) + "}");
    }
    return "\"columns\":" + columns;
  }

  static String fit(String[] fields) throws Exception {
    Instances data = new Instances(Files.newBufferedReader(Path.of(fields[3])));
    data.setClassIndex(Math.floorMod(Integer.parseInt(fields[4]), data.numAttributes()));
    J48 tree = fields[1].equals("J48Consolidated") ? new Watched() : named(fields[1]);
    if (!fields[2].equals("new")) {
      tree.setOptions(Utils.splitOptions(fields[2]));
    }
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    tree.buildClassifier(data);
    double seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;

    List<String> probabilities = new ArrayList<>();
    for (int row = 0; row < Math.min(50, data.numInstances()); row++) {
      probabilities.add(Arrays.toString(tree.distributionForInstance(data.instance(row))));
    }
    String answer = "\"seconds\":" + seconds + ",\"text\":" + json(tree.toString()) + ",\"proba\":" + probabilities;
    if (tree instanceof Watched watched) {
      return answer + sampling(watched);
    }
    return tree instanceof J48Consolidated bagging ? answer + sampling(withSameSamples(bagging, data)) : answer;
  }

  static Watched withSameSamples(J48Consolidated bagging, Instances data) throws Exception {
    Watched watched = new Watched();
    String options = Utils.joinOptions(bagging.getOptions());
    watched.setOptions(Utils.splitOptions(options.substring(0, options.indexOf("-PCTB"))));
    watched.generateSamples(data);
    return watched;
  }

  static String sampling(Watched tree) throws Exception {
    Field coverage = J48Consolidated.class.getDeclaredField("m_trueCoverage");
    coverage.setAccessible(true);
    return ",\"samples\":" + tree.nSamples + ",\"true_coverage\":" + coverage.get(tree)
        + ",\"sample_class_sizes\":" + Arrays.toString(tree.classSizes);
  }

  static String json(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char unit : text.toCharArray()) {
      boolean plain = unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\';
      quoted.append(plain ? String.valueOf(unit) : String.format("\\u%04x", (int) unit));
    }
    return quoted.append('"').toString();
  }
}
