<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-stress</artifactId>
  <description>jcstress tests of the structures that ranks share, and Jazzer on what arrives from outside</description>

  <properties>
    <jcstress.version>0.16</jcstress.version>
    <!-- Only the compiler that reorders most. The long campaign tries all: ./build verify -pl stress -am -Dstress.options="-m default" -->
    <stress.options>-m quick -iters 1 -time 500 -sc false -jvmArgs=-XX:-TieredCompilation -jvmArgs=-XX:+UnlockDiagnosticVMOptions -jvmArgs=-XX:+StressLCM -jvmArgs=-XX:+StressGCM</stress.options>
    <!-- The long campaign: ./build verify -pl stress -am -Dfuzz.options=-max_total_time=600 -->
    <fuzz.options>-seed=1 -runs=60000</fuzz.options>
    <maven.install.skip>true</maven.install.skip>
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.weft</groupId>
      <artifactId>weft</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <skip>${skipTests}</skip>
          <executable>${java.home}/bin/java</executable>
          <classpathScope>test</classpathScope>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <timeout>7200000</timeout>
        </configuration>
        <executions>
          <execution>
            <id>jcstress</id>
            <goals>
              <goal>exec</goal>
            </goals>
            <phase>verify</phase>
            <configuration>
              <commandlineArgs>-cp %classpath org.openjdk.jcstress.Main ${stress.options}</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>jazzer</id>
            <goals>
              <goal>exec</goal>
            </goals>
            <phase>verify</phase>
            <configuration>
              <commandlineArgs>-Xmx1g --enable-native-access=ALL-UNNAMED -XX:+EnableDynamicAgentLoading -cp %classpath com.code_intelligence.jazzer.Jazzer --target_class=io.weft.stress.Fuzz --instrumentation_includes=io.weft.** -max_len=2048 -len_control=0 -timeout=30 -rss_limit_mb=4096 -verbosity=0 -print_final_stats=1 ${fuzz.options}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
