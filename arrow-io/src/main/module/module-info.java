/** Added to the finished jar, since an automatic module cannot bring its dependencies along on the module path. */
module dev.mullion.io {
    requires transitive dev.mullion;
    requires transitive org.apache.arrow.memory.core;
    requires transitive org.apache.arrow.vector;
    requires aircompressor;
    requires ch.randelshofer.fastdoubleparser;
    requires com.fasterxml.jackson.core;
    requires com.github.luben.zstd_jni;
    requires flatbuffers.java;
    requires org.apache.arrow.format;
    requires org.lz4.java;
    requires parquet.format.structures;
    requires static org.jspecify;

    exports dev.mullion.io;
}
