<?xml version="1.0" encoding="UTF-8"?>
<!-- The command line, ready to unpack and run wherever there is Java. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>cli</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${project.basedir}/../mullion</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/assembly/mullion.cmd</source>
      <lineEnding>crlf</lineEnding>
    </file>
    <file>
      <source>src/assembly/NOTICES.txt</source>
    </file>
    <file>
      <source>${cli.jar}</source>
      <outputDirectory>lib</outputDirectory>
      <destName>mullion-cli.jar</destName>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
