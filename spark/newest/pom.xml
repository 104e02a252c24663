<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mullion</groupId>
    <artifactId>mullion-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mullion-spark-newest</artifactId>
  <packaging>pom</packaging>
  <name>Mullion for Spark, tested on the newest Spark</name>
  <description>Runs the classes and tests that were compiled for the oldest Spark on the newest</description>

  <properties>
    <unpublished>true</unpublished>
    <spark.version>4.3.0</spark.version>
    <arrow.version>19.0.0</arrow.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.mullion</groupId>
      <artifactId>mullion-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testOutputDirectory>${project.basedir}/../target/test-classes</testOutputDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <workingDirectory>${project.basedir}/..</workingDirectory>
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
    <!-- Where the oldest Spark runs, tests of the engine's answers are not repeated. -->
    <profile>
      <id>older-jdk</id>
      <activation>
        <jdk>(,23)</jdk>
      </activation>
      <properties>
        <surefire.excludes>**/LocalEngineTest.*,**/DialectsTest.*,**/EngineBoundaryTest.*</surefire.excludes>
      </properties>
    </profile>

    <!-- Runs WindowBenchmark in the test phase; see docs/spark.md. -->
    <profile>
      <id>spark-benchmark</id>
      <properties>
        <master>local[2]</master>
        <rows>10000000</rows>
        <runs>2</runs>
        <workloads>.*</workloads>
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
                  <commandlineArgs>${test.jvm.flags} ${spark.jvm.flags} -Xmx6g -classpath %classpath dev.mullion.spark.WindowBenchmark ${master} ${rows} ${runs} ${workloads}</commandlineArgs>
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
