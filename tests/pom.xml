<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-tests</artifactId>
  <description>Tests of the whole product: ranks as threads and as processes</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <excludedGroups>extended</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.weft</groupId>
      <artifactId>weft-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.weft</groupId>
      <artifactId>weft-ompi-java</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.weft</groupId>
      <artifactId>weft-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- It is built first, since the tests unpack its archive. It also brings the library of the examples. -->
      <groupId>io.weft</groupId>
      <artifactId>weft-dist</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The examples and the benchmarks are compiled here so that the linter sees them. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../examples</root>
                <root>${project.basedir}/../benchmarks</root>
              </compileSourceRoots>
              <testExcludes>
                <!-- It is a module of its own. -->
                <exclude>spark/**</exclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- For testbeds/campaign. -->
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeGroupIds>org.assertj,net.bytebuddy</includeGroupIds>
              <outputFile>${project.build.directory}/assertions.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <!-- This only fetches the plugin, for the project that DependencyTest builds offline. -->
            <goals>
              <goal>shade</goal>
            </goals>
            <phase>process-test-classes</phase>
            <configuration>
              <skip>true</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Many tests wait for a time limit or for one process, so three run at once. -->
          <forkCount>3</forkCount>
          <!-- This starts the longest, ProcessesTest and RdmaTest, early. -->
          <runOrder>reversealphabetical</runOrder>
          <systemPropertyVariables>
            <project.root>${project.basedir}/..</project.root>
            <project.version>${project.version}</project.version>
            <maven.home>${maven.home}</maven.home>
            <maven.repository>${settings.localRepository}</maven.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Adds the tests that need a test bed, a browser or much time. -->
      <id>extended</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
