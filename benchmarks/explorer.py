"""How soon a facet click repaints the explorer's phrases, beside the summary request's time."""

import shutil
import statistics
import sys
from functools import partial

from harness import (
    arguments,
    duration,
    heading,
    http,
    indexed,
    median_seconds,
    opensearch,
    row,
    service,
)
from playwright.sync_api import Page, expect, sync_playwright

CLICKS = 12
# From the click to the end of the frame that draws the new phrases.
CLICK = """(box) => new Promise((resolve) => {
    const panel = document.querySelector("#view .panel");
    performance.clearResourceTimings();
    const started = performance.now();
    const report = () => {
        const repaint = performance.now() - started;
        const sent = performance.getEntriesByType("resource").find((e) => /summary/.test(e.name));
        resolve([repaint / 1000, sent.duration / 1000, sent.name]);
    };
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(report));
    }).observe(panel, { childList: true });
    box.click();
})"""


def settle(page: Page) -> None:
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=120_000)
    page.wait_for_timeout(300)  # for the browser to finish drawing


def main() -> None:
    news = arguments(__doc__).data / "news"
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    with (
        opensearch(),
        indexed("bench-news", news),
        service() as (url, _),
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"{url}/?collection=bench-news")
        settle(page)
        boxes = page.locator("#facets input[type=checkbox]")
        heading("Facet", "Click to repaint", "Its request", "Ratio", "Repeated alone", "Ratio")
        ratios: dict[str, list[float]] = {"its request": [], "the request repeated alone": []}
        # The service is new and no value is clicked twice, so no click is answered from its cache.
        for place in range(0, boxes.count(), max(1, boxes.count() // CLICKS))[:CLICKS]:
            label = boxes.nth(place).get_attribute("data-key")
            repaint, own, request = boxes.nth(place).evaluate(CLICK)
            settle(page)
            # Stricter: the browser is idle, and OpenSearch's own caches are now warm.
            alone = median_seconds(partial(http, "GET"), [request] * 3)
            cells = [label, duration(repaint)]
            for seconds, found in zip((own, alone), ratios.values(), strict=True):
                found.append(repaint / seconds)
                cells += [duration(seconds), f"{found[-1]:.2f}×"]
            row(*cells)
            page.go_back()
            settle(page)
        print()
        for base, found in ratios.items():
            print(
                f"Against {base}: median {statistics.median(found):.2f}×, worst {max(found):.2f}×"
            )


if __name__ == "__main__":
    main()
