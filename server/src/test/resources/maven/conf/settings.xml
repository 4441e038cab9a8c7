<?xml version="1.0" encoding="UTF-8"?>
<!-- Global Maven settings for the servers that tests start, so that none asks Spark's real package repository. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <id>no-spark-packages</id>
      <mirrorOf>spark-packages</mirrorOf>
      <url>file:///nonexistent</url>
    </mirror>
  </mirrors>
</settings>
