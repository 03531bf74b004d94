package io.weft.examples;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.SharedKey;
import io.weft.mpi.Mpi;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Trains a logistic regression of a million weights by gradient descent, in two ways that take turns: with Weft's allReduce in one
 * barrier stage, and with a broadcast and a treeAggregate for each step, as MLlib does. Both must find the same weights.
 */
public final class SparkTraining {
    private static final int WEIGHTS = 1_000_000;
    private static final int SAMPLES_PER_PARTITION = 20_000;
    private static final int FEATURES_PER_SAMPLE = 20;
    private static final int STEPS = 20;
    private static final double RATE = 0.1;

    private SparkTraining() {}

    /** The features that are 1, and the class. */
    @SuppressWarnings("ArrayRecordComponent")
    record Sample(int[] features, boolean label) implements Serializable {
        double[] addGradient(double[] weights, double[] gradient) {
            double margin = 0;
            for (int feature : features) {
                margin += weights[feature];
            }
            double error = 1 / (1 + Math.exp(-margin)) - (label ? 1 : 0);
            for (int feature : features) {
                gradient[feature] += error;
            }
            return gradient;
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Model(double[] weights, double secondsInSteps) implements Serializable {}

    /** Takes the number of executors and of rounds. */
    public static void main(String[] args) {
        int executors = Integer.parseInt(args[0]);
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("training"))) {
            JavaRDD<Sample> samples = spark.parallelize(
                            IntStream.range(0, executors).boxed().toList(), executors)
                    .flatMap(SparkTraining::makeSamples)
                    .cache();
            System.out.println(samples.count() + " samples on " + executors + " executors, " + STEPS + " steps");
            for (int round = 0; round < Integer.parseInt(args[1]); round++) {
                long start = System.nanoTime();
                Model reduced = withAllReduce(samples);
                double wholeStage = secondsSince(start);
                Model aggregated = withTreeAggregate(spark, samples);
                requireSame(reduced.weights, aggregated.weights);
                System.out.printf(
                        "a step takes %.1f ms with allReduce and %.1f ms with treeAggregate; all steps %.2f s with the stage's start, and %.2f s%n",
                        1e3 * reduced.secondsInSteps / STEPS,
                        1e3 * aggregated.secondsInSteps / STEPS,
                        wholeStage,
                        aggregated.secondsInSteps);
            }
        }
    }

    private static Model withAllReduce(JavaRDD<Sample> samples) {
        byte[] key = SharedKey.random().bytes();
        ClassTag<Model> models = ClassTag.apply(Model.class);
        Task task = partition -> CollectionConverters.asScala(train(CollectionConverters.asJava(partition), key));
        return JavaRDD.fromRDD(samples.rdd().barrier().mapPartitions(task, false, models), models)
                .collect()
                .getFirst();
    }

    /** Spark has barrier stages only in its API for Scala. */
    private interface Task
            extends scala.Function1<scala.collection.Iterator<Sample>, scala.collection.Iterator<Model>>,
                    Serializable {}

    /** Is one task of the barrier stage, and one rank. */
    private static Iterator<Model> train(Iterator<Sample> partition, byte[] key) {
        List<Sample> own = new ArrayList<>();
        partition.forEachRemaining(own::add);
        BarrierTaskContext task = BarrierTaskContext.get();
        try (Mpi mpi = Mpi.join(addressOfRankZero(task), task.partitionId(), task.numPartitions(), SharedKey.of(key))) {
            double[] weights = new double[WEIGHTS];
            double[] gradient = new double[WEIGHTS];
            long start = System.nanoTime();
            for (int step = 0; step < STEPS; step++) {
                Arrays.fill(gradient, 0);
                own.forEach(sample -> sample.addGradient(weights, gradient));
                mpi.world().allReduce(Buf.of(gradient), Op.SUM);
                descend(weights, gradient);
            }
            Model model = new Model(weights, secondsSince(start));
            return (task.partitionId() == 0 ? List.of(model) : List.<Model>of()).iterator();
        }
    }

    /** The first task finds a free port on its host, and Spark passes it to the others. */
    private static InetSocketAddress addressOfRankZero(BarrierTaskContext task) {
        String host = URI.create("//" + task.getTaskInfos()[0].address()).getHost();
        String port = "";
        if (task.partitionId() == 0) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getAllByName(host)[0])) {
                port = Integer.toString(socket.getLocalPort());
            } catch (IOException e) {
                throw new IllegalStateException("there is no free port on " + host, e);
            }
        }
        return new InetSocketAddress(host, Integer.parseInt(task.allGather(port)[0]));
    }

    private static Model withTreeAggregate(JavaSparkContext spark, JavaRDD<Sample> samples) {
        double[] weights = new double[WEIGHTS];
        long start = System.nanoTime();
        for (int step = 0; step < STEPS; step++) {
            Broadcast<double[]> shared = spark.broadcast(weights);
            // An empty zero keeps 8 MB of zeros out of every task.
            double[] total = samples.treeAggregate(
                    new double[0],
                    (sum, sample) -> sample.addGradient(shared.value(), sum.length == 0 ? new double[WEIGHTS] : sum),
                    SparkTraining::add);
            shared.destroy();
            descend(weights, total);
        }
        return new Model(weights, secondsSince(start));
    }

    private static double[] add(double[] sum, double[] more) {
        if (sum.length == 0) {
            return more;
        }
        for (int i = 0; i < more.length; i++) {
            sum[i] += more[i];
        }
        return sum;
    }

    private static void descend(double[] weights, double[] gradient) {
        for (int i = 0; i < weights.length; i++) {
            weights[i] -= RATE * gradient[i];
        }
    }

    /** A sample is positive if most of its features are even. */
    private static Iterator<Sample> makeSamples(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Sample> samples = new ArrayList<>();
        while (samples.size() < SAMPLES_PER_PARTITION) {
            int[] features = random.ints(FEATURES_PER_SAMPLE, 0, WEIGHTS).toArray();
            long even =
                    Arrays.stream(features).filter(feature -> feature % 2 == 0).count();
            samples.add(new Sample(features, 2 * even > features.length));
        }
        return samples.iterator();
    }

    private static void requireSame(double[] one, double[] other) {
        for (int i = 0; i < WEIGHTS; i++) {
            if (Math.abs(one[i] - other[i]) > 1e-9) {
                throw new IllegalStateException(
                        "weight " + i + " is " + one[i] + " in one model and " + other[i] + " in the other");
            }
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
