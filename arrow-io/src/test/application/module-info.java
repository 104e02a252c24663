module app {
    requires dev.mullion.io;
    requires org.apache.arrow.memory.unsafe;
}
