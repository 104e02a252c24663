package dev.mullion.spark.extension;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's sequences as Java's lists, and back. */
public final class Seqs {
    private Seqs() {}

    public static <T> Seq<T> of(List<T> list) {
        return CollectionConverters.asScala(list).toList();
    }

    public static <T> List<T> toList(Seq<T> seq) {
        return CollectionConverters.asJava(seq);
    }
}
