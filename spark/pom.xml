<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mullion</groupId>
    <artifactId>mullion-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mullion-spark</artifactId>
  <name>Mullion for Spark</name>

  <properties>
    <module.name>dev.mullion.spark</module.name>
    <!-- Of the options that spark-submit gives a JVM, those that the tests and the benchmark need. -->
    <spark.jvm.flags>--add-modules=jdk.incubator.vector --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED -Dio.netty.tryReflectionSetAccessible=true -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow</spark.jvm.flags>
  </properties>

  <dependencies>
    <!-- First, so that Spark's versions of the libraries that Arrow also uses are the ones chosen. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.mullion</groupId>
      <artifactId>mullion-kernels</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- Spark brings Arrow, and an application's jar should not hold a second copy. -->
        <exclusion>
          <groupId>org.apache.arrow</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Short jobs end sooner without the optimizing compiler. -->
          <argLine>${test.jvm.flags} ${spark.jvm.flags} -XX:TieredStopAtLevel=1</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs WindowBenchmark in the test phase; see docs/spark.md. -->
    <profile>
      <id>spark-benchmark</id>
      <properties>
        <master>local[2]</master>
        <rows>10000000</rows>
        <runs>3</runs>
        <segmentTrees>false</segmentTrees>
        <workloads>delta,moving-max,ten-features</workloads>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>${test.jvm.flags} ${spark.jvm.flags} -Xmx3g -Dspark.sql.window.segmentTree.enabled=${segmentTrees} -classpath %classpath dev.mullion.spark.WindowBenchmark ${master} ${rows} ${runs} ${workloads}</commandlineArgs>
                  <environmentVariables>
                    <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
