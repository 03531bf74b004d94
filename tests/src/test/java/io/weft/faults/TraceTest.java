package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

@Tag("extended")
class TraceTest {
    private static final File DRIVER = new File("/usr/bin/chromedriver");

    @TempDir
    Path folder;

    private static void requireBrowser() {
        assumeThat(DRIVER).as("Debian's chromium-driver").exists();
    }

    private void look(Path page, Consumer<ChromeDriver> checks) {
        ChromeDriver browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(),
                new ChromeOptions()
                        .setBinary("/usr/bin/chromium")
                        .addArguments(
                                "--headless",
                                "--no-sandbox",
                                "--window-size=1280,1000",
                                "--disable-dev-shm-usage",
                                "--no-proxy-server",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
                                "--user-data-dir=" + folder.resolve("profile")));
        try {
            browser.get(page.toUri().toString());
            checks.accept(browser);
            assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
        } finally {
            browser.quit();
        }
    }

    private static WebElement find(ChromeDriver browser, String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    @Test
    void thePageShowsCallsMessagesBytesAndWaitsAndNamesStayText() throws IOException {
        requireBrowser();
        Path page = folder.resolve("a ring, traced.html");
        assertThat(Jobs.scene(3, "passRoundRing", "--trace", page.toString()).run())
                .isEqualTo(new Outcome(0, "", ""));
        look(page, browser -> {
            assertThat(find(browser, "#summary").getText()).startsWith("3 ranks, 18 calls and 15 messages");
            assertThat(find(browser, "#messages td").getText()).isEqualTo(Scenes.MARKUP);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            assertThat(find(browser, "#waits tbody").getText())
                    .containsPattern(
                            "sendReceive io.weft.faults.Scenes.passRoundRing\\(Scenes.java:\\d+\\) [\\d.]+ m?s 15 ");
            new Actions(browser).moveToElement(find(browser, "#heat"), 20, 100).perform();
            assertThat(find(browser, "#cell").getText())
                    .startsWith("rank 2 to rank 1: ")
                    .doesNotContain("KiB");
            new Actions(browser).moveToElement(find(browser, "#heat"), 120, 0).perform();
            assertThat(find(browser, "#cell").getText()).matches("rank 1 to rank 2: [45]\\.\\d+ KiB");
            browser.findElement(By.xpath("//td[.='sendReceive']")).click();
            new Actions(browser)
                    .moveToElement(find(browser, "#timeline"), 60, 12)
                    .perform();
            assertThat(find(browser, "#detail").getText()).startsWith("rank 1: sendReceive at ");
        });

        List<String> words =
                new ArrayList<>(List.of("trace", folder.resolve("ring.json").toString()));
        IntStream.range(0, 3)
                .forEach(rank -> words.add(folder.resolve("a ring, traced-jfr/rank-" + rank + ".jfr")
                        .toString()));
        assertThat(RecordingFile.readAllEvents(Path.of(words.getLast())))
                .filteredOn(event -> event.getEventType().getName().equals("weft.Send"))
                .hasSize(5)
                .allMatch(event -> event.getInt("peer") == 0 && event.getLong("bytes") == 1000);
        Command.of("bin/weft", words).run().succeeded();
        assertThat(phasesOf(folder.resolve("ring.json"))).isEqualTo(Map.of("M", 6L, "X", 18L, "s", 15L, "f", 15L));
    }

    private static Map<String, Long> phasesOf(Path file) throws IOException {
        JsonObject trace = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
        return trace.getAsJsonArray("traceEvents").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .collect(Collectors.groupingBy(event -> event.get("ph").getAsString(), Collectors.counting()));
    }

    @Test
    void aJobThatFailsLeavesItsTraceToo() throws IOException {
        Path file = folder.resolve("stuck.json");
        Jobs.scene(2, "awaitFile", "--trace", file.toString(), "--timeout", "6", "--ranks-per-jvm", "2")
                .in(folder)
                .run()
                .failedWith(110);
        assertThat(phasesOf(file)).containsEntry("X", 2L);
    }

    @Test
    void aMillionEventsCanBeZoomedDownToSingleMessages() {
        requireBrowser();
        Path page = folder.resolve("long.html");
        Jobs.scene(2, "pingPong", "--trace", page.toString()).run().succeeded();
        look(page, browser -> {
            assertThat(find(browser, "#summary").getText()).startsWith("2 ranks, 500,000 calls and 250,000 messages");
            assertThat(find(browser, "#view").getText()).endsWith("one in 167 of its 250,000 messages");
            find(browser, "#timeline").sendKeys("+".repeat(12));
            assertThat(find(browser, "#view").getText()).containsPattern("with \\d+ messages$");
        });
    }
}
