<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>aloft</groupId>
    <artifactId>aloft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>aloft-protocol</artifactId>

  <dependencies>
    <dependency>
      <groupId>aloft</groupId>
      <artifactId>aloft-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The newest release that links with the code of Thrift's 0.17 compiler. -->
    <dependency>
      <groupId>org.apache.thrift</groupId>
      <artifactId>libthrift</artifactId>
      <version>0.20.0</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
  </dependencies>
</project>
