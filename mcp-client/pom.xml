<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.toolhost</groupId>
    <artifactId>toolhost</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mcp-client</artifactId>
  <description>The MCP wire protocol, for client and server, and the client built on it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.toolhost</groupId>
      <artifactId>tool-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>oauth2-oidc-sdk</artifactId>
      <version>11.39</version>
    </dependency>
    <dependency>
      <groupId>dev.toolhost</groupId>
      <artifactId>runtime</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
