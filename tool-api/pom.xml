<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.toolhost</groupId>
    <artifactId>toolhost</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tool-api</artifactId>
  <description>What a tool author needs, and no more.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
